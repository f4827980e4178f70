package dev.drover.worker.cli;

import dev.drover.engine.map.Inputs;
import dev.drover.engine.run.RunOptions;
import dev.drover.engine.run.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Delivers everything not yet delivered: first load, resume and delta alike.")
final class RunCommand extends MapAction {
  @Option(
      names = "--dry-run",
      order = 1,
      description = "Applies every step and the targets' rules, and writes nothing.")
  private boolean dryRun;

  @Option(
      names = "--redeliver",
      order = 2,
      description = "Takes unchanged items too, to apply changed rules to them.")
  private boolean redeliver;

  @Mixin private RunFlags flags = new RunFlags();
  @Mixin private TemporalFlags temporal = new TemporalFlags();

  @Override
  protected Inputs inputs(Inputs given) {
    if (dryRun && temporal.given()) {
      throw new UsageException(
          "A dry run is made by this process. Leave --temporal out, and keep --ledger.");
    }
    return temporal.applyTo(flags.applyTo(given));
  }

  @Override
  protected Answer perform(Task task) {
    RunOptions options = flags.options(RunOptions.Mode.RUN).withRedeliver(redeliver);
    if (temporal.given()) {
      return PoolRunner.run(task, options, temporal);
    }
    return dryRun ? Runner.dryRun(task, options) : Runner.answer(task, Runner.run(task, options));
  }
}
