package dev.drover.engine.run;

import dev.drover.builtin.TransformerHooks;
import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.job.JobContext;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.NewFolders;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.StepFindings;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;

/** Lists the source into the ledger, and reads nothing. What is new or changed is then pending. */
public final class Survey {
  private Survey() {}

  /**
   * The caller holds the job's lock.
   *
   * @throws FatalException if the whole source could not be listed
   */
  public static void of(Engine engine, MigrationMap map, Stop stop) {
    RunOptions options = RunOptions.of(RunOptions.Mode.SURVEY).withLimit(0);
    Ledger ledger = engine.ledger();
    long id = RunStages.record(ledger, engine.job(map), map, options, engine.rules(map));
    try (JobContext job = new JobContext(engine, map.unbounded(), options, id, stop)) {
      RunStages stages = new RunStages(job);
      boolean whole =
          stages.perform(
              steps -> {
                steps.perform(map.sourceStep(), map.source()::prepare);
                NewFolders folders = ledger.newFolders(job.run().job());
                folders.clear();
                stages.lister(steps, () -> {}).listAll();
                // Before the first run, nothing at all has been delivered.
                if (!map.mirrors().isEmpty() && !ledger.runs().of(job.run().job(), 1).isEmpty()) {
                  folders.forEach(
                      id, path -> job.notes().find(StepFindings.Kind.NEW_FOLDER, 0, path));
                }
                ListingReview review = new ListingReview(job.run(), ledger, steps, job.notes());
                review.findUnlisted();
                review.askSinks();
                for (Step step : map.allSteps()) {
                  if (step.action() instanceof TransformerHooks hooks) {
                    steps.perform(step, hooks::review);
                  }
                }
              });
      ledger
          .runs()
          .end(
              id,
              whole ? RunSummary.Status.COMPLETE : RunSummary.Status.FAILED,
              stop.failure().map(Exception::getMessage).orElse(null));
      stop.checkOutcome();
    }
  }
}
