package dev.drover.engine.ledger;

import static java.util.Objects.requireNonNull;

import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.support.Durable;
import dev.drover.support.OwnerOnly;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A ledger in one local file, with its locks in files beside it. */
final class SqliteBackend implements Backend {
  /**
   * Closing any channel on a file drops the process's lock on it, so a held one is not reopened.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  /** Checking reads the whole file. In a larger one, damage shows when its page is read. */
  private static final long LARGEST_CHECKED = 16 << 20;

  private static final Dialect DIALECT = new SqliteDialect();

  private final Path file;
  private final WriteAheadLog log;

  SqliteBackend(Path file) {
    this.file = file.toAbsolutePath().normalize();
    log = new WriteAheadLog(this.file);
  }

  @Override
  public String location() {
    return file.toString();
  }

  @Override
  public boolean isServer() {
    return false;
  }

  @Override
  public java.sql.Connection connect() throws SQLException {
    createFolder(requireNonNull(file.getParent()));
    keepPrivate();
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(120_000);
    config.setCacheSize(-16_000);
    config.setGetGeneratedKeys(false);
    // SQLite flushes around checkpoints, and leaves commits to awaitDurable.
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    java.sql.Connection connection =
        JDBC.createConnection("jdbc:sqlite:" + file.toUri(), config.toProperties());
    // Switching to WAL ignores the busy timeout, so two first runs take turns.
    JobLock setUp = awaitLock("setup");
    try (setUp) {
      requireSound(connection);
      execute(connection, "PRAGMA journal_mode = WAL");
      execute(connection, "PRAGMA wal_autocheckpoint = 8000");
      execute(connection, "PRAGMA fullfsync = ON");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  /** Damage that a command only met halfway would leave the ledger and the target changed. */
  private void requireSound(java.sql.Connection connection) throws SQLException {
    if (file.toFile().length() <= LARGEST_CHECKED) {
      try (Statement statement = connection.createStatement();
          ResultSet verdict = statement.executeQuery("PRAGMA quick_check(1)")) {
        if (verdict.next() && !verdict.getString(1).equals("ok")) {
          throw new SQLException(
              "its pages do not fit together", null, SQLiteErrorCode.SQLITE_CORRUPT.code);
        }
      }
    }
  }

  /** SQLite gives its further files the mode of the first. */
  private void keepPrivate() {
    // Closing a file drops this process's locks on it, so no other thread may have it open yet.
    JobLock setUp = awaitLock("setup");
    try (setUp) {
      if (Files.notExists(file)) {
        OwnerOnly.open(file).close();
        Durable.flushName(file);
      }
      for (String suffix : List.of("", "-wal", "-shm", ".locks")) {
        try {
          OwnerOnly.restrict(Path.of(file + suffix));
        } catch (NoSuchFileException notInUse) {
          // SQLite removes these when its last connection closes.
        }
      }
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  @Override
  public boolean isDamage(SQLException failure) {
    int code = failure.getErrorCode() & 0xff;
    return code == SQLiteErrorCode.SQLITE_CORRUPT.code
        || code == SQLiteErrorCode.SQLITE_NOTADB.code;
  }

  @Override
  public boolean begin(LedgerConnection link, boolean durable) throws SQLException {

    execute(link.connection(), "BEGIN IMMEDIATE");
    return true;
  }

  @Override
  public void end(LedgerConnection link, boolean commit) throws SQLException {
    execute(link.connection(), commit ? "COMMIT" : "ROLLBACK");
  }

  @Override
  public void awaitDurable() {
    try {
      log.flush();
    } catch (IOException e) {
      throw new FatalException(
          "The ledger %s failed (%s). Check its disk, then start Drover again."
              .formatted(file, DroverException.reason(e)),
          e);
    }
  }

  @Override
  public void close() {
    try {
      log.close();
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public int format(Database database) {
    return (int) database.number("PRAGMA user_version");
  }

  @Override
  public void setFormat(Database database, int version) {
    database.update("PRAGMA user_version = " + version);
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(file);
  }

  @Override
  public Optional<JobLock> tryLock(String name) {
    Path path = createFolder(Path.of(file + ".locks")).resolve(name);
    if (!HELD.add(path)) {
      return Optional.empty();
    }
    try {
      FileChannel channel = OwnerOnly.open(path);
      JobLock lock = () -> unlock(channel, path);
      if (channel.tryLock() != null) {
        return Optional.of(lock);
      }
      lock.close();
      return Optional.empty();
    } catch (IOException e) {
      HELD.remove(path);
      throw unusable(path, e);
    }
  }

  @Override
  public boolean isLocked(Database database, String name) {
    Optional<JobLock> lock = tryLock(name);
    lock.ifPresent(JobLock::close);
    return lock.isEmpty();
  }

  private JobLock awaitLock(String name) {
    Optional<JobLock> lock = tryLock(name);
    while (lock.isEmpty()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      lock = tryLock(name);
    }
    return lock.get();
  }

  private static void unlock(FileChannel channel, Path path) {
    try {
      channel.close();
    } catch (IOException e) {
      throw unusable(path, e);
    } finally {
      HELD.remove(path);
    }
  }

  private static Path createFolder(Path folder) {
    try {
      return OwnerOnly.createFolders(folder).toRealPath();
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  private static FatalException unusable(Path path, IOException e) {
    return new FatalException(
        "Cannot use %s for the ledger (%s). Give --state a writable local folder."
            .formatted(path, DroverException.reason(e)),
        e);
  }

  private static void execute(java.sql.Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
