package dev.drover.worker.cluster;

import io.temporal.activity.ActivityInterface;

/** The steps of a run. Each looks in the ledger for what is left of it, so each can be repeated. */
@ActivityInterface
public interface RunActivities {
  /** Gives the number of batches to have going, which is at least 1. */
  int prepare();

  void list();

  /** Runs the next batch. Gives the number to have going from here on, or 0 if none is left. */
  int batch();

  void finish();
}
