package dev.drover.engine.ledger;

import java.time.Instant;
import java.util.Optional;

/** The results of {@code verify}, kept as proof. */
public final class Verifications {
  /** A verification, and when it ended. */
  public record Dated(Instant ended, Verification result) {}

  private final Database database;

  Verifications(Database database) {
    this.database = database;
  }

  public void add(Job job, Verification result) {
    database.durably(
        () ->
            database.update(
                "INSERT INTO verifications (job, ended, same, different, missing, unreadable)"
                    + " VALUES (?, ?, ?, ?, ?, ?)",
                job.id(),
                System.currentTimeMillis(),
                result.same(),
                result.different(),
                result.missing(),
                result.unreadable()));
  }

  public Optional<Dated> last(Job job) {
    return database.first(
        "SELECT ended, same, different, missing, unreadable FROM verifications WHERE job = ?"
            + " ORDER BY id DESC LIMIT 1",
        row ->
            new Dated(
                Instant.ofEpochMilli(row.getLong(1)),
                new Verification(row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5))),
        job.id());
  }
}
