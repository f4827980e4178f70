package dev.drover.worker.console;

import dev.drover.api.DroverException;
import dev.drover.engine.map.Catalog;
import dev.drover.engine.map.Inputs;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.map.MapText;
import dev.drover.engine.map.Parameter;
import dev.drover.engine.map.Suggestions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The maps in a folder. It is read afresh whenever it is asked, so an edit counts at once. */
public final class MapFolder {
  private static final Logger log = LoggerFactory.getLogger(MapFolder.class);

  /** A map can be mended from outside its file, as when a secret's file appears. */
  private static final Duration RECHECK_INVALID_AFTER = Duration.ofSeconds(5);

  private record Checked(ServedMap map, Instant when) {}

  private final Path folder;
  private final Catalog catalog;
  private final Inputs inputs;
  private Map<String, Checked> byFile = Map.of();
  private Map<String, ServedMap> byName = Map.of();

  /** {@code inputs} holds the parameters that the worker was started with. */
  public MapFolder(Path folder, Catalog catalog, Inputs inputs) {
    this.folder = folder;
    this.catalog = catalog;
    this.inputs = inputs;
  }

  public Path path() {
    return folder.toAbsolutePath().normalize();
  }

  public Catalog catalog() {
    return catalog;
  }

  public Inputs inputs() {
    return inputs;
  }

  /** Whether the worker was started with a value for the parameter. */
  public boolean isPreset(Parameter parameter) {
    return inputs.parameters().containsKey(parameter.name());
  }

  /** The value that a parameter has unless a request sets it. Empty for a secret. */
  public Optional<String> fallback(Parameter parameter) {
    return parameter.secret()
        ? Optional.empty()
        : Optional.ofNullable(
                inputs.parameters().getOrDefault(parameter.name(), parameter.fallback()))
            .map(parameter::shown);
  }

  /** By name. */
  public synchronized List<ServedMap> all() {
    refresh();
    return List.copyOf(byName.values());
  }

  public synchronized Optional<ServedMap> find(String name) {
    refresh();
    return Optional.ofNullable(byName.get(name));
  }

  /** By its name, or by its file's, which is all that a map has while it is invalid. */
  public synchronized ServedMap named(String name) {
    return find(name)
        .or(() -> byName.values().stream().filter(map -> map.file().equals(name)).findFirst())
        .orElseThrow(
            () ->
                RefusedException.unknown(
                    "There is no map \"%s\". %s"
                        .formatted(name, Suggestions.hint(name, byName.keySet()))));
  }

  private void refresh() {
    Map<String, Checked> files = new TreeMap<>();
    files().forEach(file -> files.put(file.getFileName().toString(), check(file)));
    Map<String, ServedMap> names = new TreeMap<>();
    // Of two with one name, the one that is served keeps it, so a stray copy stops nothing.
    files.values().stream()
        .map(Checked::map)
        .sorted(
            Comparator.comparing((ServedMap map) -> !isServed(map))
                .thenComparing(map -> map.file().length()))
        .forEach(
            map -> {
              ServedMap first = names.putIfAbsent(map.name(), map);
              if (first != null) {
                names.putIfAbsent(map.file(), map.duplicateOf(first));
              }
            });
    byFile = files;
    byName = names;
  }

  private boolean isServed(ServedMap map) {
    ServedMap served = byName.get(map.name());
    return served != null && served.file().equals(map.file());
  }

  private Checked check(Path path) {
    String file = path.getFileName().toString();
    Checked known = byFile.get(file);
    ServedMap map;
    try {
      MapText text = MapText.read(path);
      if (known != null
          && Arrays.equals(known.map().text().json(), text.json())
          && (known.map().ready()
              || known.when().plus(RECHECK_INVALID_AFTER).isAfter(Instant.now()))) {
        return known;
      }
      map = ServedMap.check(file, text, catalog, inputs);
    } catch (InvalidMapException e) {
      map = ServedMap.unreadable(file, e);
    }
    if (map.status() == ServedMap.Status.INVALID
        && (known == null || !known.map().problems().equals(map.problems()))) {
      map.problems().forEach(problem -> log.warn("{}", problem));
    }
    return new Checked(map, Instant.now());
  }

  private List<Path> files() {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(
              entry ->
                  isMap(entry.getFileName().toString().toLowerCase(Locale.ROOT))
                      && Files.isRegularFile(entry))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      if (!byFile.isEmpty()) {
        log.warn(
            "Cannot read {} ({}). No map is served until it is back.",
            folder,
            DroverException.reason(e));
      }
      return List.of();
    }
  }

  /** By the name of a file, in lower case. */
  public static boolean isMap(String name) {
    return name.endsWith(".json") && !name.endsWith(".schema.json") && !name.startsWith(".");
  }
}
