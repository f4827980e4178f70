package dev.drover.engine.ledger;

import dev.drover.api.Document;
import dev.drover.api.Item;
import dev.drover.api.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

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
   * Moves to an item that has no receipts all those of one item of an earlier numbering, with their
   * claims. An attachment identifies that item only if the message itself went to no sink, since
   * different messages often carry the same file.
   *
   * @param sha256 of {@code document}, one of the item's
   */
  public List<Delivery> inherit(
      Entry heir, Document document, Source.Numbering numbering, String sha256) {
    Item item = heir.item();
    return database.quickly(
        () -> {
          // Two heirs of equal hash must not choose the same receipts.
          database.excludeOthers();
          return database
              .first(
                  "SELECT i.id, i.key FROM receipts r CROSS JOIN items i WHERE r.sha256 = ? AND i.id = r.item AND i.job = ?"
                      + " AND i.key >= ? AND i.key < ? AND NOT (i.key >= ? AND i.key < ?) AND r.document = i.key || ?"
                      + " AND (r.document = i.key OR (i.size = ? AND NOT EXISTS (SELECT 1 FROM receipts own WHERE own.item = i.id AND own.document = i.key)))"
                      + " ORDER BY CASE WHEN r.metadata_version = ? THEN 0 ELSE 1 END, r.item LIMIT 1",
                  row -> Map.entry(row.getLong(1), row.getString(2)),
                  sha256,
                  job.id(),
                  numbering.family(),
                  numbering.family() + LAST,
                  numbering.current(),
                  numbering.current() + LAST,
                  document.key().substring(item.key().length()),
                  item.size(),
                  item.metadataVersion())
              .map(old -> move(old.getKey(), old.getValue(), heir))
              .orElse(List.of());
        });
  }

  private List<Delivery> move(long oldItem, String oldKey, Entry heir) {
    UnaryOperator<String> renamed = key -> heir.item().key() + key.substring(oldKey.length());
    Deliveries receipts = new Deliveries(database, "receipts");
    List<Delivery> old = receipts.ofItems(List.of(oldItem));
    List<Delivery> moved = new ArrayList<>();
    for (Delivery row : old) {
      Delivery.Key key =
          new Delivery.Key(heir.id(), row.key().sink(), renamed.apply(row.key().document()));
      Delivery.Versions versions =
          row.versions() == null
              ? null
              : new Delivery.Versions(heir.item().contentVersion(), row.versions().metadata());
      moved.add(
          new Delivery(
              key,
              row.parent() == null ? null : renamed.apply(row.parent()),
              row.name(),
              row.receipt(),
              versions,
              row.run(),
              row.mark()));
      database.update(
          "UPDATE claims SET item = ?, document = ? WHERE item = ? AND sink = ? AND document = ?",
          key.item(),
          key.document(),
          oldItem,
          key.sink(),
          row.key().document());
    }
    receipts.remove(old.stream().map(Delivery::key).toList());
    receipts.put(moved);
    database.update("DELETE FROM items WHERE id = ?", oldItem);
    return moved;
  }
}
