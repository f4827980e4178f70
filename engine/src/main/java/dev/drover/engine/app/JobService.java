package dev.drover.engine.app;

import dev.drover.api.FatalException;
import dev.drover.engine.control.Stop;
import dev.drover.engine.control.UsageException;
import dev.drover.engine.correct.Plan;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.correct.Rollback;
import dev.drover.engine.correct.Withdrawal;
import dev.drover.engine.job.Engine;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.Decision;
import dev.drover.engine.ledger.Evidence;
import dev.drover.engine.ledger.FindingType;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.JobLock;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.ledger.Verification;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Suggestions;
import dev.drover.engine.proof.CarryOver;
import dev.drover.engine.proof.Decisions;
import dev.drover.engine.proof.StraySearch;
import dev.drover.engine.proof.Verifier;
import dev.drover.engine.run.LocalRun;
import dev.drover.engine.run.Survey;
import dev.drover.engine.signoff.Judge;
import dev.drover.engine.signoff.SignOff;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that can be asked of one job. The commands, the console, REST and {@code Drover} call nothing
 * else to change or judge it.
 */
public final class JobService {
  private static final Logger log = LoggerFactory.getLogger(JobService.class);
  private final Engine engine;
  private final MigrationMap map;
  private final Stop stop;

  public JobService(Engine engine, MigrationMap map, Stop stop) {
    this.engine = engine;
    this.map = map;
    this.stop = stop;
  }

  /** Takes the job and records a run, which the caller must execute. */
  public LocalRun start(RunOptions options) {
    return LocalRun.start(engine, map, options, stop);
  }

  /**
   * Asks whichever process has the job's local run to stop it, and gives that run's id in the
   * ledger. Empty if none is going.
   */
  public Optional<Long> requestStop(boolean now) {
    Runs runs = engine.ledger().runs();
    Optional<Long> going =
        runs.of(engine.job(map), 1).stream()
            .filter(run -> run.summary().status() == RunSummary.Status.RUNNING)
            .map(RunRecord::id)
            .findFirst();
    going.ifPresent(run -> runs.requestStop(run, now));
    return going;
  }

  /**
   * Goes on with the job that the map had before it was renamed or its source moved, and gives
   * that.
   */
  public Optional<Job> carryOver() {
    return CarryOver.to(engine, map);
  }

  /** Records that this is no other job under a new name. */
  public void markNew() {
    engine.ledger().facts(engine.job(map)).markSeparate();
  }

  /** Hands the job the copies that it has adopted. */
  public void takeOver() {
    engine.ledger().facts(engine.job(map)).takeOver();
  }

  /** Reads the targets back, and compares them with the receipts. */
  public Verification verify(Consumer<Verifier.Fault> faults) {
    return locked(
        engine.jobThatRan(map),
        () -> {
          Verifier.requireKnownTarget(engine, map);
          Verification result = Verifier.verify(engine, map, stop, faults);
          Set<Long> today = engine.sinks(map).keySet();
          engine
              .ledger()
              .jobs()
              .usedSinks(engine.job(map))
              .forEach(
                  (id, location) -> {
                    if (!today.contains(id)) {
                      log.warn(
                          "This job also delivered to {}, which the map does not name, so that was not verified.",
                          location);
                    }
                  });
          return result;
        });
  }

  /** How many listed items some sink lacks, so that no verification covers them. */
  public long notDelivered() {
    Evidence evidence = engine.evidence(map);
    return Stream.of(
            FindingType.NOT_DELIVERED,
            FindingType.HELD_BACK,
            FindingType.FAILED,
            FindingType.FAILED_EARLIER,
            FindingType.IN_DOUBT)
        .mapToLong(type -> evidence.count(type).total())
        .sum();
  }

  /**
   * Lists the source afresh, reads every target back, looks for strays, and judges.
   *
   * @throws FatalException if it cannot reach the source or a target
   */
  public SignOff signOff(Consumer<Verifier.Fault> faults) {
    return locked(
        engine.job(map),
        () -> {
          Survey.of(engine, map, stop);
          engine
              .formerSinks(map)
              .values()
              .forEach(former -> former.ifPresent(this::readBackFormerSink));
          StraySearch.in(engine, map, stop);
          Verifier.verify(engine, map, stop, faults);
          return verdict();
        });
  }

  /** What is left out there blocks either way. This only finds whether it may be withdrawn. */
  private void readBackFormerSink(MigrationMap former) {
    try {
      Verifier.readBack(engine, former, stop.child(), fault -> {});
    } catch (FatalException e) {
      stop.check();
      log.warn("A sink that has left the map cannot be read. {}", e.getMessage());
    }
  }

  /** The verdict on what the ledger holds now. */
  public SignOff verdict() {
    return Judge.verdict(engine, map);
  }

  /**
   * Accepts what stands now under some kinds of reservation, and gives how much that was.
   *
   * @param key narrows it to one item or document
   * @param cause narrows it to the items that failed so
   */
  public long accept(
      Set<String> kinds, @Nullable String key, @Nullable String cause, Decision decision) {
    List<String> known =
        Arrays.stream(FindingType.values())
            .filter(Judge::mayBeAccepted)
            .map(FindingType::kind)
            .distinct()
            .toList();
    kinds.stream()
        .filter(kind -> !known.contains(kind))
        .forEach(
            kind -> {
              throw new UsageException(
                  "\"%s\" is no reservation that can be accepted. %s"
                      .formatted(kind, Suggestions.hint(kind, known)));
            });
    return locked(
        engine.job(map),
        () -> {
          Evidence evidence = engine.evidence(map);
          AtomicLong count = new AtomicLong();
          engine
              .ledger()
              .durably(
                  () ->
                      count.set(
                          Arrays.stream(FindingType.values())
                              .filter(type -> kinds.contains(type.kind()))
                              .mapToLong(type -> evidence.accept(type, key, cause, decision))
                              .sum()));
          return count.get();
        });
  }

  /** Closes the open intents of an item in doubt, and gives their targets. */
  public List<String> settle(String key, Decisions.Found found) {
    return Decisions.settle(engine, map, key, found);
  }

  /** See {@link Plan}. */
  public Map<PlanRow.Action, Long> plan(Consumer<PlanRow> rows) {
    return Plan.of(engine, map, stop, rows);
  }

  /** Lists the deliveries that {@code which} chooses, and if {@code confirmed} removes them. */
  public <T> T withdraw(
      boolean confirmed, Consumer<Withdrawal.Line> lines, Function<Withdrawal, T> which) {
    return locked(
        engine.jobThatRan(map),
        () -> which.apply(new Withdrawal(engine, map, stop, confirmed, lines)));
  }

  /** Takes back one run but for its last copies, or with null the whole job. */
  public Rollback.Result rollback(
      @Nullable String runId, boolean confirmed, Consumer<Rollback.Line> lines) {
    return rollback(runId, runId == null, confirmed, lines);
  }

  /** With {@code lastCopies}, it does not ask whether the source still has what it removes. */
  public Rollback.Result rollback(
      @Nullable String runId,
      boolean lastCopies,
      boolean confirmed,
      Consumer<Rollback.Line> lines) {
    return locked(
        engine.jobThatRan(map),
        () -> {
          Verifier.requireKnownTarget(engine, map);
          return Rollback.of(engine, map, runId, lastCopies, confirmed, stop, lines);
        });
  }

  private <T> T locked(Job job, Supplier<T> work) {
    JobLock lock = engine.ledger().lock(job);
    try (lock) {
      return work.get();
    }
  }
}
