package dev.drover.engine.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.drover.api.Digest;
import dev.drover.api.FatalException;
import dev.drover.support.Json;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the ledger's statements. A transaction takes effect exactly once, but its work is done again
 * if the connection breaks, so that work must change nothing outside the ledger.
 */
public final class Database implements AutoCloseable {

  /** At up to four bytes each, this many characters fit an index entry of any database. */
  static final int LONGEST_NAME = 500;

  /** Starts what is stored for a longer name. */
  static final String HASHED = "\2";

  private static final int MOST_ROWS = 32;

  private static final ClassValue<Map<String, Object>> CONSTANTS =
      new ClassValue<>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
          return Arrays.stream(type.getEnumConstants())
              .collect(Collectors.toMap(each -> Json.name((Enum<?>) each), each -> each));
        }
      };

  /** Reads one row. */
  public interface Row<T> {
    T from(LedgerRow row) throws SQLException;
  }

  private final Backend backend;
  private final ConnectionPool pool;
  private final Runnable fence;

  Database(Backend backend, int connections) {
    this(backend, new ConnectionPool(backend, connections), () -> {});
  }

  private Database(Backend backend, ConnectionPool pool, Runnable fence) {
    this.backend = backend;
    this.pool = pool;
    this.fence = fence;
  }

  /** The same connections, with a check that comes first in each transaction. */
  Database fenced(Runnable check) {
    return new Database(backend, pool, check);
  }

  /** Commits so that a power cut loses nothing. */
  public void durably(Runnable work) {
    transaction(
        true,
        () -> {
          work.run();
          return true;
        });
  }

  /** Commits without waiting for the disk. It is durable once any later durable commit is. */
  public <T> T quickly(Supplier<T> work) {
    return transaction(false, work);
  }

  /** As {@link #quickly}, for statements that may each commit alone, which saves round trips. */
  <T> T piecemeal(Supplier<T> work) {
    return backend.isServer() ? pool.use(connection -> work.get()) : quickly(work);
  }

  /** Waits for every other transaction that has called this, and holds up those that come later. */
  public void excludeOthers() {
    backend.excludeOthers(this);
  }

  private <T> T transaction(boolean durable, Supplier<T> work) {
    T result = pool.use(new Transaction<>(durable, work));
    return durable ? onceDurable(result) : result;
  }

  /** What is part of a transaction becomes durable with that. */
  private <T> T onceDurable(T result) {
    if (!pool.isInHand()) {
      backend.awaitDurable();
    }
    return result;
  }

  /** Keeps its result from try to try, since a commit whose answer was lost may have counted. */
  private final class Transaction<T> implements ConnectionPool.Work<T> {
    private final boolean durable;
    private final Supplier<T> work;

    private boolean numbered;

    private @Nullable T result;

    Transaction(boolean durable, Supplier<T> work) {
      this.durable = durable;
      this.work = work;
    }

    @Override
    public T on(LedgerConnection connection) throws SQLException {
      if (connection.inTransaction) {
        return work.get();
      }
      connection.transactions += numbered ? 0 : 1;
      numbered = true;
      connection.inTransaction = true;
      try {
        if (backend.begin(connection, durable)) {
          fence.run();
          result = work.get();
        }
        backend.end(connection, true);
        return requireNonNull(result);
      } catch (SQLException | RuntimeException | Error e) {
        rollBack(connection, e);
        throw e;
      } finally {
        connection.inTransaction = false;
      }
    }

    private void rollBack(LedgerConnection connection, Throwable reason) {
      try {
        if (connection.isOpen()) {
          backend.end(connection, false);
        }
      } catch (SQLException alreadyRolledBack) {
        reason.addSuppressed(alreadyRolledBack);
      }
    }
  }

  /** The number of rows changed. Outside a transaction, it commits durably. */
  public int update(String sql, @Nullable Object... values) {
    return onceDurable(execute(sql, connection -> connection.prepare(sql, values).executeUpdate()));
  }

  /**
   * Runs one statement for each of the things, as a batch, and gives the number of rows changed.
   */
  public <T> int updateEach(
      String sql, Collection<T> things, Function<T, List<@Nullable Object>> values) {
    return things.isEmpty()
        ? 0
        : onceDurable(
            execute(
                sql,
                connection -> {
                  PreparedStatement statement = null;
                  for (T thing : things) {
                    statement = connection.prepare(sql, values.apply(thing).toArray());
                    statement.addBatch();
                  }
                  return Arrays.stream(requireNonNull(statement).executeBatch()).sum();
                }));
  }

  /**
   * Inserts a row for each of the things, many to a statement, and gives the number of rows
   * changed. No two may have the same key.
   */
  <T> int insertAll(
      String insert,
      String onConflict,
      Collection<T> things,
      Function<T, List<@Nullable Object>> values) {
    int changed = 0;
    Iterator<T> each = things.iterator();
    for (int left = things.size(); left > 0; ) {
      // Powers of two, so that few statements have to be prepared.
      int count = Math.min(MOST_ROWS, Integer.highestOneBit(left));
      List<@Nullable Object> all = new ArrayList<>();
      for (int row = 0; row < count; row++) {
        all.addAll(values.apply(each.next()));
      }
      String marks = "(" + "?, ".repeat(all.size() / count - 1) + "?)";
      changed +=
          update(
              insert + " VALUES " + marks + (", " + marks).repeat(count - 1) + " " + onConflict,
              all.toArray());
      left -= count;
    }
    return changed;
  }

  public <T> List<T> list(String sql, Row<T> row, @Nullable Object... values) {
    return execute(
        sql,
        connection -> {
          try (ResultSet rows = connection.prepare(sql, values).executeQuery()) {
            List<T> found = new ArrayList<>();
            LedgerRow current = new LedgerRow(rows, dialect());
            while (rows.next()) {

              found.add(row.from(current));
            }
            return found;
          }
        });
  }

  public <T> Optional<T> first(String sql, Row<T> row, @Nullable Object... values) {
    return list(sql, row, values).stream().findFirst();
  }

  /** The first column of the first row; 0 if there is none. */
  public long number(String sql, @Nullable Object... values) {
    return first(sql, row -> row.number(1), values).orElse(0L);
  }

  /** A query that ends in a column, for any number of distinct values of it. */
  <T> List<T> listIn(String sql, Row<T> row, List<?> among, Object... before) {
    return listAmong(sql + dialect().inList(), row, among, before);
  }

  /**
   * A query on {@code items i} that ends in {@code WHERE} or {@code AND}, for a job's items with
   * these keys.
   */
  <T> List<T> listByKeys(String sql, Row<T> row, long job, List<String> keys, Object... before) {
    return listAmong(
        sql + " " + dialect().itemKeyInList("i"),
        row,
        keys,
        Stream.concat(Arrays.stream(before), Stream.of(job)).toArray());
  }

  /** As {@link #listIn}, for a statement that changes rows. */
  void updateIn(String sql, List<?> among, @Nullable Object... before) {
    updateAmong(sql + dialect().inList(), among, before);
  }

  /** The same, for a statement that has {@link Dialect#inList} as its last parameter. */
  void updateAmong(String sql, List<?> among, @Nullable Object... before) {
    for (List<?> some : dialect().lists(among)) {
      update(sql, Stream.concat(Arrays.stream(before), some.stream()).toArray());
    }
  }

  private <T> List<T> listAmong(String sql, Row<T> row, List<?> among, Object... before) {
    List<T> found = new ArrayList<>();
    for (List<?> some : dialect().lists(among)) {
      found.addAll(list(sql, row, Stream.concat(Arrays.stream(before), some.stream()).toArray()));
    }
    return found;
  }

  Dialect dialect() {
    return backend.dialect();
  }

  /** Pages up to the first empty one. {@code after} reads the page that follows a row. */
  static <T> Stream<List<T>> pages(List<T> first, Function<T, List<T>> after) {
    return Stream.iterate(
        first, page -> !page.isEmpty(), page -> after.apply(page.get(page.size() - 1)));
  }

  /** A statement's values, any of which may be null. */
  public static List<@Nullable Object> values(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  /** What is stored for a name that is only ever looked up, and never read back. */
  static String indexable(String name) {
    return name.length() <= LONGEST_NAME ? name : HASHED + Digest.of(name.getBytes(UTF_8)).sha256();
  }

  /** Reads a constant that was stored by its {@link Json#name}. */
  public static <E extends Enum<E>> E constant(Class<E> type, String stored) {
    Object constant = CONSTANTS.get(type).get(stored);
    if (constant == null) {
      throw new FatalException(
          "The ledger holds an unknown " + type.getSimpleName() + ": " + stored);
    }
    return type.cast(constant);
  }

  private <T> T execute(String sql, ConnectionPool.Work<T> work) {
    return pool.use(
        connection -> {
          try {
            return work.on(connection);
          } catch (SQLException e) {
            connection.forget(sql);
            throw e;
          }
        });
  }

  @Override
  public void close() {
    pool.close();
  }
}
