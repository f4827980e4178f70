package dev.drover.tables;

import dev.drover.api.ItemException;
import dev.drover.api.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads both sides and compares them: a key range at a time where the range means the same in both
 * and the target can seek to it, and otherwise a table at a time.
 */
record Comparison(Crossing crossing) {
  private static final int EXAMPLES = 5;

  /** Finding which rows differ keeps a few buckets' keys on the heap. */
  private static final long MOST_ROWS_IN_BUCKET = 10_000;

  /**
   * Rows that should be the same on both sides.
   *
   * @param chunks the source's
   * @param rest what follows {@code FROM} in the target's query
   * @param baseline the {@link Checksum#totals} of the target's other rows
   */
  record Scope(
      Pairing pairing, String label, List<Chunk> chunks, String rest, @Nullable String baseline) {}

  /** What the {@code diff} task compares of a table that is loaded. */
  List<Scope> scopes(Load load, Plan plan) {
    List<Scope> ranges =
        plan.parts().stream().flatMap(part -> ranged(load, part).stream()).toList();
    return ranges.size() == plan.chunks().size()
        ? ranges
        : List.of(whole(load, plan.table(), List.of(Chunk.ALL)));
  }

  /** Whether the target holds exactly what these chunks hold in the source now. */
  boolean confirms(Load load, Plan plan, Set<Integer> arrived) {
    try {
      return difference(whole(load, plan.table(), chunks(plan, arrived))).isEmpty();
    } catch (ItemException e) {
      return false;
    }
  }

  /** Whether loading a chunk again, or else the whole table, would remove rows that must stay. */
  boolean holdsOtherRows(Load load, String table, Plan.@Nullable Part part) {
    if (crossing.options().loadMode() == TableSink.LoadMode.TRUNCATE) {
      return false;
    }
    Scope scope =
        part == null ? whole(load, table, List.of(Chunk.ALL)) : ranged(load, part).orElseThrow();
    RowHash hash =
        new RowHash(
            scope.pairing(),
            new RowNames(scope.pairing().source(), scope.pairing().from()).keyPositions());
    Checksum source = new Checksum();
    Checksum target = new Checksum();
    readSource(scope, row -> source.add(hash.of(row)));
    readTarget(scope.pairing(), scope.rest(), row -> target.add(hash.of(row)));
    return target.exceeds(source);
  }

  String baseline(Pairing pairing) {
    Checksum checksum = new Checksum();
    RowHash hash = new RowHash(pairing, List.of());
    readTarget(pairing, pairing.target().from(), row -> checksum.add(hash.of(row)));
    return checksum.totals();
  }

  /** The verdict on one receipt. It also notes what a repair would have to load again. */
  Verdict verify(Plan.Part part) {
    Loads loads = crossing.loads();
    Load load = loads.of(part).orElse(null);
    if (load == null) {
      return Verdict.missing("its table is being loaded again; run the map to the end");
    }
    Optional<Table> holder =
        crossing
            .known()
            .verifiedTables
            .computeIfAbsent(crossing.context().runId() + load.id(), any -> crossing.holder(load));
    if (holder.isEmpty() || (load.rows() > 0 && crossing.isEmpty(holder.get()))) {
      note(load, any -> Loads.Damage.WHOLE);
      return Verdict.missing(
          "the table " + load.target() + (holder.isEmpty() ? " is gone" : " is empty"));
    }
    if (!load.done()
        && !(crossing.markers().exist() && crossing.markers().holds(load.id(), part.number()))) {
      note(load, damage -> damage == Loads.Damage.WHOLE ? damage : Loads.Damage.RANGES);
      return Verdict.missing("the target has no marker of it");
    }
    Optional<Scope> range = ranged(load, part);
    if (range.isPresent()) {
      note(load, Comparison::notWhole);
      Optional<String> difference = difference(range.get());
      difference.ifPresent(any -> note(load, damage -> Loads.Damage.RANGES));
      return difference.map(Verdict::different).orElse(Verdict.same());
    }
    return once(load, () -> verifyWhole(load));
  }

  private Verdict verifyWhole(Load load) {
    note(load, Comparison::notWhole);
    Plan plan = crossing.loads().plan(load);
    List<Chunk> chunks =
        load.done()
            ? List.of(Chunk.ALL)
            : chunks(plan, crossing.markers().arrived(load.id()).keySet());
    Optional<String> difference = difference(whole(load, plan.table(), chunks));
    difference.ifPresent(any -> note(load, damage -> Loads.Damage.WHOLE));
    return difference.map(Verdict::different).orElse(Verdict.same());
  }

  /** A whole table is emptied for a repair only while every one of its receipts is marked. */
  private static Loads.Damage notWhole(Loads.Damage damage) {
    return damage == Loads.Damage.WHOLE ? Loads.Damage.RANGES : damage;
  }

  private void note(Load load, UnaryOperator<Loads.Damage> change) {
    synchronized (crossing.known().verdicts) {
      crossing.loads().setDamage(load, change.apply(crossing.loads().damage(load)));
    }
  }

  /** All of a table's receipts share one comparison. */
  private Verdict once(Load load, Supplier<Verdict> comparison) {
    AtomicReference<@Nullable Verdict> shared =
        crossing
            .known()
            .verdicts
            .computeIfAbsent(
                crossing.context().runId() + load.id(), key -> new AtomicReference<>());
    synchronized (shared) {
      Verdict verdict = shared.get();
      verdict = verdict != null ? verdict : comparison.get();
      shared.set(verdict);
      return verdict;
    }
  }

  private static List<Chunk> chunks(Plan plan, Set<Integer> numbers) {
    return plan.parts().stream()
        .filter(part -> numbers.contains(part.number()))
        .map(Plan.Part::chunk)
        .toList();
  }

  private Scope whole(Load load, String table, List<Chunk> chunks) {
    Pairing pairing = crossing.pairing(table);
    if (load.staged()) {
      return new Scope(
          pairing,
          table,
          chunks,
          crossing.sql().qualified(crossing.workSchema(), load.workTable()),
          null);
    }
    if (!load.owned() && load.baseline() == null) {
      throw new ItemException(
          "no-baseline",
          "%s cannot be compared: it held other rows before a load that had no diff task."
              .formatted(load.target()));
    }
    return new Scope(pairing, table, chunks, pairing.target().from(), load.baseline());
  }

  private Optional<Scope> ranged(Load load, Plan.Part part) {
    Pairing pairing = crossing.pairing(part.table());
    return targetRange(load, part)
        .map(
            where ->
                new Scope(
                    pairing,
                    part.label(),
                    List.of(part.chunk()),
                    pairing.target().from() + (where.isEmpty() ? "" : " WHERE " + where),
                    null));
  }

  /** The condition under which the target has the chunk's rows and no others, if there is one. */
  Optional<String> targetRange(Load load, Plan.Part part) {
    if (part.chunk().equals(Chunk.NOTHING)) {
      Plan.Part first = crossing.loads().plan(load).parts().get(0);
      return targetRange(load, first).map(any -> Chunk.NOTHING.where());
    }
    KeyRange range = part.chunk().range();
    if (range == null || !load.owned() || load.staged()) {
      return Optional.empty();
    }
    Pairing pairing = crossing.pairing(part.table());
    return pairing
        .counterparts(range.columns())
        .filter(key -> pairing.target().hasIndexOn(key.get(0).name()))
        .filter(
            key ->
                IntStream.range(0, key.size())
                    .allMatch(
                        i ->
                            sortsAlike(
                                pairing.source().column(range.columns().get(i)).orElseThrow(),
                                key.get(i))))
        .map(key -> range.where(crossing.sql(), key));
  }

  /** Text never does for sure: each database has its own collations. */
  private boolean sortsAlike(Column from, Column to) {
    Engine origin = crossing.origin().dialect().engine();
    boolean sameType =
        origin == crossing.sql().engine()
            && origin != Engine.SQLITE
            && from.type().equals(to.type());
    boolean bothWhole = from.kind().isWhole() && to.kind().isWhole();
    return !to.nullable()
        && (bothWhole
            || (sameType
                && (from.kind() == Kind.DECIMAL
                    || from.kind() == Kind.UUID
                    || from.kind().hasDate())));
  }

  /** Says how the two sides differ, if they do. */
  Optional<String> difference(Scope scope) {
    RowNames names = new RowNames(scope.pairing().source(), scope.pairing().from());
    RowHash hash = new RowHash(scope.pairing(), names.keyPositions());
    Checksum source = new Checksum();
    Checksum target = new Checksum();
    readSource(scope, row -> source.add(hash.of(row)));
    long own = source.rows();
    Optional.ofNullable(scope.baseline()).ifPresent(source::add);
    readTarget(scope.pairing(), scope.rest(), row -> target.add(hash.of(row)));
    if (source.totals().equals(target.totals())) {
      return Optional.empty();
    }
    long arrived = target.rows() - (source.rows() - own);
    String counts =
        own == arrived
            ? "both sides have %d rows, but not the same values".formatted(own)
            : "the source has %d rows and the target %d".formatted(own, arrived);
    boolean findable =
        scope.baseline() == null
            && !names.keyPositions().isEmpty()
            && Math.max(own, arrived) / Checksum.BUCKETS <= MOST_ROWS_IN_BUCKET;
    String examples =
        findable
            ? examples(
                scope,
                names,
                hash,
                source.bucketsUnlike(target).limit(EXAMPLES).boxed().collect(Collectors.toSet()))
            : "";
    return Optional.of("%s differs: %s%s".formatted(scope.label(), counts, examples));
  }

  /** Reads both sides again, and keeps only the rows of a few buckets. */
  private String examples(Scope scope, RowNames names, RowHash hash, Set<Integer> buckets) {
    record Seen(String name, long hash) {}
    Map<String, Seen> unmatched = new LinkedHashMap<>();
    List<String> found = new ArrayList<>();
    readSource(
        scope,
        row -> {
          if (buckets.contains(hash.of(row).bucket())) {
            unmatched.put(hash.key(row), new Seen(names.key(row), hash.high()));
          }
        });
    readTarget(
        scope.pairing(),
        scope.rest(),
        row -> {
          if (buckets.contains(hash.of(row).bucket())) {
            Seen seen = unmatched.remove(hash.key(row));
            if ((seen == null || seen.hash() != hash.high()) && found.size() < EXAMPLES) {
              found.add(
                  seen == null
                      ? names.key(row) + " is extra in the target"
                      : seen.name() + " has other values");
            }
          }
        });
    unmatched.values().stream()
        .limit(EXAMPLES)
        .forEach(seen -> found.add(seen.name() + " is missing from the target"));
    return found.isEmpty()
        ? ""
        : found.stream().limit(EXAMPLES).collect(Collectors.joining("; ", " (", ")"));
  }

  /** With the map's rules applied, since that is what the target should hold. */
  private void readSource(Scope scope, Consumer<Row> each) {
    Pairing pairing = scope.pairing();
    for (Chunk chunk : scope.chunks()) {
      FittedRows fitted = new FittedRows(crossing, pairing);
      crossing
          .origin()
          .read(pairing.source(), chunk, pairing.from(), rows -> fitted.of(rows).drain(each));
    }
  }

  private void readTarget(Pairing pairing, String rest, Consumer<Row> each) {
    JdbcSession target = crossing.target();
    target.reading(
        null,
        () ->
            target
                .dialect()
                .read(target, pairing.to(), rest)
                .drain(each.andThen(row -> crossing.context().checkStop())));
  }
}
