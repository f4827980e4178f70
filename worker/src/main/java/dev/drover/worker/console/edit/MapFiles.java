package dev.drover.worker.console.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Digest;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.map.MapDraft;
import dev.drover.engine.map.MapText;
import dev.drover.engine.map.Outline;
import dev.drover.worker.console.JsonFile;
import dev.drover.worker.console.MapFolder;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.ServedMap;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and saves the files of the maps folder. The file is the truth, so one that has changed
 * meanwhile is never overwritten.
 */
public final class MapFiles {
  private static final Logger log = LoggerFactory.getLogger(MapFiles.class);
  private static final Pattern NEW_NAME = Pattern.compile("\\w[\\w.-]{0,99}\\.json");
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /**
   * A file's text, less its secrets. {@code version} names its bytes, and must be given back to
   * save it.
   */
  public record MapFile(String file, String text, String version) {}

  private final MapFolder maps;
  private final Drafts drafts;
  private final Path examples;

  public MapFiles(MapFolder maps, Drafts drafts, Path examples) {
    this.maps = maps;
    this.drafts = drafts;
    this.examples = examples;
  }

  /** Each is named so that it can be saved beside the maps that are there. */
  public List<Starter> starters() throws IOException {
    List<ServedMap> served = maps.all();
    Set<String> taken =
        served.stream()
            .flatMap(map -> Stream.of(map.name(), FilenameUtils.getBaseName(map.file())))
            .collect(Collectors.toSet());
    List<Starter> starters = new ArrayList<>();
    for (Starter starter : Starter.in(examples)) {
      try {
        MapDraft draft = new MapDraft(new SpeltSecrets(maps.catalog()).hide(starter.text(), true));
        String own = String.valueOf(draft.value().get("name"));
        String name = own;
        for (int number = 2; taken.contains(name); number++) {
          name = own + "-" + number;
        }
        starters.add(
            new Starter(
                starter.name(), starter.summary(), draft.set(List.of("name"), name).text()));
      } catch (InvalidMapException e) {
        // Someone's own work lies among the examples.
      }
    }
    return starters;
  }

  public MapFile read(String file) {
    ServedMap served =
        served(file)
            .orElseThrow(
                () -> RefusedException.unknown("There is no map file \"%s\".".formatted(file)));
    String text = onDisk(file);
    return new MapFile(
        file,
        new SpeltSecrets(maps.catalog())
            .hide(
                StringUtils.stripStart(text, BYTE_ORDER_MARK),
                served.status() != ServedMap.Status.INVALID),
        version(text));
  }

  /** With no version, it makes a new file. */
  public synchronized MapFile save(String file, String text, @Nullable String version) {
    boolean exists = served(file).isPresent();
    if (!exists
        && !(NEW_NAME.matcher(file).matches() && MapFolder.isMap(file.toLowerCase(Locale.ROOT)))) {
      throw RefusedException.invalid(
          "A map's file has up to 100 letters, digits and . _ - in its name, which ends in .json.");
    }
    drafts.valid(text);
    String name = Outline.of(maps.catalog(), MapText.of(file, text)).name();
    maps.find(name)
        .filter(other -> !other.file().equals(file))
        .ifPresent(
            other -> {
              throw RefusedException.conflict(
                  "%s is called \"%s\" already. Give this map another name."
                      .formatted(other.file(), name));
            });
    Path path = maps.path().resolve(file);
    try {
      if (version == null) {
        Files.createDirectories(maps.path());
        Files.writeString(path, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
      } else {
        replace(file, path.toRealPath(), text, version);
      }
    } catch (FileAlreadyExistsException e) {
      throw RefusedException.conflict(file + " exists already. Give this map another name.");
    } catch (NoSuchFileException e) {
      throw RefusedException.conflict(
          file + " has been deleted or renamed since you opened it, so nothing was saved.");
    } catch (IOException e) {
      throw JsonFile.unwritable(path, e);
    }
    log.info("Saved {} from the console.", path);
    return read(file);
  }

  /** It keeps the file's permissions, line ends and byte order mark. */
  private void replace(String file, Path path, String text, String version) throws IOException {
    String old = onDisk(file);
    if (!Files.isWritable(path)) {
      throw RefusedException.conflict(file + " is read-only, so nothing was saved.");
    }
    Path draft = path.resolveSibling("." + UUID.randomUUID() + ".draft");
    try {
      Files.copy(path, draft, StandardCopyOption.COPY_ATTRIBUTES);
      String lines = text.replace("\r\n", "\n");
      Files.writeString(
          draft,
          (old.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "")
              + (old.contains("\r\n") ? lines.replace("\n", "\r\n") : lines),
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      if (!version(onDisk(file)).equals(version)) {
        throw RefusedException.conflict(
            file + " has changed on disk since you opened it, so nothing was saved.");
      }
      Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private String onDisk(String file) {
    byte[] bytes = MapText.read(maps.path().resolve(file)).json();
    String text = new String(bytes, UTF_8);
    if (bytes.length > MapText.MOST_BYTES
        || text.contains("\0")
        || !Arrays.equals(bytes, text.getBytes(UTF_8))) {
      throw RefusedException.conflict(
          file + " is not UTF-8 text of up to 1 MiB, so editing it here would damage it.");
    }
    return text;
  }

  private Optional<ServedMap> served(String file) {
    return maps.all().stream().filter(map -> map.file().equals(file)).findFirst();
  }

  private static String version(String text) {
    return Digest.of(text.getBytes(UTF_8)).sha256();
  }
}
