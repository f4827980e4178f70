package dev.drover.worker.console;

import dev.drover.engine.control.Failures;
import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.pool.PooledRun;
import dev.drover.engine.rehearsal.ScratchLedger;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The runs in progress: it starts them, each on a thread of its own, and stops them. */
final class ActiveRuns {
  private static final Logger log = LoggerFactory.getLogger(ActiveRuns.class);
  private static final int MOST_DRY_RUNS_KEPT = 50;

  private final Engine engine;
  private final Launcher launcher;
  private final UnfinishedRuns unfinished;
  private final Metrics metrics;
  private final Executor threads;
  private final Map<String, ActiveRun> active = new ConcurrentHashMap<>();
  private final Deque<RunDetails> endedDryRuns = new ConcurrentLinkedDeque<>();
  private volatile boolean closing;

  ActiveRuns(
      Engine engine,
      Launcher launcher,
      UnfinishedRuns unfinished,
      Metrics metrics,
      Executor threads) {
    this.engine = engine;
    this.launcher = launcher;
    this.unfinished = unfinished;
    this.metrics = metrics;
    this.threads = threads;
  }

  RunView start(ServedMapLoader.Loaded loaded, RunRequest request) {
    ActiveRun run =
        request.dryRun() ? startDryRun(loaded.map(), request.options()) : launch(loaded, request);
    RunView begun = run.view();
    threads.execute(() -> awaitEnd(run));
    if (closing) {
      abandon(run);
    }
    return begun;
  }

  private synchronized ActiveRun launch(ServedMapLoader.Loaded loaded, RunRequest request) {
    MigrationMap map = loaded.map();
    String id = request.options().runId();
    // A map with no schedule may serve several jobs at once, such as two mailboxes.
    long job = engine.job(map).id();
    for (RunRecord other : engine.ledger().runs().ofMap(map.name(), Capacity.MOST)) {
      if (other.summary().status() == RunSummary.Status.RUNNING
          && (other.job().id() == job || map.settings().schedule() != null)) {
        throw RefusedException.conflict(
            "%s is already running, as %s. Wait for it or stop it."
                .formatted(map.name(), other.summary().runId()));
      }
    }
    if (!launcher.outlivesWorker()) {
      unfinished.add(UnfinishedRuns.Entry.of(loaded, request));
    }
    try {
      ActiveRun run =
          new ActiveRun(id, map, launcher.start(map, loaded.inputs(), request.options()), null);
      active.put(id, run);
      metrics.watch(run);
      return run;
    } catch (RuntimeException e) {
      unfinished.remove(id);
      throw e;
    }
  }

  private ActiveRun startDryRun(MigrationMap map, RunOptions options) {
    ScratchLedger scratch = ScratchLedger.copyOf(engine, map);
    try {
      ActiveRun run =
          new ActiveRun(
              options.runId(),
              map,
              new Launcher.Local(scratch.start(map, options, new Stop())),
              scratch);
      active.put(run.id(), run);
      return run;
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  private void awaitEnd(ActiveRun run) {
    try {
      RunSummary ended = run.await().summary();
      if (!closing || ended.status() != RunSummary.Status.STOPPED) {
        unfinished.remove(run.id());
      }
      if (ended.error() != null) {
        log.warn("[{}] {} had to stop: {}", run.id(), ended.map(), ended.error());
      }
    } catch (RuntimeException | Error e) {
      log.error("[{}] {}", run.id(), Failures.fatal(e, "The run").getMessage());
    } finally {
      remove(run);
    }
  }

  private void remove(ActiveRun run) {
    try {
      metrics.ended(run);
      run.release().ifPresent(endedDryRuns::addFirst);
      if (endedDryRuns.size() > MOST_DRY_RUNS_KEPT) {
        endedDryRuns.pollLast();
      }
    } finally {
      active.remove(run.id());
      run.gone().complete(true);
    }
  }

  /** Stops a run, whichever process has it. */
  void stop(RunRecord run, boolean now) {
    ActiveRun own = active.get(run.summary().runId());
    if (own != null) {
      unfinished.remove(own.id());
      own.stop(now);
      return;
    }
    Optional<PooledRun> pooled =
        engine.ledger().isShared() ? PooledRun.of(engine.ledger(), run.job()) : Optional.empty();
    pooled.ifPresentOrElse(
        each -> each.stop(now), () -> engine.ledger().runs().requestStop(run.id(), now));
  }

  /** Waits for the end of a run that this worker has started, and gives its counts. */
  RunSummary await(RunView run) {
    find(run.id()).ifPresent(active -> active.gone().join());
    return engine.ledger().runs().get(run.record().id()).summary();
  }

  Optional<ActiveRun> find(String id) {
    return Optional.ofNullable(active.get(id));
  }

  List<ActiveRun> all() {
    return List.copyOf(active.values());
  }

  /** The latest dry runs that have ended, newest first. */
  List<RunDetails> endedDryRuns() {
    return List.copyOf(endedDryRuns);
  }

  /** Aborts every run that cannot go on without the worker, and leaves it for the next one. */
  void close() {
    closing = true;
    active.values().forEach(this::abandon);
  }

  private void abandon(ActiveRun run) {
    if (run.dry() || !launcher.outlivesWorker()) {
      run.stop(true);
    }
  }
}
