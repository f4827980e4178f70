package dev.drover.engine.run;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Document;
import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Source;
import dev.drover.api.TransientException;
import dev.drover.api.VanishedException;
import dev.drover.engine.control.Failures;
import dev.drover.engine.control.Stop;
import dev.drover.engine.control.Timings;
import dev.drover.engine.job.FailureLimit;
import dev.drover.engine.job.ItemProgress;
import dev.drover.engine.job.JobRun;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.job.StepRunner;
import dev.drover.engine.ledger.Deliveries;
import dev.drover.engine.ledger.Delivery;
import dev.drover.engine.ledger.ItemState;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.Outcome;
import dev.drover.engine.ledger.PendingItem;
import dev.drover.engine.ledger.RunCounts;
import dev.drover.engine.ledger.StepFindings;
import dev.drover.engine.map.Step;
import dev.drover.engine.write.BatchWriter;
import dev.drover.engine.write.Recovery;
import dev.drover.support.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One try at some items: reconcile, read, stage, publish, and record what got through. */
final class BatchAttempt implements Source.Reading {
  private static final Logger log = LoggerFactory.getLogger(BatchAttempt.class);

  /**
   * How it ended.
   *
   * @param left the items that were cut off by {@code trouble}, or did not fit
   */
  record Result(
      List<PendingItem> left, @Nullable TransientException trouble, boolean pausesGroup) {}

  private final Map<String, ItemProgress> progressByKey = new LinkedHashMap<>();
  private final StepChain chain;
  private final Set<Long> sinks;
  private final boolean transformersRead;
  private boolean full;
  private final JobRun run;
  private final Ledger ledger;
  private final StepRunner steps;
  private final BatchWriter writer;
  private final Recovery recovery;
  private final FailureLimit failures;
  private final Stop stop;

  BatchAttempt(
      List<PendingItem> entries,
      JobRun run,
      Ledger ledger,
      StepRunner steps,
      BatchWriter writer,
      Recovery recovery,
      FailureLimit failures,
      Stop stop) {
    this.run = run;
    this.ledger = ledger;
    this.steps = steps;
    this.writer = writer;
    this.recovery = recovery;
    this.failures = failures;
    this.stop = stop;
    entries.forEach(entry -> progressByKey.put(entry.item().key(), new ItemProgress(entry)));
    chain = new StepChain(run, steps, writer::write, stop);
    sinks = run.sinks().keySet();
    transformersRead =
        run.map().allSteps().stream().anyMatch(step -> !step.isSink() && StepChain.reads(step));
  }

  Result run() {
    steps.sessions().acquire(run.batchNeeds());
    steps.setBatch(progressByKey.values());
    TransientException trouble = null;
    try (writer) {
      try {
        recall();
        read();
      } catch (TransientException e) {
        // What was staged before the cut is whole, so a flaky source still makes progress.
        trouble = full ? null : e;
      }
      try {
        writer.abandonIfSpoiled();
        writer.publish();
      } catch (TransientException e) {
        trouble = trouble == null ? e : trouble;
      } catch (FatalException e) {
        stop.fail(e);
      }
    } finally {
      steps.setBatch(List.of());
      steps.spools().clear();
    }
    List<PendingItem> left = record();
    if (full || steps.wasCutOff()) {
      // The source was stopped in the middle of its read, or a step in that of a request.
      steps.closeSessions();
    }
    stop.check();
    return new Result(
        left, trouble, progressByKey.values().stream().anyMatch(ItemProgress::pausesGroup));
  }

  private void recall() {
    Map<Long, ItemProgress> byId = new HashMap<>();
    progressByKey.values().forEach(progress -> byId.put(progress.pending().id(), progress));
    List<Long> ids = List.copyOf(byId.keySet());
    if (run.options().rehearsal() == null) {
      recovery
          .reconcile(ledger.intents().ofItems(ids))
          .forEach((item, reason) -> requireNonNull(byId.get(item)).park(reason));
    }
    ledger
        .receipts()
        .ofItems(ids)
        .forEach(row -> requireNonNull(byId.get(row.key().item())).know(row));
    ledger
        .withdrawals(run.job())
        .ofItems(ids)
        .forEach((item, keys) -> requireNonNull(byId.get(item)).withdraw(keys));
    for (ItemProgress progress : byId.values()) {
      if (progress.isWithdrawn(progress.item().key())
          || (run.routesOnly() && progress.receipts().isEmpty())) {
        progress.end();
      }
    }
  }

  private void read() {
    List<Item> items = unread().map(ItemProgress::item).toList();
    if (items.isEmpty()) {
      return;
    }
    ItemException unread =
        new ItemException("not-read", "The source listed it, but gave nothing for it. Run again.");
    try {
      Step source = run.map().sourceStep();
      steps
          .clock()
          .watch(
              source.label(),
              "The batch of " + items.get(0).label(),
              () -> steps.call(source, context -> run.map().source().read(items, this, context)));
    } catch (ItemException e) {
      unread = e;
    } catch (VanishedException e) {
      unread = new ItemException("not-read", String.valueOf(e.getMessage()), e);
    }
    for (ItemProgress progress : unread().toList()) {
      failed(progress.item(), unread);
    }
  }

  private Stream<ItemProgress> unread() {
    return progressByKey.values().stream().filter(progress -> !progress.ended());
  }

  @Override
  public void accept(Item item, Document document) {
    accept(item, List.of(document));
  }

  @Override
  public void accept(Item item, Iterable<Document> documents) {
    // One document an item is what batchSize asked for, so only those beyond that count.
    if (writer.isFull(sinks.size() * progressByKey.size()) || steps.wasCutOff()) {
      full = true;
      throw new TransientException("The batch is full.");
    }
    ItemProgress progress = progress(item);
    steps.setCurrentItem(progress);
    try {
      documents.forEach(document -> chain.start(document, progress));
    } catch (RuntimeException | StackOverflowError e) {
      DroverException failure = Failures.classify(e, run.map().sourceStep().label());
      if (failure instanceof ItemException own) {
        progress.fail(own);
      } else if (failure instanceof VanishedException) {
        progress.vanish();
      } else {
        throw failure;
      }
    } finally {
      steps.setCurrentItem(null);
    }
    progress.end();
  }

  @Override
  public void vanished(Item item) {
    progress(item).vanish();
    progress(item).end();
  }

  @Override
  public void failed(Item item, ItemException why) {
    progress(item).fail(why);
    progress(item).end();
  }

  @Override
  public boolean wantsContent(Item item) {
    ItemProgress progress = progress(item);
    if (transformersRead) {
      return true;
    }
    RunOptions.Rehearsal rehearsal = run.options().rehearsal();
    if ((rehearsal != null && !rehearsal.measures())
        || run.routesOnly()
        || run.rules().ofSinks().equals(progress.pending().filteredUnder())) {
      return false;
    }
    Set<Long> served = new HashSet<>();
    for (Delivery receipt : progress.receipts()) {
      if ((receipt.versions() != null || movesAsItIs(receipt))
          && receipt.mark() != Delivery.Mark.MISSING
          && receipt.origin().sourceVersion().equals(item.contentVersion())) {
        served.add(receipt.key().sink());
      }
    }
    return !served.containsAll(sinks);
  }

  private boolean movesAsItIs(Delivery receipt) {
    return receipt.origin().contentRules().equals(run.map().rules().source())
        && !receipt.origin().rules().equals(run.rules().stamp().of(receipt.key().sink()));
  }

  private ItemProgress progress(Item item) {
    return requireNonNull(
        progressByKey.get(item.key()), "The source reported an item that it was not asked for");
  }

  /** Commits the receipts and the outcomes together, and gives the items that have none. */
  private List<PendingItem> record() {
    List<PendingItem> left = new ArrayList<>();
    List<Outcome> outcomes = new ArrayList<>();
    List<String> replaced = new ArrayList<>();
    Map<Long, ItemProgress> ended = new HashMap<>();
    RunCounts counts = new RunCounts();
    for (ItemProgress progress : progressByKey.values()) {
      Outcome outcome = progress.outcome(run).orElse(null);
      if (outcome == null) {
        left.add(progress.pending());
        continue;
      }
      outcomes.add(outcome);
      ended.put(outcome.item(), progress);
      if (progress.knownToHaveReturned() && outcome.state() == ItemState.DELIVERED) {
        replaced.add(progress.item().key());
      }
      counts.settled(outcome.state(), progress.item().size());
      if (outcome.error() != null) {
        log.info(
            "{}: {}: {}", Json.name(outcome.state()), progress.item().label(), outcome.error());
      }
    }
    writer.count(counts);
    Runnable commit =
        () -> {
          writer.record();
          replaced.forEach(ledger.facts(run.job())::clearReturned);
          ledger.items().settle(outcomes, run.rules().ofSinks());
          recordFindings(ended);
          ledger.runs().add(run.id(), counts);
        };
    steps.stopwatch().time(Timings.LEDGER, () -> ledger.durably(commit));
    failures.add(counts.of(ItemState.FAILED));
    return left;
  }

  private void recordFindings(Map<Long, ItemProgress> ended) {
    StepFindings findings = ledger.findings(run.job());
    Set<StepFindings.OfItem> found = new LinkedHashSet<>();
    Deliveries receipts = ledger.receipts();
    for (ItemProgress progress : ended.values()) {
      progress.leftOutChanges(run).forEach(receipts::markLeftOut);
      found.addAll(progress.notCopied());
    }
    findings.change(
        findings.ofItems(List.copyOf(ended.keySet())).stream()
            .filter(
                earlier ->
                    found.contains(earlier)
                        || requireNonNull(ended.get(earlier.item())).supersedes(earlier))
            .toList(),
        found,
        run.id());
  }
}
