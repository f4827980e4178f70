package dev.drover.engine.ledger;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

/** What differs between the databases that can hold a ledger. */
interface Backend extends AutoCloseable {
  /** Where the ledger is, without secrets. */
  String location();

  /** True if each statement is a round trip, and several connections can write at once. */
  boolean isServer();

  java.sql.Connection connect() throws SQLException;

  /**
   * Starts a transaction. One that is not durable may be lost to a power cut, but never alone.
   *
   * @return false if this is a further try of a transaction that turns out to have committed
   */
  boolean begin(LedgerConnection link, boolean durable) throws SQLException;

  /** Ends a transaction. */
  void end(LedgerConnection link, boolean commit) throws SQLException;

  /** Follows a commit that must be durable, once its connection is free for other threads. */
  default void awaitDurable() {}

  Dialect dialect();

  /** Whether the work that failed so may succeed on a new connection. */
  default boolean passes(SQLException failure) {
    return false;
  }

  /** Whether the failure shows that the stored data is corrupt. */
  boolean isDamage(SQLException failure);

  /** The ledger's format version; 0 if it is empty. */
  int format(Database database);

  void setFormat(Database database, int version);

  /** The file that holds the ledger, unless a server does. */
  default Optional<Path> file() {
    return Optional.empty();
  }

  /** Waits for every other transaction that has called this, and holds up those that come later. */
  default void excludeOthers(Database database) {}

  /** Takes a lock that ends with this process, however that ends. */
  Optional<JobLock> tryLock(String name);

  boolean isLocked(Database database, String name);

  /** Tidies up after a connection that is about to be closed for good. */
  default void retire(LedgerConnection link) throws SQLException {}

  @Override
  default void close() {}
}
