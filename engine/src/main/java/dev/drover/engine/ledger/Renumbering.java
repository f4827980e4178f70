package dev.drover.engine.ledger;

import dev.drover.api.Document;
import dev.drover.api.Item;
import dev.drover.api.Source;
import java.util.Optional;

/**
 * Hands the receipts of a source's earlier numbering to the same documents under their new keys.
 */
public final class Renumbering {
  /** Sorts after every text that starts with a prefix, once appended to it. */
  private static final String LAST = Character.toString(Character.MAX_CODE_POINT);

  private final Database database;
  private final Job job;

  Renumbering(Database database, Job job) {
    this.database = database;
    this.job = job;
  }

  /** Whether the job has items of the same family under another numbering. */
  public boolean happened(Source.Numbering numbering) {
    String any = "SELECT 1 FROM items WHERE (job, key) >= (?, ?) AND (job, key) < (?, ?) LIMIT 1";
    boolean happened =
        database.number(any, job.id(), numbering.family(), job.id(), numbering.current()) != 0
            || database.number(
                    any, job.id(), numbering.current() + LAST, job.id(), numbering.family() + LAST)
                != 0;
    if (happened) {
      // Only a renumbered source needs this index, and it slows every insert.
      database.durably(
          () -> {
            database.excludeOthers();
            database.update(
                "CREATE INDEX IF NOT EXISTS receipts_by_hash ON receipts (sha256, sink)");
          });
    }
    return happened;
  }

  /**
   * Moves to {@code heir} one receipt of equal hash, with its claims, from the same part of an item
   * of an earlier numbering.
   */
  public Optional<Delivery> inherit(
      Delivery.Key heir, Document document, Item item, Source.Numbering numbering, String sha256) {
    return database.quickly(
        () -> {
          // Two heirs of equal hash must not choose the same receipt.
          database.excludeOthers();
          return database
              .first(
                  "SELECT r.item, r.document FROM receipts r CROSS JOIN items i"
                      + " WHERE r.sha256 = ? AND r.sink = ? AND i.id = r.item"
                      + " AND i.key >= ? AND i.key < ? AND NOT (i.key >= ? AND i.key < ?)"
                      + " AND r.document = i.key || ?"
                      + " ORDER BY CASE WHEN r.metadata_version = ? THEN 0 ELSE 1 END, r.item LIMIT 1",
                  row -> new Delivery.Key(row.getLong(1), heir.sink(), row.getString(2)),
                  sha256,
                  heir.sink(),
                  numbering.family(),
                  numbering.family() + LAST,
                  numbering.current(),
                  numbering.current() + LAST,
                  document.key().substring(item.key().length()),
                  item.metadataVersion())
              .flatMap(old -> move(old, heir, document, item));
        });
  }

  private Optional<Delivery> move(
      Delivery.Key old, Delivery.Key heir, Document document, Item item) {
    String byKey = " WHERE item = ? AND sink = ? AND document = ?";
    database.update(
        "UPDATE receipts SET item = ?, document = ?, parent = ?,"
            + " content_version = CASE WHEN content_version IS NOT NULL THEN ? END"
            + byKey,
        heir.item(),
        heir.document(),
        document.parent(),
        item.contentVersion(),
        old.item(),
        old.sink(),
        old.document());
    database.update(
        "UPDATE claims SET item = ?, document = ?" + byKey,
        heir.item(),
        heir.document(),
        old.item(),
        old.sink(),
        old.document());
    database.update(
        "DELETE FROM items WHERE id = ? AND NOT EXISTS (SELECT 1 FROM receipts WHERE item = ?)",
        old.item(),
        old.item());
    return new Deliveries(database, "receipts").get(heir);
  }
}
