package dev.drover.engine.ledger;

import dev.drover.support.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ledger's runs: their counts, their notes, and their progress over time. */
public final class Runs {
  /** Matches the runs that list the source: real ones, and the surveys that sign-off makes. */
  static final String LISTS = "mode IN ('run', 'survey')";

  /** A survey is no run to the user. */
  private static final String REAL = "mode <> 'survey'";

  private static final String SELECT =
      "SELECT r.*, j.uid, j.map, j.source, (SELECT max(id) FROM runs WHERE job = r.job) AS newest,"
          + " (SELECT count(*) FROM pooled WHERE run = r.id) AS on_pool"
          + " FROM runs r JOIN jobs j ON j.id = r.job ";

  /** Something that a run tells the user. A discrepancy makes it incomplete. */
  public record Note(boolean discrepancy, String text) {
    private static final String NOT_COPIED = "Not copied: ";

    public static Note ofNotCopied(String what) {
      return new Note(false, NOT_COPIED + what);
    }

    /** Whether it names a part of the source that the copy lacks. */
    public boolean notCopied() {
      return text.startsWith(NOT_COPIED);
    }
  }

  /** How far a run had got, {@code seconds} after its start. */
  public record Sample(double seconds, long items, long bytes) {}

  private final Ledger ledger;
  private final Database database;

  Runs(Ledger ledger) {
    this.ledger = ledger;
    this.database = ledger.database;
  }

  /** Records a new run. The caller holds the job's lock, so any run still open has died. */
  public long start(
      Job job,
      String name,
      String mode,
      String mapSha256,
      Map<String, String> parameters,
      TodaysRules rules) {
    long now = System.currentTimeMillis();
    return database.quickly(
        () ->
            database.number(
                "INSERT INTO runs (job, name, mode, status, started, updated, map_sha256, parameters, rules, selection)"
                    + " VALUES (?, ?, ?, 'running', ?, ?, ?, ?, ?, ?) RETURNING id",
                job.id(),
                name,
                mode,
                now,
                now,
                mapSha256,
                Json.write(parameters),
                rules.ofSinks(),
                rules.selection()));
  }

  public void add(long run, RunCounts counts) {
    database.update(
        "UPDATE runs SET listed = listed + ?, delivered = delivered + ?, unchanged = unchanged + ?,"
            + " filtered = filtered + ?, vanished = vanished + ?, failed = failed + ?,"
            + " in_doubt = in_doubt + ?, documents = documents + ?, bytes = bytes + ?,"
            + " row_count = row_count + ?, planned_bytes = planned_bytes + ?,"
            + " settled_bytes = settled_bytes + ?, batched = batched + ?,"
            + " other_rules = other_rules + ?, updated = ? WHERE id = ?",
        counts.listed,
        counts.of(ItemState.DELIVERED),
        counts.of(ItemState.UNCHANGED),
        counts.of(ItemState.FILTERED),
        counts.of(ItemState.VANISHED),
        counts.of(ItemState.FAILED),
        counts.of(ItemState.IN_DOUBT),
        counts.documents,
        counts.bytes,
        counts.rows,
        counts.plannedBytes,
        counts.settledBytes,
        counts.batched,
        counts.underOtherRules,
        System.currentTimeMillis(),
        run);
  }

  public void listedAll(long run, long goneFromSource) {
    database.quickly(
        () ->
            database.update(
                "UPDATE runs SET listed_all = 1, gone = ? WHERE id = ?", goneFromSource, run));
  }

  /**
   * Notes that the steps have finished the targets, and whether they were told that all is there.
   */
  public void finished(long run, boolean complete) {
    database.quickly(
        () -> database.update("UPDATE runs SET finished = ? WHERE id = ?", complete ? 2 : 1, run));
  }

  public void setStalled(long run, @Nullable String where) {
    database.quickly(
        () ->
            database.update(
                "UPDATE runs SET stalled = ? WHERE id = ?", Items.storable(where), run));
  }

  /** Asks the process of a local run to stop it: after the batches in flight, or {@code now}. */
  public void requestStop(long run, boolean now) {
    database.durably(
        () ->
            database.update(
                "UPDATE runs SET stop_request = ? WHERE id = ? AND coalesce(stop_request, '') <> 'abort'",
                now ? "abort" : "drain",
                run));
  }

  /** Whether to stop now, if a stop has been asked for. */
  public Optional<Boolean> stopRequest(long run) {
    return database.first(
        "SELECT stop_request FROM runs WHERE id = ? AND stop_request IS NOT NULL",
        row -> row.text(1).equals("abort"),
        run);
  }

  /** The id of the job's last whole listing; 0 if there is none. */
  long lastWholeListing(Job job) {
    return lastWholeListing(database, job);
  }

  static long lastWholeListing(Database database, Job job) {
    return database.number(
        "SELECT max(id) FROM runs WHERE job = ? AND " + LISTS + " AND listed_all = 1", job.id());
  }

  /** Whether the job has been run or surveyed. */
  public boolean any(Job job) {
    return database.number("SELECT max(id) FROM runs WHERE job = ?", job.id()) != 0;
  }

  /** Notes the run's progress so far, and where its time has gone. */
  public void sample(long run, String timings) {
    long now = System.currentTimeMillis();
    database.quickly(
        () -> {
          database.update(
              "UPDATE runs SET timings = ?, updated = ? WHERE id = ?", timings, now, run);
          return database.update(
              "INSERT INTO samples (run, millis, items, bytes) SELECT id, ? - started, delivered, bytes"
                  + " FROM runs WHERE id = ? ON CONFLICT DO NOTHING",
              now,
              run);
        });
  }

  public List<Sample> samples(long run) {
    return database.list(
        "SELECT millis, items, bytes FROM samples WHERE run = ? ORDER BY millis",
        row -> new Sample(row.number(1) / 1000.0, row.number(2), row.number(3)),
        run);
  }

  public void note(long run, Note note) {
    database.quickly(
        () ->
            database.update(
                "INSERT INTO notes (run, discrepancy, text) VALUES (?, ?, ?)",
                run,
                note.discrepancy() ? 1 : 0,
                Items.storable(note.text())));
  }

  public List<Note> notes(long run) {
    return database.list(
        // Each worker of a pool may have said the same.
        "SELECT discrepancy, text FROM notes WHERE run = ? GROUP BY discrepancy, text ORDER BY min(id)",
        row -> new Note(row.integer(1) == 1, row.text(2)),
        run);
  }

  public void end(long run, RunSummary.Status status, @Nullable String error) {
    database.durably(
        () ->
            database.update(
                "UPDATE runs SET status = ?, error = ?, updated = ? WHERE id = ?",
                status,
                Items.storable(error),
                System.currentTimeMillis(),
                run));
  }

  public RunRecord get(long run) {
    return select("WHERE r.id = ?", run).get(0);
  }

  /** The newest run with this name. */
  public Optional<RunRecord> named(String name) {
    return select("WHERE r.name = ? ORDER BY r.id DESC LIMIT 1", name).stream().findFirst();
  }

  /** The job's runs with this name: a resumed run may have been given the same one. */
  public List<RunRecord> named(Job job, String name) {
    return select("WHERE r.job = ? AND r.name = ? ORDER BY r.id DESC", job.id(), name);
  }

  /** The job's runs, newest first. */
  public List<RunRecord> of(Job job, int most) {
    return select("WHERE r.job = ? AND " + REAL + " ORDER BY r.id DESC LIMIT ?", job.id(), most);
  }

  /** The runs of every job of a map, newest first. */
  public List<RunRecord> ofMap(String map, int most) {
    return select("WHERE j.map = ? AND " + REAL + " ORDER BY r.id DESC LIMIT ?", map, most);
  }

  /** The runs of all jobs, newest first. */
  public List<RunRecord> recent(int most) {
    return select("WHERE " + REAL + " ORDER BY r.id DESC LIMIT ?", most);
  }

  private List<RunRecord> select(String clause, Object... values) {
    return database.list(SELECT + clause, this::read, values);
  }

  private RunRecord read(LedgerRow row) throws SQLException {
    Job job = new Job(row.number("job"), row.text("uid"), row.text("map"), row.text("source"));
    RunSummary.Status status = Database.constant(RunSummary.Status.class, row.text("status"));
    boolean interrupted =
        status == RunSummary.Status.RUNNING
            && row.number("on_pool") == 0
            && (row.number("id") != row.number("newest") || !ledger.isLocked(job.uid()));
    return new RunRecord(
        row.number("id"),
        job,
        row.text("mode"),
        Instant.ofEpochMilli(row.number("started")),
        row.text("map_sha256"),
        Json.object(row.text("parameters")),
        row.number("listed_all") == 1,
        interrupted,
        row.number("planned_bytes"),
        row.number("settled_bytes"),
        row.text("timings"),
        status == RunSummary.Status.RUNNING && !interrupted ? row.textOrNull("stalled") : null,
        summary(row, interrupted ? RunSummary.Status.STOPPED : status));
  }

  private static RunSummary summary(LedgerRow row, RunSummary.Status status) throws SQLException {
    long settled = 0;
    for (String state :
        List.of("delivered", "unchanged", "filtered", "vanished", "failed", "in_doubt")) {
      settled += row.number(state);
    }
    long until =
        status == RunSummary.Status.RUNNING ? System.currentTimeMillis() : row.number("updated");
    return new RunSummary(
        row.text("name"),
        row.text("map"),
        status,
        row.number("listed"),
        row.number("delivered"),
        row.number("unchanged"),
        row.number("filtered"),
        row.number("vanished"),
        row.number("failed"),
        row.number("in_doubt"),
        row.number("listed") - settled,
        row.number("gone"),
        row.number("documents"),
        row.number("bytes"),
        row.number("row_count"),
        (until - row.number("started")) / 1000.0,
        row.textOrNull("error"));
  }

  /** Whether the job has a run on the pool that has not ended. */
  boolean isOnPool(Job job) {
    return database.number(
            "SELECT count(*) FROM pooled p JOIN runs r ON r.id = p.run WHERE p.stage <> 'ended' AND r.job = ?",
            job.id())
        > 0;
  }
}
