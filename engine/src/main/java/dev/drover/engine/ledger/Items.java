package dev.drover.engine.ledger;

import dev.drover.api.Item;
import dev.drover.api.Secret;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The items of every job, each with the state in which its last run left it. */
public final class Items {
  /** What {@link #item} reads. */
  static final String COLUMNS =
      "id, key, label, content_version, metadata_version, size, grp, grp_limit, data";

  private static final int LONGEST_MESSAGE = 2000;
  private static final int LONGEST_FLAGS = 200_000;

  private final Database database;

  Items(Database database) {
    this.database = database;
  }

  /** Those of the items that are still pending, in the order of listing. */
  public List<PendingItem> pending(List<Long> ids) {
    List<PendingItem> entries =
        database.listIn(
            "SELECT "
                + COLUMNS
                + ", filtered_under, cause IS NOT NULL FROM items WHERE state = 'pending' AND id",
            row -> new PendingItem(row.number(1), item(row), row.textOrNull(10), row.flag(11)),
            ids);
    entries.sort(Comparator.comparingLong(PendingItem::id));
    return entries;
  }

  /** Records how items ended, under today's rules of all sinks. */
  public void settle(List<Outcome> outcomes, String rules) {
    String update =
        "UPDATE items SET state = ?, cause = ?, error = ?, warning = ?, done = ?, filtered_under = ?,"
            + " filtered_by = ?, search = coalesce(?, search),"
            // A listing's failure that a retry only confirms stays one, for closeListing to forget.
            + " attempts = CASE WHEN attempts = 0 AND listed_run <> run AND cause = ? THEN 0"
            + " ELSE attempts + 1 END WHERE id";
    // Most of a batch's items end alike, and take one statement together.
    Map<List<@Nullable Object>, List<Long>> alike = new LinkedHashMap<>();
    outcomes.forEach(
        outcome ->
            alike
                .computeIfAbsent(settled(outcome, rules), any -> new ArrayList<>())
                .add(outcome.item()));
    List<List<@Nullable Object>> single = new ArrayList<>();
    alike.forEach(
        (values, ids) -> {
          if (ids.size() > 1) {
            database.updateIn(update, ids, values.toArray());
          } else {
            single.add(Stream.concat(values.stream(), ids.stream()).toList());
          }
        });
    database.updateEach(update + " = ?", single, values -> values);
  }

  private static List<@Nullable Object> settled(Outcome outcome, String rules) {
    return Database.values(
        outcome.state(),
        outcome.cause(),
        storable(outcome.error()),
        storable(outcome.warning(), LONGEST_FLAGS),
        outcome.done() == null ? null : outcome.done().toString(),
        outcome.state() == ItemState.FILTERED ? rules : null,
        outcome.filteredBy(),
        outcome.search() == null ? null : SearchText.of(outcome.search()),
        outcome.cause());
  }

  /**
   * Changes what the items' stamps say of one sink: to these rules, or with null to nothing at all.
   */
  public void restamp(List<Long> ids, long sink, @Nullable String rules) {
    database.updateEach(
        "UPDATE items SET done = ? WHERE id = ?",
        database
            .listIn(
                "SELECT id, done FROM items WHERE done IS NOT NULL AND id",
                row -> Map.entry(row.number(1), RuleStamp.parse(row.text(2))),
                ids)
            .stream()
            .filter(item -> item.getValue().sinks().contains(sink))
            .toList(),
        item ->
            Database.values(
                (rules == null ? item.getValue().without(sink) : item.getValue().with(sink, rules))
                    .toString(),
                item.getKey()));
  }

  /** The item that a document belongs to. */
  public Optional<Long> ofDocument(Job job, String document) {
    return database
        .listByKeys(
            "SELECT id, key FROM items i WHERE",
            row -> Map.entry(row.number(1), row.text(2)),
            job.id(),
            itemKeys(document))
        .stream()
        .max(Comparator.comparing(item -> item.getValue().length()))
        .map(Map.Entry::getKey);
  }

  /** Makes later runs read the items again, though their versions are unchanged. */
  public void reopen(Collection<Long> ids) {
    database.updateEach(
        "UPDATE items SET done = NULL, filtered_under = NULL WHERE id = ?", ids, Database::values);
  }

  /** Whether the job has a receipt for a document. */
  public boolean delivered(Job job, String document) {
    return !database
        .listByKeys(
            "SELECT 1 FROM items i JOIN receipts r ON r.item = i.id WHERE r.document = ? AND",
            row -> true,
            job.id(),
            itemKeys(document),
            document)
        .isEmpty();
  }

  /** See {@link RunContext.Outcomes#holds}. */
  public boolean holds(Job job, RuleStamp today, Set<Long> sinks, String document, String sha256) {
    record Copy(
        long sink, boolean good, long listedIn, boolean failed, RuleStamp done, boolean lost) {}
    List<Copy> copies =
        database.listByKeys(
            "SELECT DISTINCT r.sink, CASE WHEN (r.verdict IS NULL OR r.verdict = 'unreadable') AND (r.sha256 = ? OR r.content_version = i.content_version) THEN 1 ELSE 0 END,"
                + " i.listed_run, i.state, coalesce(i.done, ''), coalesce(r.left_out, '') FROM items i JOIN receipts r ON r.item = i.id WHERE r.sink IN "
                + Ids.bracketed(sinks)
                + " AND r.document >= ? AND r.document < ? AND (r.document = ? OR r.document > ?) AND",
            row ->
                new Copy(
                    row.number(1),
                    row.number(2) == 1,
                    row.number(3),
                    row.text(4).equals("failed"),
                    RuleStamp.parse(row.text(5)),
                    row.text(6).equals("lost") || row.text(6).equals("unsure")),
            job.id(),
            itemKeys(document),
            sha256,
            document,
            document + "$",
            document,
            document + "#");
    Set<Long> lacking = new HashSet<>(sinks);
    copies.stream().filter(Copy::good).forEach(copy -> lacking.remove(copy.sink()));
    if (lacking.size() == sinks.size()
        || copies.stream().anyMatch(copy -> lacking.contains(copy.sink()))) {
      return false;
    }
    if (!lacking.isEmpty() && copies.stream().filter(Copy::good).allMatch(Copy::lost)) {
      // Its item goes on without it, so nothing tells that it was ever offered to the others.
      return false;
    }
    // Either today's rules have kept it from the other sinks, or a run has yet to offer it to them.
    Copy any = copies.get(0);
    return lacking.stream().allMatch(sink -> any.done().of(sink).equals(today.of(sink)))
        || (!any.failed() && any.listedIn() >= Runs.lastWholeListing(database, job));
  }

  /** Reopens a document's item. If the run has been through it, it is pending again. */
  public void readAgain(Job job, long run, String document) {
    ofDocument(job, document)
        .ifPresent(
            item ->
                database.quickly(
                    () ->
                        database.update(
                            "UPDATE items SET done = NULL, filtered_under = NULL, state = CASE WHEN run = ? AND cause IS NULL THEN 'pending' ELSE state END WHERE id = ?",
                            run,
                            item)));
  }

  /** Receipts are indexed by item, and a document's key is its item's, or that and a part. */
  private static List<String> itemKeys(String document) {
    List<String> itemKeys = new ArrayList<>(List.of(document));
    for (int end = 1; end < document.length(); end++) {
      if (!Character.isLetterOrDigit(document.codePointAt(end))
          && !Character.isLowSurrogate(document.charAt(end))) {
        itemKeys.add(document.substring(0, end));
      }
    }
    return itemKeys;
  }

  /** Makes a run read again the items with a copy that verification found missing. */
  public void reopenMissing(Set<Long> sinks) {
    database.quickly(
        () ->
            database.update(
                "UPDATE items SET done = NULL, filtered_under = NULL WHERE " + missingFrom(sinks)));
  }

  /** Those of them that a run has been through and could not deliver again, as one cause. */
  public Optional<Cause> stillMissing(Set<Long> sinks) {
    return database.first(
        "SELECT count(*), min(key) FROM items WHERE state IN ('delivered', 'unchanged', 'vanished') AND "
            + missingFrom(sinks)
            + " HAVING count(*) > 0",
        row -> new Cause("missing", row.number(1), row.text(2), ""));
  }

  private static String missingFrom(Set<Long> sinks) {
    return "id IN (SELECT item FROM receipts r WHERE verdict IS NOT NULL AND verdict = 'missing' AND left_out IS NULL AND sink IN "
        + Ids.bracketed(sinks)
        + " AND NOT EXISTS (SELECT 1 FROM acceptances a WHERE a.item = r.item AND a.kind = 'missing' AND a.sink = r.sink AND a.document = r.document))";
  }

  /** Makes the items wait for the next run, as after a rollback. */
  public void makePending(Collection<Long> ids) {
    database.updateEach(
        "UPDATE items SET state = 'pending', done = NULL, filtered_under = NULL WHERE id = ?",
        ids,
        Database::values);
  }

  /** Counts afresh the states of the items that a run took. */
  public Map<ItemState, Long> count(Job job, long run) {
    Map<ItemState, Long> counts = new EnumMap<>(ItemState.class);
    database
        .list(
            "SELECT state, count(*) FROM items WHERE job = ? AND run = ? GROUP BY state",
            row -> Map.entry(Database.constant(ItemState.class, row.text(1)), row.number(2)),
            job.id(),
            run)
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    return counts;
  }

  /**
   * Follows a complete listing. It forgets the listing failures that have gone away, such as a
   * folder that can now be read.
   *
   * @return the number of earlier deliveries that the listing does not hold
   */
  public long closeListing(Job job, long run) {
    String unlisted = " WHERE job = ? AND listed_run <> ? AND ";
    String delivered = "EXISTS (SELECT 1 FROM receipts r WHERE r.item = items.id)";
    return database.quickly(
        () -> {
          database.update(
              "DELETE FROM items"
                  + unlisted
                  + "state = 'failed' AND attempts = 0 AND NOT "
                  + delivered,
              job.id(),
              run);
          return database.number(
              "SELECT count(*) FROM items" + unlisted + delivered, job.id(), run);
        });
  }

  /** Whether the last listing was complete, and each of its items got through or was accepted. */
  public boolean allSettled(Job job) {
    return database
        .first(
            "SELECT listed_all = 1 AND NOT EXISTS (SELECT 1 FROM items i WHERE i.job = r.job"
                + " AND i.listed_run = r.id AND i.state IN ('pending', 'failed', 'inDoubt') AND "
                + Acceptances.OF_FAILURE
                + " IS NULL)"
                + " FROM runs r WHERE job = ? AND "
                + Runs.LISTS
                + " ORDER BY id DESC LIMIT 1",
            row -> row.flag(1),
            job.id())
        .orElse(false);
  }

  /** The failed and in-doubt items of a run by cause, the commonest first. */
  public List<Cause> causes(Job job, long run) {
    return database.list(
        "SELECT c.cause, c.n, i.label, i.error FROM (SELECT cause, count(*) AS n, min(id) AS id"
            + " FROM items WHERE job = ? AND cause IS NOT NULL AND run = ? AND state <> 'pending'"
            + " GROUP BY cause) c JOIN items i ON i.id = c.id ORDER BY c.n DESC, c.cause",
        row -> new Cause(row.text(1), row.number(2), row.text(3), row.text(4)),
        job.id(),
        run);
  }

  /** Failures of one kind, with the first as an example. */
  public record Cause(String cause, long count, String item, String error) {}

  public static @Nullable String storable(@Nullable String message) {
    return storable(message, LONGEST_MESSAGE);
  }

  private static @Nullable String storable(@Nullable String message, int longest) {
    if (message == null) {
      return null;
    }
    String safe = Secret.redact(message);
    return safe.length() <= longest ? safe : safe.substring(0, longest) + "…";
  }

  static Item item(LedgerRow row) throws SQLException {
    return new Item(
        row.text(2),
        row.text(3),
        row.text(4),
        row.text(5),
        row.number(6),
        new Item.Group(row.text(7), row.integer(8)),
        row.text(9));
  }

  /** How many of the items that a run has worked on carry a warning. */
  public long flagged(Job job, long run) {
    return database.number(
        "SELECT count(*) FROM items WHERE job = ? AND run = ? AND warning IS NOT NULL AND state IN ('delivered', 'filtered')",
        job.id(),
        run);
  }
}
