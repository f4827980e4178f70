package dev.drover.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Flushes SQLite's log of commits. SQLite would do that while it keeps all other threads out of the
 * ledger, and once for each commit. Here, those that wait together share one flush.
 */
final class WriteAheadLog implements Closeable {
  private final Path database;
  private final AtomicLong requests = new AtomicLong();
  private long served;

  /** Unlike a {@code FileChannel}, it stays open when a thread is interrupted. */
  private @Nullable AsynchronousFileChannel channel;

  /** Linux reports a failed write once, and later flushes then seem to succeed. */
  private @Nullable IOException failure;

  WriteAheadLog(Path database) {
    this.database = database;
  }

  /** Waits until every commit so far is durable. A connection must be open, or there is no log. */
  void flush() throws IOException {
    long request = requests.incrementAndGet();
    synchronized (this) {
      if (served < request && failure == null) {
        if (channel == null) {
          channel =
              AsynchronousFileChannel.open(
                  Path.of(database.toRealPath() + "-wal"), StandardOpenOption.WRITE);
        }
        long waiting = requests.get();
        try {
          channel.force(false);
          served = waiting;
        } catch (IOException e) {
          failure = e;
        }
      }
      if (served < request) {
        throw requireNonNull(failure);
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
