package dev.drover.worker.console;

import static java.util.Objects.requireNonNull;

import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.support.Durable;
import dev.drover.support.Json;
import dev.drover.support.OwnerOnly;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A record in a file of the state folder, which is whole or absent, and its owner's alone. */
public final class JsonFile {
  private static final Logger log = LoggerFactory.getLogger(JsonFile.class);

  private JsonFile() {}

  public static <T> Optional<T> read(Path file, Class<T> type) {
    try {
      return Optional.of(Json.read(Files.readString(file), type));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      log.warn("Cannot read {} ({}). Delete it.", file, DroverException.reason(e));
      return Optional.empty();
    }
  }

  public static void write(Path file, Record value) {
    Path draft = Path.of(file + ".draft");
    try {
      OwnerOnly.createFolders(requireNonNull(file.getParent()));
      try (FileChannel out = OwnerOnly.open(draft, StandardOpenOption.TRUNCATE_EXISTING)) {
        Durable.write(out, Json.write(value));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  public static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** The records in a folder, by the names of their files. */
  public static <T> List<T> readAll(Path folder, Class<T> type) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".json"))
          .sorted()
          .flatMap(file -> read(file, type).stream())
          .toList();
    } catch (IOException e) {
      throw new FatalException(
          "Cannot read %s (%s). Check its permissions."
              .formatted(folder, DroverException.reason(e)),
          e);
    }
  }

  public static FatalException unwritable(Path place, IOException e) {
    return new FatalException(
        "Cannot write to %s (%s). Check its disk and permissions."
            .formatted(place, DroverException.reason(e)),
        e);
  }
}
