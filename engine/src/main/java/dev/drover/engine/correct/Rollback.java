package dev.drover.engine.correct;

import dev.drover.api.FatalException;
import dev.drover.api.Receipt;
import dev.drover.engine.control.Stop;
import dev.drover.engine.control.UsageException;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.Evidence;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Suggestions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes what one run created, or all that the job did, as far as it is still as written. Unless
 * it is told otherwise, it leaves what no later run could deliver again.
 */
public final class Rollback implements Removal.Listener {
  /** What happens to one of the deliveries. */
  public enum Fate {
    WOULD_REMOVE,
    REMOVED,
    /** The run adopted or updated it, so it is not the run's to remove. */
    KEPT,
    /**
     * A later run or a person has changed it, it may be a last copy, or its target cannot undo it.
     */
    REFUSED
  }

  /** {@code reason} is empty unless it stays. */
  public record Line(Fate fate, String target, String reason) {}

  /** How many deliveries met each {@link Fate}. {@code runId} is null for the whole job. */
  public record Result(
      @Nullable String runId, long wouldRemove, long removed, long kept, long refused) {}

  private final boolean confirmed;
  private final Consumer<Line> lines;
  private final Map<Fate, Long> counts = new EnumMap<>(Fate.class);

  private Rollback(boolean confirmed, Consumer<Line> lines) {
    this.confirmed = confirmed;
    this.lines = lines;
  }

  /**
   * Only lists what it would remove, unless it is {@code confirmed}. The caller holds the job's
   * lock.
   *
   * @param lastCopies whether those go too, so that the source need not be asked
   */
  public static Result of(
      Engine engine,
      MigrationMap map,
      @Nullable String runId,
      boolean lastCopies,
      boolean confirmed,
      Stop stop,
      Consumer<Line> lines) {
    Ledger ledger = engine.ledger();
    Job job = engine.job(map);
    LongPredicate isChosen = runId == null ? any -> true : runs(ledger, job, runId)::contains;
    Rollback rollback = new Rollback(confirmed, lines);
    Removal removal = new Removal(engine, map, stop, confirmed, rollback);
    List<MigrationMap> maps = removal.everyMap();
    removal.recover();
    LongFunction<Stream<List<Delivery>>> created =
        sink ->
            ledger
                .receipts()
                .pagesBackwards(sink)
                .map(page -> page.stream().filter(row -> rollback.takes(row, isChosen)).toList());
    if (lastCopies) {
      removal.remove(created, ledger.items()::makePending);
    } else {
      try (Comparison comparison = new Comparison(engine, map, stop)) {
        Evidence source = ask(comparison);
        removal.remove(
            sink -> created.apply(sink).map(page -> rollback.withoutLastCopies(page, source)),
            ledger.items()::makePending);
      }
    }
    for (long sink : ledger.jobs().sinksWithRows(job).keySet()) {
      ledger
          .intents()
          .pages(sink)
          .flatMap(List::stream)
          .filter(row -> isChosen.test(row.run()))
          .forEach(
              row ->
                  rollback.tell(
                      Fate.REFUSED, row, "It is in doubt. Look in the target, then settle it."));
    }
    Result result =
        new Result(
            runId,
            rollback.count(Fate.WOULD_REMOVE),
            rollback.count(Fate.REMOVED),
            rollback.count(Fate.KEPT),
            rollback.count(Fate.REFUSED));
    if (confirmed) {
      (runId == null ? ledger.runs().of(job, 1) : ledger.runs().named(job, runId))
          .stream()
              .limit(1)
              .forEach(
                  run ->
                      ledger
                          .runs()
                          .note(
                              run.id(),
                              new Runs.Note(
                                  false,
                                  "Rolled back at %s: %d removed, %d left."
                                      .formatted(
                                          Instant.now().truncatedTo(ChronoUnit.SECONDS),
                                          result.removed(),
                                          result.kept() + result.refused()))));
      removal.finish(maps, false);
    }
    return result;
  }

  private static Evidence ask(Comparison comparison) {
    try {
      comparison.survey();
      return comparison.evidence();
    } catch (FatalException e) {
      throw new FatalException(
          "Nothing was removed, since Drover could not ask the source what it still has. %s To go on without asking, add --last-copies."
              .formatted(e.getMessage()),
          e);
    }
  }

  private List<Delivery> withoutLastCopies(List<Delivery> rows, Evidence source) {
    Set<Delivery.Key> last =
        source.lastCopies(rows.stream().map(row -> row.key().item()).toList()).stream()
            .map(Evidence.Found::key)
            .collect(Collectors.toSet());
    rows.stream()
        .filter(row -> last.contains(row.key()))
        .forEach(
            row ->
                kept(
                    row,
                    "The source may no longer have it. To remove it all the same, use withdraw --key, or rollback --last-copies."));
    return rows.stream().filter(row -> !last.contains(row.key())).toList();
  }

  private static Set<Long> runs(Ledger ledger, Job job, String runId) {
    Set<Long> runs =
        ledger.runs().named(job, runId).stream().map(RunRecord::id).collect(Collectors.toSet());
    if (runs.isEmpty()) {
      List<String> known =
          ledger.runs().of(job, 100).stream().map(run -> run.summary().runId()).distinct().toList();
      throw new UsageException(
          "%s has no run \"%s\". %s".formatted(job.map(), runId, Suggestions.hint(runId, known)));
    }
    return runs;
  }

  /** Whether it is to be removed. If the runs had a hand in it and it is not, says why. */
  private boolean takes(Delivery row, LongPredicate isChosen) {
    boolean created = row.origin().created() != 0 && isChosen.test(row.origin().created());
    boolean wroteLast = isChosen.test(row.run());
    if (created && !wroteLast) {
      tell(
          Fate.REFUSED,
          row,
          "A later run has changed it. rollback --all takes back all that the job created.");
    } else if (!created && wroteLast) {
      tell(
          Fate.KEPT,
          row,
          row.receipt().effect() == Receipt.Effect.ADOPTED
              ? "It was there before the run."
              : "The run only updated it.");
    }
    return created && wroteLast;
  }

  @Override
  public void removed(Delivery row) {
    tell(confirmed ? Fate.REMOVED : Fate.WOULD_REMOVE, row, "");
  }

  @Override
  public void kept(Delivery row, String reason) {
    tell(Fate.REFUSED, row, reason);
  }

  private synchronized void tell(Fate fate, Delivery row, String reason) {
    counts.merge(fate, 1L, Long::sum);
    lines.accept(new Line(fate, row.receipt().target(), reason));
  }

  private synchronized long count(Fate fate) {
    return counts.getOrDefault(fate, 0L);
  }
}
