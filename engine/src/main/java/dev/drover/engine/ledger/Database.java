package dev.drover.engine.ledger;

import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.api.Json;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ledger's one connection, which threads take turns on. Any failure of it is fatal. */
final class Database implements AutoCloseable {
  /** The values in one {@code IN} list. Shorter lists are padded, so that one statement serves. */
  private static final int IN_LIST = 100;

  private static final String IN_MARKS = "(" + "?, ".repeat(IN_LIST - 1) + "?)";

  /** Reads one row. */
  interface Row<T> {
    T from(ResultSet row) throws SQLException;
  }

  private final Backend backend;
  private final java.sql.Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private boolean inTransaction;

  Database(Backend backend) {
    this.backend = backend;
    try {
      connection = backend.connect();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Commits so that a power cut loses nothing. */
  void durably(Runnable work) {
    transaction(
        true,
        () -> {
          work.run();
          return true;
        });
  }

  /** Commits without waiting for the disk. It is durable once any later durable commit is. */
  <T> T quickly(Supplier<T> work) {
    return transaction(false, work);
  }

  private synchronized <T> T transaction(boolean durable, Supplier<T> work) {
    if (inTransaction) {
      return work.get();
    }
    try {
      backend.begin(connection, durable);
    } catch (SQLException e) {
      throw failure(e);
    }
    inTransaction = true;
    try {
      T result = work.get();
      update("COMMIT");
      return result;
    } catch (RuntimeException | Error e) {
      try {
        update("ROLLBACK");
      } catch (FatalException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    } finally {
      inTransaction = false;
    }
  }

  /** The number of rows changed. */
  synchronized int update(String sql, @Nullable Object... values) {
    try {
      return prepare(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw failure(e, sql);
    }
  }

  /** Runs one statement for each of the things, as a batch. */
  synchronized <T> void updateEach(
      String sql, Collection<T> things, Function<T, List<@Nullable Object>> values) {
    try {
      PreparedStatement statement = null;
      for (T thing : things) {
        statement = prepare(sql, values.apply(thing).toArray());
        statement.addBatch();
      }
      if (statement != null) {
        statement.executeBatch();
      }
    } catch (SQLException e) {
      throw failure(e, sql);
    }
  }

  synchronized <T> List<T> list(String sql, Row<T> row, @Nullable Object... values) {
    try (ResultSet rows = prepare(sql, values).executeQuery()) {
      List<T> found = new ArrayList<>();
      while (rows.next()) {
        found.add(row.from(rows));
      }
      return found;
    } catch (SQLException e) {
      throw failure(e, sql);
    }
  }

  <T> Optional<T> first(String sql, Row<T> row, @Nullable Object... values) {
    return list(sql, row, values).stream().findFirst();
  }

  /** The first column of the first row; 0 if there is none. */
  long number(String sql, @Nullable Object... values) {
    return first(sql, row -> row.getLong(1), values).orElse(0L);
  }

  /** A query that ends in {@code IN}, for any number of distinct values. */
  <T> List<T> listIn(String sql, Row<T> row, List<?> among, Object... before) {
    List<T> found = new ArrayList<>();
    for (int from = 0; from < among.size(); from += IN_LIST) {
      Object[] values = Arrays.copyOf(before, before.length + IN_LIST);
      for (int index = 0; index < IN_LIST; index++) {
        values[before.length + index] = among.get(Math.min(from + index, among.size() - 1));
      }
      found.addAll(list(sql + " " + IN_MARKS, row, values));
    }
    return found;
  }

  /** A statement's values, any of which may be null. */
  static List<@Nullable Object> values(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  /** Reads a constant that was stored by its {@link Json#name}. */
  static <E extends Enum<E>> E constant(Class<E> type, String stored) {
    for (E constant : type.getEnumConstants()) {
      if (constant.name().replace("_", "").equalsIgnoreCase(stored)) {
        return constant;
      }
    }
    throw new FatalException("The ledger holds an unknown " + type.getSimpleName() + ": " + stored);
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int index = 0; index < values.length; index++) {
      Object value = values[index];
      statement.setObject(index + 1, value instanceof Enum<?> each ? Json.name(each) : value);
    }
    return statement;
  }

  private FatalException failure(SQLException e, String sql) {
    // The driver may have closed a statement that failed.
    statements.remove(sql);
    return failure(e);
  }

  private FatalException failure(SQLException e) {
    return new FatalException(
        "The ledger %s failed (%s). Check its disk and permissions, then run again."
            .formatted(backend.location(), DroverException.reason(e)),
        e);
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
