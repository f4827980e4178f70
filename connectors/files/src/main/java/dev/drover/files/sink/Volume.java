package dev.drover.files.sink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file system that a target folder is on. Flushing all of it once costs far less than flushing
 * hundreds of small files one by one. Java cannot ask for that, so this runs {@code sync -f}.
 */
final class Volume {
  private static final Logger log = LoggerFactory.getLogger(Volume.class);

  /** Fewer files are not worth a process, nor the wait for what other programs have written. */
  static final int MANY = 32;

  /** Network and FUSE file systems may pass such a flush on to nobody. */
  private static final Set<String> LOCAL = Set.of("ext4", "xfs", "btrfs");

  /** Before Linux 5.8, it reported no failure to write. */
  private static final Pattern TRUTHFUL = Pattern.compile("(5\\.([89]|\\d\\d)|[6-9]\\.|\\d\\d).*");

  private final Path folder;
  private final String program;
  private final AtomicLong begun = new AtomicLong();
  private @Nullable Boolean usable;

  Volume(Path folder, String program) {
    this.folder = folder;
    this.program = program;
  }

  /** As {@link Disk#flush}, for closed files on this file system. */
  void flush(List<Path> files) throws IOException {
    // Without a journal, ext4 may write inodes after it has emptied the disk's cache. One more
    // flush, of any file, empties that again.
    Disk.flush(files.size() >= MANY && flushedWhole(begun.get()) ? files.subList(0, 1) : files);
  }

  /** Threads that arrive during one flush share the next. */
  private synchronized boolean flushedWhole(long begunOnArrival) {
    if (usable == null) {
      usable = isSupported();
    }
    if (usable && begun.get() == begunOnArrival) {
      begun.incrementAndGet();
      // A failure is reported once, whoever's file it was. From then on each file is asked itself.
      usable = sync();
    }
    return usable;
  }

  private boolean isSupported() {
    try {
      return System.getProperty("os.name").equals("Linux")
          && TRUTHFUL.matcher(System.getProperty("os.version")).matches()
          && LOCAL.contains(Files.getFileStore(folder).type());
    } catch (IOException e) {
      log.debug("Cannot tell which file system {} is on", folder, e);
      return false;
    }
  }

  private boolean sync() {
    try {
      Process process =
          new ProcessBuilder(program, "-f", folder.toString())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      return process.waitFor() == 0;
    } catch (IOException e) {
      log.debug("Cannot run {}", program, e);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
