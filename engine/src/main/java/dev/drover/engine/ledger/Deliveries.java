package dev.drover.engine.ledger;

import dev.drover.api.Digest;
import dev.drover.api.Receipt;
import dev.drover.support.Json;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of receipts, or that of intents, which has the same shape. */
public final class Deliveries {
  static final String COLUMNS =
      "item, sink, document, parent, name, target, sha256, size, row_count, effect, parts, detail,"
          + " content_version, metadata_version, run, verdict, source_version, content_rules, rules, created, touched, left_out, original";

  private static final int PAGE = 500;

  private final Database database;
  private final String table;
  private final String select;
  private final String byKey;

  Deliveries(Database database, String table) {
    this.database = database;
    this.table = table;
    byKey = " WHERE " + database.dialect().byDeliveryKey();
    select = "SELECT " + COLUMNS + " FROM " + table;
  }

  public List<Delivery> ofItems(List<Long> items) {
    return database.listIn(select + " WHERE item", Deliveries::read, items);
  }

  public Optional<Delivery> get(Delivery.Key key) {
    return database.first(select + byKey, Deliveries::read, key.item(), key.sink(), key.document());
  }

  /** A sink's rows in the order of listing, a page at a time. The rows may be changed meanwhile. */
  public Stream<List<Delivery>> pages(long sink) {
    return pages(new Delivery.Key(0, sink, ""), ">", "");
  }

  /** As {@link #pages}, from the last row to the first. */
  public Stream<List<Delivery>> pagesBackwards(long sink) {
    return pages(new Delivery.Key(Long.MAX_VALUE, sink, ""), "<", " DESC");
  }

  private Stream<List<Delivery>> pages(Delivery.Key start, String beyond, String direction) {
    String sql =
        "%s WHERE sink = ? AND (item, document) %s (?, ?) ORDER BY item%s, document%s LIMIT %d"
            .formatted(select, beyond, direction, direction, PAGE);
    Function<Delivery.Key, List<Delivery>> after =
        key -> database.list(sql, Deliveries::read, key.sink(), key.item(), key.document());
    return Database.pages(after.apply(start), last -> after.apply(last.key()));
  }

  /** Gives every target and part that a sink's rows name. */
  public void forEachTarget(long sink, Consumer<String> each) {
    record Named(long item, String document, String target, @Nullable String parts) {}
    String sql =
        "SELECT item, document, target, parts FROM "
            + table
            + " WHERE sink = ? AND (item, document) > (?, ?) ORDER BY item, document LIMIT 5000";
    Named last = new Named(0, "", "", null);
    while (true) {
      List<Named> page =
          database.list(
              sql,
              row -> new Named(row.number(1), row.text(2), row.text(3), row.textOrNull(4)),
              sink,
              last.item(),
              last.document());
      if (page.isEmpty()) {
        return;
      }
      for (Named row : page) {
        each.accept(row.target());
        parts(row.parts()).forEach(part -> each.accept(part.target()));
      }
      last = page.get(page.size() - 1);
    }
  }

  /** What one sink's rows come to. */
  public record Totals(long count, long bytes) {}

  public Totals totals(long sink) {
    return database
        .first(
            "SELECT count(*), sum(size) FROM " + table + " WHERE sink = ?",
            row -> new Totals(row.number(1), row.number(2)),
            sink)
        .orElseThrow();
  }

  /** By the groups of their items, which are tables, the rows of a sink's receipts. */
  public Map<String, Long> rowsByTable(long sink) {
    return rowsByTable(sink, "touched", 0);
  }

  /**
   * The same of the rows that a run wrote. It touches a receipt and leaves it as it was both when a
   * sync finds nothing to do and when it restores lost rows, and only its total tells which.
   */
  public Map<String, Long> rowsByTable(long sink, RunRecord run) {
    Map<String, Long> changed = rowsByTable(sink, "run", run.id());
    return changed.values().stream().mapToLong(Long::longValue).sum() >= run.summary().rows()
        ? changed
        : rowsByTable(sink, "touched", run.id());
  }

  private Map<String, Long> rowsByTable(long sink, String since, long run) {
    Map<String, Long> rows = new TreeMap<>();
    database
        .list(
            "SELECT i.grp, sum(r.row_count) FROM "
                + table
                + " r CROSS JOIN items i WHERE r.sink = ? AND i.id = r.item AND r."
                + since
                + " >= ? GROUP BY i.grp",
            row -> Map.entry(row.text(1), row.number(2)),
            sink,
            run)
        .forEach(each -> rows.put(each.getKey(), each.getValue()));
    return rows;
  }

  public long count(Set<Long> sinks) {
    return database.number(
        "SELECT count(*) FROM " + table + " WHERE sink IN " + Ids.bracketed(sinks));
  }

  /** A few of a sink's rows, spread evenly from its first item to its last. */
  public List<Delivery> sample(long sink, int count) {
    long first = database.number("SELECT min(item) FROM " + table + " WHERE sink = ?", sink);
    long last = database.number("SELECT max(item) FROM " + table + " WHERE sink = ?", sink);
    return IntStream.range(0, last == 0 ? 0 : count)
        .mapToObj(
            index ->
                database.first(
                    select + " WHERE sink = ? AND item >= ? ORDER BY item LIMIT 1",
                    Deliveries::read,
                    sink,
                    first + (last - first) * index / (count - 1)))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }

  /** Adds the rows, or replaces those of the same keys. */
  public void put(Collection<Delivery> deliveries) {
    database.insertAll(
        "INSERT INTO " + table + " (" + COLUMNS + ")", replacing(), deliveries, Deliveries::values);
  }

  /**
   * Adds receipts, and removes their intents.
   *
   * @param intended the intents that their batch stored
   */
  public void confirm(List<Delivery> receipts, List<Delivery> intended) {
    List<Long> items = intended.stream().map(intent -> intent.key().item()).distinct().toList();
    // Mostly all went as intended, and the items have no other intents. Then the rows only move.
    if (receipts.equals(intended)
        && database
                .listIn("SELECT count(*) FROM intents WHERE item", row -> row.number(1), items)
                .stream()
                .mapToLong(Long::longValue)
                .sum()
            == intended.size()) {
      database.updateAmong(
          "INSERT INTO "
              + table
              + " ("
              + COLUMNS
              + ") SELECT "
              + COLUMNS
              + " FROM intents WHERE item"
              + database.dialect().inList()
              + " "
              + replacing(),
          items);
      database.updateIn("DELETE FROM intents WHERE item", items);
    } else {
      put(receipts);
      new Deliveries(database, "intents").remove(receipts.stream().map(Delivery::key).toList());
    }
  }

  private String replacing() {
    return "ON CONFLICT (item, sink, "
        + database.dialect().documentKey("document")
        + ") DO UPDATE SET parent = excluded.parent,"
        + " name = excluded.name, target = excluded.target, sha256 = excluded.sha256,"
        + " size = excluded.size, row_count = excluded.row_count, effect = excluded.effect,"
        + " parts = excluded.parts, detail = excluded.detail,"
        + " content_version = excluded.content_version,"
        + " metadata_version = excluded.metadata_version, run = excluded.run,"
        + " verdict = excluded.verdict, source_version = excluded.source_version, content_rules = excluded.content_rules,"
        + " rules = excluded.rules, created = excluded.created, touched = excluded.touched, left_out = excluded.left_out, original = excluded.original,"
        + " refusal = NULL, finding = CASE WHEN excluded.verdict = "
        + table
        + ".verdict THEN "
        + table
        + ".finding END";
  }

  public void remove(Collection<Delivery.Key> keys) {
    database.updateEach(
        "DELETE FROM " + table + byKey,
        keys,
        key -> Database.values(key.item(), key.sink(), key.document()));
  }

  /** Makes the rows out of date, so that their documents are written again. */
  public void expire(Collection<Delivery.Key> keys) {
    database.updateEach(
        "UPDATE " + table + " SET content_version = NULL, metadata_version = NULL" + byKey,
        keys,
        key -> Database.values(key.item(), key.sink(), key.document()));
  }

  /**
   * Notes what verification found. A new finding may also lift what kept it from being withdrawn.
   */
  public void mark(Delivery.Key key, Delivery.@Nullable Mark mark, @Nullable String finding) {
    set(
        "refusal = CASE WHEN verdict = ? THEN refusal END, verdict = ?, finding = ?",
        key,
        mark,
        mark,
        Items.storable(finding));
  }

  public void markLeftOut(Delivery.Key key, Delivery.@Nullable LeftOut why) {
    set("left_out = ?", key, why);
  }

  /** Notes why it could not be removed, so that sign-off does not propose that again. */
  public void markRefused(Delivery.Key key, String reason) {
    set("refusal = ?", key, Items.storable(reason));
  }

  /** Notes that it has been found to be what these rules give. */
  public void stamp(Delivery.Key key, String rules) {
    set("rules = ?", key, rules);
  }

  private void set(String columns, Delivery.Key key, @Nullable Object... values) {
    List<@Nullable Object> all = new ArrayList<>(Arrays.asList(values));
    all.addAll(List.of(key.item(), key.sink(), key.document()));
    database.update("UPDATE " + table + " SET " + columns + byKey, all.toArray());
  }

  private static List<@Nullable Object> values(Delivery delivery) {
    Receipt receipt = delivery.receipt();
    Delivery.Versions versions = delivery.versions();
    Delivery.Origin origin = delivery.origin();
    return Database.values(
        delivery.key().item(),
        delivery.key().sink(),
        delivery.key().document(),
        delivery.parent(),
        delivery.name(),
        receipt.target(),
        receipt.sha256(),
        receipt.size(),
        receipt.rows(),
        receipt.effect(),
        parts(receipt.parts()),
        receipt.detail(),
        versions == null ? null : versions.content(),
        versions == null ? null : versions.metadata(),
        delivery.run(),
        delivery.mark(),
        origin.sourceVersion(),
        origin.contentRules(),
        origin.rules(),
        origin.created(),
        origin.touched(),
        delivery.leftOut(),
        origin.original());
  }

  /** Reads the {@link #COLUMNS}, which must come first. */
  static Delivery read(LedgerRow row) throws SQLException {
    String contentVersion = row.textOrNull(13);
    String verdict = row.textOrNull(16);
    String leftOut = row.textOrNull(22);
    return new Delivery(
        new Delivery.Key(row.number(1), row.number(2), row.text(3)),
        row.textOrNull(4),
        row.text(5),
        new Receipt(
            row.text(6),
            row.textOrNull(7),
            row.number(8),
            row.number(9),
            Database.constant(Receipt.Effect.class, row.text(10)),
            parts(row.textOrNull(11)),
            row.text(12)),
        contentVersion == null ? null : new Delivery.Versions(contentVersion, row.text(14)),
        row.number(15),
        verdict == null ? null : Database.constant(Delivery.Mark.class, verdict),
        new Delivery.Origin(
            row.text(17),
            row.text(18),
            row.text(19),
            row.number(20),
            row.number(21),
            row.textOrNull(23)),
        leftOut == null ? null : Database.constant(Delivery.LeftOut.class, leftOut));
  }

  private static @Nullable String parts(List<Receipt.Part> parts) {
    return parts.isEmpty()
        ? null
        : Json.write(
            parts.stream()
                .map(p -> List.of(p.target(), p.digest().sha256(), p.digest().size(), p.adopted()))
                .toList());
  }

  private static List<Receipt.Part> parts(@Nullable String json) {
    List<Receipt.Part> parts = new ArrayList<>();
    for (Object each : json == null ? List.of() : Json.array(json)) {
      List<?> part = (List<?>) each;
      Digest digest = new Digest((String) part.get(1), ((Number) part.get(2)).longValue());
      parts.add(new Receipt.Part((String) part.get(0), digest, (Boolean) part.get(3)));
    }
    return parts;
  }

  /** A worker of a pool that fell silent, and may yet wake and write. */
  public record LostWriter(long id, String name) {}

  /** The lost worker that may still carry out an intent. */
  public Optional<LostWriter> lostWriter(Delivery.Key intent) {
    return database.first(
        "SELECT id, name FROM workers WHERE id = (SELECT writer FROM intents WHERE "
            + database.dialect().byDeliveryKey()
            + ")",
        row -> new LostWriter(row.number(1), row.text(2)),
        intent.item(),
        intent.sink(),
        intent.document());
  }
}
