package dev.drover.engine.ledger;

import java.sql.SQLException;
import java.util.Optional;

/** What differs between the databases that can hold a ledger. */
interface Backend {
  /** Where the ledger is, without secrets. */
  String location();

  java.sql.Connection connect() throws SQLException;

  /** Starts a transaction. One that is not durable may be lost to a power cut, but never alone. */
  void begin(java.sql.Connection connection, boolean durable) throws SQLException;

  /** Rewrites the schema's statements in this database's dialect. */
  String ddl(String statement);

  /** The ledger's format version; 0 if it is empty. */
  int format(Database database);

  void setFormat(Database database, int version);

  /** Takes a lock that ends with this process, however that ends. */
  Optional<JobLock> tryLock(String name);
}
