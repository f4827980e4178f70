package dev.drover.worker.cluster;

import dev.drover.engine.ledger.Standing;
import dev.drover.engine.run.Share;
import io.temporal.activity.Activity;
import io.temporal.failure.ApplicationFailure;

/** Hands each activity to the engine's own threads, and beats while it waits for them. */
record ShareActivities(Share share) implements RunActivities {
  @Override
  public int prepare() {
    pass(Standing.Stage.PREPARE);
    return Math.max(1, share.window());
  }

  @Override
  public void list() {
    pass(Standing.Stage.LIST);
  }

  @Override
  public int batch() {
    try {
      share.runBatch(ShareActivities::beat);
      return share.window();
    } catch (InterruptedException e) {
      throw left();
    }
  }

  @Override
  public void finish() {
    pass(Standing.Stage.FINISH);
  }

  private void pass(Standing.Stage stage) {
    try {
      if (!share.pass(stage, ShareActivities::beat)) {
        throw left();
      }
    } catch (InterruptedException e) {
      throw left();
    }
  }

  /** Temporal's client sends only a few of these on. */
  private static void beat() {
    Activity.getExecutionContext().heartbeat(null);
  }

  private static ApplicationFailure left() {
    return ApplicationFailure.newFailure("The worker has left the run.", "WorkerLeft");
  }
}
