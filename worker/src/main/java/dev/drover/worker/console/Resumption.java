package dev.drover.worker.console;

import dev.drover.api.DroverException;
import dev.drover.api.Secret;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.ledger.Runs;
import dev.drover.engine.map.InvalidMapException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes on with the runs that the last worker left unfinished. */
public final class Resumption {
  private static final Logger log = LoggerFactory.getLogger(Resumption.class);

  /** A run that could not be resumed, and why. */
  public record Stranded(String runId, String map, String reason) {}

  private final Runs runs;
  private final Journal journal;
  private final Loader loader;
  private final Activity activity;
  private final Map<RunRecord, String> stranded = new ConcurrentHashMap<>();

  private final Set<String> postponed = new HashSet<>();

  Resumption(Runs runs, Journal journal, Loader loader, Activity activity) {
    this.runs = runs;
    this.journal = journal;
    this.loader = loader;
    this.activity = activity;
  }

  void resumeAll() {
    resume(journal.entries());
  }

  /** Looks again at the runs that seemed to be going. */
  void resumePostponed() {
    if (!postponed.isEmpty()) {
      List<Journal.Entry> entries =
          journal.entries().stream().filter(entry -> postponed.contains(entry.runId())).toList();
      postponed.clear();
      resume(entries);
    }
  }

  private void resume(List<Journal.Entry> entries) {
    for (Journal.Entry entry : entries) {
      RunRecord run = runs.named(entry.runId()).orElse(null);
      if (run != null && run.summary().status() == RunSummary.Status.RUNNING) {
        // Another worker shares the state folder, or a ledger's server still holds a dead one's
        // lock.
        postponed.add(entry.runId());
        continue;
      }
      Optional<Order> rest =
          run != null && isUnfinished(run) ? entry.rest(run.summary()) : Optional.empty();
      if (run != null && rest.isPresent()) {
        resume(entry, run, rest.get());
      } else {
        journal.remove(entry.runId());
      }
    }
  }

  private void resume(Journal.Entry entry, RunRecord run, Order order) {
    if (!entry.secrets().isEmpty()) {
      strand(
          run,
          "It was given the secret parameter %s, which is never stored. Resume it, and give that again."
              .formatted(String.join(" and ", entry.secrets())));
      return;
    }
    try {
      activity.start(loader.again(run, order), order);
      runs.named(entry.runId())
          .ifPresent(
              resumed ->
                  runs.note(
                      resumed.id(),
                      new Runs.Note(
                          false,
                          "Resumed after the worker restarted. What was delivered before that counts as unchanged.")));
      log.warn(
          "[{}] Resumed {}, which was running when the last worker ended.",
          entry.runId(),
          run.job().map());
    } catch (Refusal | InvalidMapException | DroverException e) {
      strand(run, Secret.redact(String.valueOf(e.getMessage())));
    }
  }

  /** Its entry stays, so that a restart after the cause is mended resumes it. */
  private void strand(RunRecord run, String reason) {
    stranded.put(run, reason);
    log.warn("[{}] Cannot resume {}. {}", run.summary().runId(), run.job().map(), reason);
  }

  List<Stranded> stranded() {
    stranded.keySet().removeIf(run -> !isUnfinished(run));
    return stranded.entrySet().stream()
        .map(
            each ->
                new Stranded(
                    each.getKey().summary().runId(), each.getKey().job().map(), each.getValue()))
        .sorted(Comparator.comparing(Stranded::runId))
        .toList();
  }

  private boolean isUnfinished(RunRecord run) {
    return run.summary().status() == RunSummary.Status.STOPPED
        && runs.of(run.job(), 1).get(0).id() == run.id();
  }
}
