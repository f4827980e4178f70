package dev.drover.engine.correct;

import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.Evidence;
import dev.drover.engine.ledger.FindingType;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.rehearsal.ScratchLedger;
import dev.drover.engine.run.RunResult;
import dev.drover.engine.run.Survey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Today's rules held against the ledger: a rehearsal on a copy of it, which then gives the evidence
 * that sign-off would find after a redelivery. Plans and withdrawals both choose from that.
 */
final class Comparison implements AutoCloseable {
  private static final int PAGE = 500;
  private final ScratchLedger scratch;
  private final MigrationMap map;
  private final Stop stop;

  Comparison(Engine real, MigrationMap map, Stop stop) {
    scratch = ScratchLedger.copyOf(real, map);
    this.map = map.unbounded();
    this.stop = stop;
  }

  /** Lists the source, and takes its items through the steps. */
  RunResult rehearse(RunOptions.Rehearsal rehearsal) {
    return scratch.run(
        map, RunOptions.of(RunOptions.Mode.RUN).withRedeliver(true).withRehearsal(rehearsal), stop);
  }

  /** The same, only as far as finding which documents reach which sinks. */
  void route() {
    rehearse(
        new RunOptions.Rehearsal() {
          @Override
          public boolean routesOnly() {
            return true;
          }
        });
  }

  /** Only lists the source, which is enough to tell what it no longer has. */
  void survey() {
    Survey.of(scratch.engine(), map, stop);
  }

  Engine engine() {
    return scratch.engine();
  }

  Evidence evidence() {
    return scratch.engine().evidence(map);
  }

  /** The left-out deliveries that are no last copies, whoever may remove them. */
  Stream<Evidence.Found> leftOut() {
    Evidence evidence = evidence();
    return Stream.concat(
        evidence.list(FindingType.LEFT_OUT), evidence.list(FindingType.LEFT_OUT_KEPT));
  }

  /** The receipts that a ledger has for one sink's findings. */
  static Stream<List<Delivery>> receipts(
      Ledger ledger, Stream<Evidence.Found> findings, long sink) {
    Iterator<Evidence.Found> left = findings.filter(found -> found.key().sink() == sink).iterator();
    Supplier<List<Delivery.Key>> next =
        () -> {
          List<Delivery.Key> keys = new ArrayList<>();
          while (keys.size() < PAGE && left.hasNext()) {
            keys.add(left.next().key());
          }
          return keys;
        };
    return Stream.iterate(next.get(), keys -> !keys.isEmpty(), keys -> next.get())
        .map(keys -> keys.stream().flatMap(key -> ledger.receipts().get(key).stream()).toList());
  }

  @Override
  public void close() {
    scratch.close();
  }
}
