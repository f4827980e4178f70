package dev.drover.engine.ledger;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What steps and sign-off have found about a job that no item's state or receipt shows. */
public final class StepFindings {
  /** What a finding is about. */
  public enum Kind {
    NOT_COPIED,
    SCHEMA_NOT_COPIED,
    DISCREPANCY,
    NEW_FOLDER,
    STRAY
  }

  /** A part of an item that its copy lacks. {@code sink} is 0 unless a sink said so. */
  public record OfItem(long item, long sink, String text) {}

  private static final String INSERT =
      "INSERT INTO findings (job, kind, item, sink, text, amount, rules, run) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
  private final Database database;
  private final Job job;

  StepFindings(Database database, Job job) {
    this.database = database;
    this.job = job;
  }

  /** Notes something about the whole job, or that it still holds. */
  public void add(Kind kind, long sink, String rules, String text, long run) {
    String stored = Items.storable(text);
    database.quickly(
        () ->
            database.update(
                        "UPDATE findings SET run = ?, rules = ? WHERE job = ? AND kind = ? AND item = 0 AND sink = ? AND text = ?",
                        run,
                        rules,
                        job.id(),
                        kind,
                        sink,
                        stored)
                    > 0
                ? 0
                : database.update(INSERT, job.id(), kind, 0, sink, stored, 1, rules, run));
  }

  /** Follows a whole listing: what the source did not say again no longer holds. */
  public void closeListing(long run) {
    database.quickly(
        () ->
            database.update(
                "DELETE FROM findings WHERE job = ? AND kind IN ('notCopied', 'schemaNotCopied', 'newFolder') AND item = 0 AND sink = 0 AND run < ?",
                job.id(),
                run));
  }

  /**
   * Follows a run that finished its targets. A sink may say only once what it cannot keep, so that
   * stands until its rules change.
   */
  public void closeRun(long run, RuleStamp today) {
    String earlier = "DELETE FROM findings WHERE job = ? AND item = 0 AND run < ? AND ";
    database.durably(
        () -> {
          database.update(earlier + "kind = 'discrepancy'", job.id(), run);
          today
              .bySink()
              .forEach(
                  (sink, rules) ->
                      database.update(
                          earlier
                              + "kind IN ('notCopied', 'schemaNotCopied') AND sink = ? AND rules <> ?",
                          job.id(),
                          run,
                          sink,
                          rules));
        });
  }

  /** What has been said of the whole job under a kind, in alphabetical order. */
  public List<String> ofJob(Kind kind) {
    return database.list(
        "SELECT text FROM findings WHERE job = ? AND kind = ? AND item = 0 ORDER BY text",
        row -> row.text(1),
        job.id(),
        kind);
  }

  public List<OfItem> ofItems(List<Long> items) {
    return database.listIn(
        "SELECT item, sink, text FROM findings WHERE item <> 0 AND item",
        row -> new OfItem(row.number(1), row.number(2), row.text(3)),
        items);
  }

  /** Changes items' findings, in the caller's transaction. */
  public void change(Collection<OfItem> gone, Collection<OfItem> found, long run) {
    database.updateEach(
        "DELETE FROM findings WHERE item <> 0 AND item = ? AND sink = ? AND text = ?",
        gone,
        each -> Database.values(each.item(), each.sink(), each.text()));
    database.updateEach(
        INSERT,
        found,
        each ->
            Database.values(
                job.id(),
                Kind.NOT_COPIED,
                each.item(),
                each.sink(),
                Items.storable(each.text()),
                1,
                "",
                run));
  }

  public void clearStrays() {
    database.quickly(
        () -> database.update("DELETE FROM findings WHERE job = ? AND kind = 'stray'", job.id()));
  }

  /** Each entry is a target, or words for several, and how many it stands for. */
  public void addStrays(long sink, List<Map.Entry<String, Long>> strays) {
    database.durably(
        () ->
            database.updateEach(
                INSERT,
                strays,
                each ->
                    Database.values(
                        job.id(), Kind.STRAY, 0, sink, each.getKey(), each.getValue(), "", 0)));
  }
}
