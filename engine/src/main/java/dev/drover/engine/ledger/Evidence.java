package dev.drover.engine.ledger;

import dev.drover.store.Receipts;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the ledger holds about one job, held against today's rules. It judges nothing. */
public final class Evidence {
  private static final int PAGE = 5000;

  /**
   * One thing that was found.
   *
   * @param key of a delivery. Its document is empty for a whole item, and its item 0 for the whole
   *     job
   * @param acceptance null unless a person has accepted it as it stands
   */
  public record Found(
      FindingType type,
      Delivery.Key key,
      String label,
      String target,
      String detail,
      @Nullable Decision acceptance) {}

  /** How many findings of a type there are. */
  public record Count(long total, long accepted) {
    public long open() {
      return total - accepted;
    }
  }

  private final Database database;
  private final Supplier<JobHistory> read;
  private final Function<JobHistory, FindingQueries> make;
  private @Nullable JobHistory known;
  private final Acceptances acceptances;

  Evidence(Database database, Job job, TodaysRules today) {
    this.database = database;
    read = () -> JobHistory.read(database, job, today);
    make = history -> new FindingQueries(job, today, history);
    acceptances = new Acceptances(database, job);
  }

  /** As it was when it was first needed. */
  public synchronized JobHistory history() {
    if (known == null) {
      known = read.get();
    }
    return known;
  }

  private FindingQueries queries() {
    return make.apply(history());
  }

  public Count count(FindingType type) {
    return database
        .first(
            "SELECT sum(amount), sum(CASE WHEN "
                + acceptances.covers(type)
                + " THEN amount ELSE 0 END) FROM ("
                + queries().of(type)
                + ") f",
            row -> new Count(row.number(1), row.number(2)))
        .orElseThrow();
  }

  /** The first few findings of a type that nobody has accepted. */
  public List<Found> examples(FindingType type, int most) {
    return page(type, queries().of(type), "NOT " + acceptances.covers(type) + " LIMIT " + most);
  }

  /** All the findings of a type, read a page at a time. */
  public Stream<Found> list(FindingType type) {
    return pages(type, queries().of(type)).flatMap(List::stream);
  }

  /** The deliveries of what the source has confirmed gone. */
  public Stream<Found> goneDeliveries() {
    return pages(FindingType.GONE, queries().goneDeliveries()).flatMap(List::stream);
  }

  /** Those of a few items' deliveries that the source may not be able to give again. */
  public List<Found> lastCopies(List<Long> items) {
    return page(FindingType.GONE, queries().lastCopies(items), "1 = 1");
  }

  /**
   * Pages are spans of item ids, so that no query has to sort or to pass over what earlier ones
   * gave.
   */
  private Stream<List<Found>> pages(FindingType type, String query) {
    long[] ends =
        database
            .first(
                "SELECT min(item), max(item), count(*) FROM (" + query + ") f",
                row -> new long[] {row.number(1), row.number(2), row.number(3)})
            .orElseThrow();
    long span = ends[2] <= PAGE ? ends[1] + 1 : PAGE;
    return LongStream.iterate(ends[0], from -> ends[2] > 0 && from <= ends[1], from -> from + span)
        .mapToObj(
            from ->
                page(type, query, "f.item >= ? AND f.item < ? ORDER BY f.item", from, from + span));
  }

  private List<Found> page(FindingType type, String query, String condition, Object... values) {
    return database.list(
        "SELECT f.item, f.sink, f.document, f.label, f.target, f.detail, d.reason, d.person, d.decided FROM ("
            + query
            + ") f LEFT JOIN acceptances d ON d.id = "
            + acceptances.idFor(type)
            + " WHERE "
            + condition,
        row ->
            new Found(
                type,
                new Delivery.Key(row.number(1), row.number(2), row.text(3)),
                row.text(4),
                row.text(5),
                type == FindingType.REWRITTEN ? Receipts.rewrites(row.text(6)) : row.text(6),
                row.textOrNull(7) == null ? null : Decision.read(row, 7)),
        values);
  }

  /**
   * Accepts what stands under a type now, perhaps only for one key or one cause, and gives how much
   * that was.
   */
  public long accept(
      FindingType type, @Nullable String key, @Nullable String cause, Decision decision) {
    return acceptances.add(type, queries().of(type), key, cause, decision);
  }

  /** Forgets the acceptances of findings that no longer stand, so that they cover no later one. */
  public void dropLapsedAcceptances() {
    for (String kind : acceptances.kinds()) {
      acceptances.keepOnly(
          kind,
          Arrays.stream(FindingType.values())
              .filter(type -> type.kind().equals(kind))
              .map(queries()::of)
              .toList());
    }
  }
}
