package dev.drover.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Waits until something on a local disk would survive a power cut. */
public final class Durable {
  private Durable() {}

  /** A file's bytes, or a folder's entries. */
  public static void flush(Path path) throws IOException {
    // Windows flushes only what is open for writing, and journals its folders itself. A read-only
    // file cannot be opened so, and is not one that Drover wrote.
    boolean windows = !OwnerOnly.hasModes(path);
    if (windows && (Files.isDirectory(path) || (Files.exists(path) && !Files.isWritable(path)))) {
      return;
    }
    try (FileChannel channel =
        FileChannel.open(path, windows ? StandardOpenOption.WRITE : StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  /** Writes all of a stream to an open file, and flushes the file. */
  public static void write(FileChannel file, InputStream bytes) throws IOException {
    // The channel's own write may stop short, as on a disk that is nearly full.
    bytes.transferTo(Channels.newOutputStream(file));
    file.force(true);
  }

  /** The same for a text, in UTF-8. */
  public static void write(FileChannel file, String text) throws IOException {
    write(file, new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  /**
   * A path's name, and those of the folders above it that this account may have made on the same
   * disk.
   */
  public static void flushName(Path path) throws IOException {
    if (!OwnerOnly.hasModes(path)) {
      return;
    }
    Path real = path.toRealPath();
    Object disk = Files.getAttribute(real, "unix:dev");
    for (Path above = real.getParent();
        above != null
            && Files.isWritable(above)
            && Files.isReadable(above)
            && disk.equals(Files.getAttribute(above, "unix:dev"));
        above = above.getParent()) {
      flush(above);
    }
  }
}
