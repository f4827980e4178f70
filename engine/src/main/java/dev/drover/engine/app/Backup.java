package dev.drover.engine.app;

import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.engine.control.UsageException;
import dev.drover.engine.job.Engine;
import dev.drover.support.Durable;
import dev.drover.support.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Makes a state folder from one that may be in use: the ledger, what has been set aside, and the
 * logs.
 */
public final class Backup {
  private Backup() {}

  public static void of(Engine engine, Path output) {
    Path folder = output.toAbsolutePath().normalize();
    Path state = engine.home().path();
    try {
      if (Files.exists(folder)
          && !(Files.isDirectory(folder) && FileUtils.isEmptyDirectory(folder.toFile()))) {
        throw new UsageException(folder + " is in use. Give --output a new or empty folder.");
      }
      if (folder.startsWith(state)) {
        throw new UsageException(
            folder
                + " is inside the state folder, and would be lost with it. Give --output another.");
      }
      engine.ledger().backUp(OwnerOnly.createFolders(folder).resolve("ledger.db"));
      for (String name : List.of("set-aside", "logs")) {
        copy(state.resolve(name), folder.resolve(name));
      }
      Durable.flush(folder);
      Durable.flushName(folder);
    } catch (IOException e) {
      throw new FatalException(
          "Cannot write the backup to %s (%s). Check its space and permissions."
              .formatted(folder, DroverException.reason(e)),
          e);
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    if (!Files.isDirectory(from)) {
      return;
    }
    OwnerOnly.createFolders(to);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(from)) {
      for (Path entry : entries) {
        Path copy = to.resolve(entry.getFileName());
        if (Files.isDirectory(entry)) {
          copy(entry, copy);
          continue;
        }
        try (InputStream in = Files.newInputStream(entry);
            FileChannel out = OwnerOnly.open(copy)) {
          Durable.write(out, in);
        } catch (NoSuchFileException renamedMeanwhile) {
          // A draft, or a log that was rotated.
        }
      }
    }
    Durable.flush(to);
  }
}
