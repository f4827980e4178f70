package dev.drover.engine.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Digest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The ledger's jobs, and the sinks that each has had. */
public final class Jobs {
  private static final String SELECT = "SELECT id, uid, map, source FROM jobs ";

  private final Database database;

  Jobs(Database database) {
    this.database = database;
  }

  /** The job, which is added if it is new. */
  public Job of(String map, String source) {
    String uid = Digest.of((map + "\n" + source).getBytes(UTF_8)).sha256().substring(0, 20);
    Supplier<Optional<Job>> find = () -> database.first(SELECT + "WHERE uid = ?", Jobs::job, uid);
    return find.get()
        .or(
            () ->
                database.quickly(
                    () -> {
                      database.update(
                          "INSERT INTO jobs (uid, map, source) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                          uid,
                          map,
                          source);
                      return find.get();
                    }))
        .orElseThrow();
  }

  public Optional<Job> byId(long id) {
    return database.first(SELECT + "WHERE id = ?", Jobs::job, id);
  }

  /** The id under which a sink's receipts are kept, which is added if it is new. */
  public long sink(Job job, String location, String stepId) {
    String select = "SELECT id FROM sinks WHERE job = ? AND location = ? AND step = ?";
    long known = database.number(select, job.id(), location, stepId);
    return known != 0
        ? known
        : database.quickly(
            () -> {
              database.update(
                  "INSERT INTO sinks (job, location, step) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                  job.id(),
                  location,
                  stepId);
              return database.number(select, job.id(), location, stepId);
            });
  }

  /** The locations of the job's sinks that hold receipts, by id. */
  public Map<Long, String> usedSinks(Job job) {
    Map<Long, String> locations = new TreeMap<>();
    database
        .list(
            "SELECT id, location FROM sinks s WHERE job = ?"
                + " AND EXISTS (SELECT 1 FROM receipts r WHERE r.sink = s.id)",
            row -> Map.entry(row.getLong(1), row.getString(2)),
            job.id())
        .forEach(sink -> locations.put(sink.getKey(), sink.getValue()));
    return locations;
  }

  private static Job job(ResultSet row) throws SQLException {
    return new Job(row.getLong(1), row.getString(2), row.getString(3), row.getString(4));
  }
}
