package dev.drover.engine.job;

import dev.drover.builtin.RunContext;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.map.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a step may ask about the documents that have passed it. */
record StepOutcomes(Step step, JobRun run, Ledger ledger, StepRunner steps)
    implements RunContext.Outcomes {
  @Override
  public boolean holds(String documentKey, String sha256) {
    Set<Long> sinks = new HashSet<>();
    addSinksAfter(run.map().steps(), false, sinks);
    return ledger.items().holds(run.job(), run.rules().stamp(), sinks, documentKey, sha256);
  }

  /**
   * Adds the sinks that a document can reach from this step. True if it can leave the chain having
   * passed it.
   */
  private boolean addSinksAfter(List<Step> chain, boolean passedBefore, Set<Long> sinks) {
    boolean passed = passedBefore;
    for (Step each : chain) {
      if (passed && each.isSink()) {
        sinks.add(run.sinkId(each));
      }
      boolean inBranch = false;
      if (each.action() instanceof Step.Route route) {
        for (Step.Branch branch : route.routes()) {
          inBranch |= addSinksAfter(branch.steps(), passed, sinks);
        }
        inBranch |= addSinksAfter(route.otherwise(), passed, sinks);
      }
      inBranch |=
          addSinksAfter(each.onError(), passed, sinks)
              && each.afterError() == Step.AfterError.CONTINUE;
      passed |= inBranch || each.label().equals(step.label());
    }
    return passed;
  }

  @Override
  public int taken() {
    return steps.currentItem().map(ItemProgress::taken).orElse(0);
  }

  @Override
  public void keepEarlierCopies() {
    steps.currentItem().ifPresent(progress -> progress.keepEarlierCopies(ledger.facts(run.job())));
  }

  @Override
  public void readAgain(String documentKey) {
    ledger.items().readAgain(run.job(), run.id(), documentKey);
  }

  @Override
  public void postpone() {
    steps.currentItem().ifPresent(ItemProgress::postpone);
  }
}
