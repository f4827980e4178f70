package dev.drover.engine.ledger;

import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A ledger's connections, which threads take turns on. It waits out a server that restarts. */
final class ConnectionPool implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ConnectionPool.class);
  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  /** Work on one connection. It is done again from its start if the connection breaks. */
  interface Work<T> {
    T on(LedgerConnection connection) throws SQLException;
  }

  /** Carries the failure of a nested statement up to where the connection was taken. */
  private static final class Nested extends RuntimeException {
    final SQLException failure;

    Nested(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  private final Backend backend;
  private final Semaphore turns;
  private final Deque<LedgerConnection> idle = new ConcurrentLinkedDeque<>();
  private final ThreadLocal<@Nullable LedgerConnection> inHand;
  private final AtomicBoolean away = new AtomicBoolean();

  /** A server that has never answered is more likely mistyped than down. */
  private volatile boolean answered;

  private volatile boolean closed;

  ConnectionPool(Backend backend, int most) {
    this.backend = backend;
    turns = new Semaphore(most);
    inHand = new ThreadLocal<>();
  }

  /** Whether this thread is in the middle of {@link #use}. */
  boolean isInHand() {
    return inHand.get() != null;
  }

  <T> T use(Work<T> work) {
    LedgerConnection connection = inHand.get();
    if (connection != null) {
      try {
        return work.on(connection);
      } catch (SQLException e) {
        throw new Nested(e);
      }
    }
    turns.acquireUninterruptibly();
    connection =
        Objects.requireNonNullElseGet(idle.pollFirst(), () -> new LedgerConnection(backend));
    inHand.set(connection);
    try {
      return persist(work, connection);
    } finally {
      inHand.remove();
      idle.addFirst(connection);
      turns.release();
      if (closed) {
        close();
      }
    }
  }

  private <T> T persist(Work<T> work, LedgerConnection connection) {
    long firstFailure = 0;
    for (int failures = 0; ; failures++) {
      SQLException failure;
      try {
        if (closed) {
          throw new FatalException("The ledger " + backend.location() + " has been closed.");
        }
        T result = work.on(connection);
        noteAnswer();
        return result;
      } catch (SQLException e) {
        failure = e;
      } catch (Nested e) {
        failure = e.failure;
      }
      firstFailure = failures == 0 ? System.nanoTime() : firstFailure;
      if (!answered
          || !backend.passes(failure)
          || System.nanoTime() - firstFailure > PATIENCE.toNanos()) {
        throw fatal(failure);
      }
      if (failures > 0 && away.compareAndSet(false, true)) {
        log.warn(
            "The ledger {} does not answer ({}). Waiting up to {} minutes for it.",
            backend.location(),
            DroverException.reason(failure),
            PATIENCE.toMinutes());
      }
      connection.disconnect();
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(Math.min(LONGEST_PAUSE_MILLIS, 100L * failures)));
    }
  }

  private void noteAnswer() {
    if (!answered) {
      answered = true;
    }
    if (away.get() && away.getAndSet(false)) {
      log.warn("The ledger {} answers again.", backend.location());
    }
  }

  private FatalException fatal(SQLException e) {
    if (backend.isDamage(e)) {
      return Schema.damaged(backend, DroverException.reason(e));
    }
    return new FatalException(
        "The ledger %s failed (%s). Check %s, then run again."
            .formatted(
                backend.location(),
                DroverException.reason(e),
                backend.isServer() ? "--ledger and the server" : "its disk and permissions"),
        e);
  }

  /** A connection that is in use is closed when it comes back. */
  @Override
  public void close() {
    closed = true;
    for (LedgerConnection connection; (connection = idle.pollFirst()) != null; ) {
      try {
        backend.retire(connection);
      } catch (SQLException e) {
        log.debug("Could not tidy up after a connection to the ledger", e);
      }
      connection.disconnect();
    }
  }
}
