package dev.drover.worker.console;

import java.util.function.Supplier;

/** Holds requests to the most that may be going at once. Schedules are not held to it. */
final class Capacity {
  static final int MOST = 64;

  private final ActiveRuns runs;
  private final JobTasks tasks;

  Capacity(ActiveRuns runs, JobTasks tasks) {
    this.runs = runs;
    this.tasks = tasks;
  }

  /**
   * Counts and starts in one move, so that requests that come together are held to the limit too.
   */
  synchronized <T> T admit(Supplier<T> start) {
    if (runs.all().size() + tasks.running() >= MOST) {
      throw RefusedException.busy(
          MOST + " runs are going, which is the most. Wait for one to end.");
    }
    return start.get();
  }
}
