package dev.drover.worker.console;

import dev.drover.engine.app.JobService;
import dev.drover.engine.control.Formats;
import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.proof.Decisions;
import dev.drover.engine.rehearsal.Scan;
import dev.drover.support.Json;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Carries out what is asked of a job, through the {@link JobService} that the commands use. */
public final class JobActions {
  /**
   * Work that has begun, or is done already.
   *
   * @param job another than was asked, after a carry-over
   * @param run the one that it began with, if any
   */
  public record Begun(Job job, @Nullable RunView run, CompletableFuture<Boolean> ended) {}

  private final Engine engine;
  private final JobRegistry registry;
  private final ServedMapLoader loader;
  private final JobTasks tasks;
  private final JobFiles files;
  private final Capacity capacity;
  private final JobRuns runs;

  JobActions(
      Engine engine,
      JobRegistry registry,
      ServedMapLoader loader,
      JobTasks tasks,
      JobFiles files,
      Capacity capacity,
      JobRuns runs) {
    this.engine = engine;
    this.registry = registry;
    this.loader = loader;
    this.tasks = tasks;
    this.files = files;
    this.capacity = capacity;
    this.runs = runs;
  }

  public Begun perform(Job job, JobOrder order) {
    if (order.action() == JobAction.STOP) {
      tasks.stop(job);
      runs.stop(job, "true".equals(order.optional("now")));
      return done(job);
    }
    return capacity.admit(
        () -> {
          registry.requireIdle(job);
          requireOnlySecrets(job, order);
          return dispatch(job, order);
        });
  }

  /** Shows a refusal on the job, for a request that nobody waits for. */
  public void refused(Job job, JobAction action, String why) {
    tasks.note(job, action, null, why);
  }

  /** Whether the job is at work on this already, as after a double click. */
  public boolean isDoing(Job job, JobAction action) {
    return tasks
        .last(job)
        .map(JobTasks.Task::status)
        .filter(task -> task.running() && task.action() == action)
        .isPresent();
  }

  /** Any other parameter could send a secret that is held to another server. */
  private void requireOnlySecrets(Job job, JobOrder order) {
    Set<String> others = new TreeSet<>(order.run().parameters().keySet());
    registry.unstored(job).forEach(parameter -> others.remove(parameter.name()));
    if (!others.isEmpty()) {
      throw RefusedException.invalid(
          "Only a secret can be given here. To change %s, open the job again from its map."
              .formatted(String.join(" and ", others)));
    }
  }

  private Begun dispatch(Job job, JobOrder order) {
    return switch (order.action()) {
      case RUN, REDELIVER, RESUME, RETRY, REPAIR_MISSING -> runs.start(job, order);
      case REPAIR -> {
        requireSeen(job, offline(job), order.required("confirm"));
        yield runs.start(job, order);
      }
      case SCAN ->
          begin(
              job,
              order,
              (map, task) -> {
                files.keep(job, Scan.of(engine, map, task.stop));
                return "";
              });
      case PLAN ->
          begin(
              job,
              order,
              (map, task) -> {
                files.keep(
                    job,
                    JobFiles.Kind.PLAN,
                    order,
                    registry.revision(job, map),
                    service(map, task)::plan);
                return "";
              });
      case VERIFY ->
          begin(
              job, order, (map, task) -> JobRuns.describe(service(map, task).verify(task::found)));
      case SIGNOFF ->
          begin(
              job,
              order,
              (map, task) -> {
                service(map, task).signOff(task::found);
                return "";
              });
      case WITHDRAW, WITHDRAW_GONE, WITHDRAW_KEY, ROLLBACK -> {
        JobRemoval removal =
            new JobRemoval(engine, registry, files, job, order, () -> load(job, order));
        yield begin(job, order, (map, task) -> removal.perform(map, task.stop));
      }
      default -> decide(job, order);
    };
  }

  private Begun begin(
      Job job, JobOrder order, BiFunction<MigrationMap, JobTasks.Task, String> work) {
    MigrationMap map = load(job, order);
    registry.remember(job, map, order.run().parameters());
    return new Begun(
        job, null, tasks.begin(job, order.action(), task -> work.apply(map, task)).ended);
  }

  private MigrationMap load(Job job, JobOrder order) {
    return loader.forVerification(registry.known(job), order.run()).map();
  }

  private MigrationMap offline(Job job) {
    return loader.forReport(registry.known(job));
  }

  private JobService service(MigrationMap map, JobTasks.Task task) {
    return new JobService(engine, map, task.stop);
  }

  /** What changes only the ledger, or memory, is done at once. */
  private Begun decide(Job job, JobOrder order) {
    MigrationMap map = order.action() == JobAction.HOLD_SECRETS ? load(job, order) : offline(job);
    JobService service = new JobService(engine, map, new Stop());
    String outcome =
        switch (order.action()) {
          case ACCEPT -> accept(job, map, service, order);
          case SETTLE -> {
            service.settle(order.required("key"), found(order.required("found")));
            yield "Settled. The next run finishes the item.";
          }
          case UNDO_WITHDRAWAL ->
              service.withdraw(
                  false,
                  line -> {},
                  withdrawal -> {
                    withdrawal.undo(order.required("key"));
                    return "The next run delivers it again.";
                  });
          case CARRY_OVER ->
              service
                  .carryOver()
                  .map(
                      earlier ->
                          "Carried over %s from %s.".formatted(earlier.map(), earlier.source()))
                  .orElse("There is no earlier job to go on with.");
          case NEW_JOB -> {
            service.markNew();
            yield "The next run treats this as a job of its own.";
          }
          case TAKE_OVER -> {
            service.takeOver();
            yield "The job may now replace the copies that it has adopted.";
          }
          case HOLD_SECRETS -> {
            registry.remember(job, map, order.run().parameters());
            yield "The worker holds the secrets in memory until it stops.";
          }
          default -> {
            files.discard(job, JobFiles.Kind.REMOVAL);
            yield "Nothing was removed.";
          }
        };
    Job now = engine.job(map);
    // A check that failed must not be forgotten, or the earlier verdict would be back.
    if (tasks
        .last(now)
        .map(JobTasks.Task::status)
        .filter(task -> task.action().checks() && task.error() != null)
        .isEmpty()) {
      tasks.note(now, order.action(), outcome, null);
    }
    return done(now);
  }

  private String accept(Job job, MigrationMap map, JobService service, JobOrder order) {
    requireSeen(job, map, order.required("confirm"));
    long count =
        service.accept(
            Set.of(order.required("kind")),
            order.optional("key"),
            order.optional("cause"),
            order.decision());
    if (count == 0) {
      throw RefusedException.conflict(
          "Nothing of that stands against the job, so nothing was accepted.");
    }
    return "Accepted " + Formats.count(count, "exception") + ".";
  }

  /** Nobody accepts or replaces more than they were shown. */
  private void requireSeen(Job job, MigrationMap map, String revision) {
    if (!revision.equals(registry.revision(job, map))) {
      throw RefusedException.conflict(
          "The job has changed since you looked at it, so nothing was done. Look at it again.");
    }
  }

  private static Decisions.Found found(String word) {
    return Arrays.stream(Decisions.Found.values())
        .filter(each -> Json.name(each).equals(word))
        .findFirst()
        .orElseThrow(() -> RefusedException.invalid("found must be delivered or absent."));
  }

  private static Begun done(Job job) {
    return new Begun(job, null, CompletableFuture.completedFuture(true));
  }
}
