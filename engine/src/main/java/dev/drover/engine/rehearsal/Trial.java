package dev.drover.engine.rehearsal;

import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.run.Engine;
import dev.drover.engine.run.RunOptions;
import dev.drover.engine.run.Stop;
import java.time.Duration;

/** How fast a sample was read and taken through the steps, with nothing written. */
public record Trial(int threads, int batchSize, long items, long bytes, long rows, double seconds) {
  /** Times the map on the source's first items. */
  static Trial of(Engine engine, MigrationMap map, long items, Duration longest, Stop stop) {
    RunOptions.Rehearsal stopwatch =
        new RunOptions.Rehearsal() {
          @Override
          public boolean samples() {
            return true;
          }

          @Override
          public boolean measures() {
            return true;
          }
        };
    RunOptions options =
        RunOptions.of(RunOptions.Mode.RUN)
            .withRehearsal(stopwatch)
            .withLimit(items)
            .withStopAfter(longest);
    try (Scratch scratch = Scratch.empty(engine, map)) {
      RunSummary run = scratch.run(map.unbounded(), options, stop.child()).summary();
      return new Trial(
          map.settings().threads(),
          map.settings().batchSize().orElse(map.pace().batchSize()),
          run.listed() - run.pending(),
          run.bytes(),
          run.rows(),
          Math.max(0.001, run.seconds()));
    }
  }

  public double itemsPerSecond() {
    return items / seconds;
  }
}
