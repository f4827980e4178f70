package dev.drover.engine.run;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Document;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.builtin.SourceHooks;
import dev.drover.engine.control.Failures;
import dev.drover.engine.control.Stop;
import dev.drover.engine.control.Threads;
import dev.drover.engine.control.Timings;
import dev.drover.engine.job.FailureLimit;
import dev.drover.engine.job.JobRun;
import dev.drover.engine.job.RunNotes;
import dev.drover.engine.job.RunOptions;
import dev.drover.engine.job.StepRunner;
import dev.drover.engine.ledger.ItemState;
import dev.drover.engine.ledger.Ledger;
import dev.drover.engine.ledger.ListingStore;
import dev.drover.engine.ledger.RunCounts;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a run's items into the ledger, a piece at a time. */
public final class Lister implements SourceHooks.GroupListing {
  private static final Logger log = LoggerFactory.getLogger(Lister.class);
  private static final int PIECE = 1000;
  private static final int MOST_DATA = 4 << 20;

  /** A slow listing is stored this often, so that work need not wait for a whole piece. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Ends a listing of which only a sample is wanted. */
  private static final class Enough extends RuntimeException {}

  private final ListingStore store;
  private final int piece;
  private final boolean samples;
  private final List<ListingStore.Listed> buffer = new ArrayList<>();
  private long stored = System.nanoTime();

  private long buffered;
  private CompletableFuture<?> storing = CompletableFuture.completedFuture(null);
  private final JobRun run;
  private final Ledger ledger;
  private final StepRunner steps;
  private final RunNotes notes;
  private final FailureLimit failures;
  private final Stop stop;
  private final Runnable onBatches;

  Lister(
      JobRun run,
      Ledger ledger,
      StepRunner steps,
      RunNotes notes,
      FailureLimit failures,
      Stop stop,
      Runnable onBatches,
      long limit) {
    this.run = run;
    this.ledger = ledger;
    this.steps = steps;
    this.notes = notes;
    this.failures = failures;
    this.stop = stop;
    this.onBatches = onBatches;
    RunOptions options = run.options();
    SourceHooks.Pace pace = run.map().pace();
    ListingStore.Plan plan = new ListingStore.Plan(run.rules(), takes(run), limit, pace);
    store = ledger.listingStore(run.job(), run.id(), plan);
    samples = options.rehearsal() != null && options.rehearsal().samples();
    int whole = Math.max(1, PIECE / pace.batchSize()) * pace.batchSize();
    piece = samples ? (int) Math.min(whole, options.limit()) : whole;
  }

  void listAll() {
    try {
      listFrom(null, cursor -> {});
    } catch (FatalException e) {
      if (!(e.getCause() instanceof Enough)) {
        throw e;
      }
    }
  }

  /** Lists from a page to the end, and says after each page where a successor could begin. */
  public void listFrom(@Nullable String first, Consumer<String> reached) {
    long gone = 0;
    switch (run.options().mode()) {
      case RETRY -> store.addFailed(run.options().cause());
      case REPAIR -> store.addDamaged(true);
      case RESTORE -> store.addDamaged(false);
      case RUN, SURVEY -> {
        Optional<String> cursor = Optional.ofNullable(first);
        do {
          cursor = page(cursor.orElse(null));
          cursor.ifPresent(reached);
        } while (cursor.isPresent());
        gone = ledger.items().closeListing(run.job(), run.id());
      }
    }
    ledger.runs().listedAll(run.id(), gone);
    if (store.underOtherRules() > 0) {
      notes.warn(
          "The map's rules have changed since %d of the unchanged items were delivered. Add --redeliver to apply the new rules to them."
              .formatted(store.underOtherRules()));
    }
  }

  /** Lists and stores one page, and gives the next one's cursor. Safe to repeat. */
  Optional<String> page(@Nullable String cursor) {
    stop.checkDraining();
    Step source = run.map().sourceStep();
    AtomicReference<@Nullable String> next = new AtomicReference<>();
    try {
      steps.retrying(
          Timings.LISTING,
          MigrationMap.byAccount(source.connections()),
          () -> {
            steps
                .clock()
                .watch(source.label(), "The listing", () -> next.set(list(cursor, source)));
            return true;
          });
      store();
    } finally {
      awaitStored();
    }
    return Optional.ofNullable(next.get());
  }

  private @Nullable String list(@Nullable String cursor, Step source) {
    try {
      return run.map().source().list(cursor, this, steps.context(source));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void add(Item item) {
    take(new ListingStore.Listed(item, null));
  }

  @Override
  public void failed(Item item, ItemException why) {
    log.info("failed while listing: {}: {}", item.label(), why.getMessage());
    take(new ListingStore.Listed(item, why));
  }

  @Override
  public void emptyFolder(Document folder) {
    if (run.options().mode() == RunOptions.Mode.SURVEY) {
      ledger.newFolders(run.job()).note(folder);
    } else {
      ledger.emptyFolders(run.job()).add(folder);
    }
  }

  @Override
  public void groups(Predicate<String> exists) {
    awaitStored();
    ledger.renumbering(run.job()).noteGoneGroups(exists);
  }

  private void take(ListingStore.Listed listed) {
    stop.checkDraining();
    steps.clock().progress();
    buffer.add(listed);
    buffered += listed.item().data().length();
    if (buffer.size() >= piece
        || buffered > MOST_DATA
        || (buffer.size() > 1 && System.nanoTime() - stored > PATIENCE_NANOS)) {
      store();
    }
  }

  /** Stores the piece in hand while the next is being listed. */
  private void store() {
    awaitStored();
    if (!buffer.isEmpty()) {
      List<ListingStore.Listed> listed = List.copyOf(buffer);
      buffer.clear();
      buffered = 0;
      storing =
          CompletableFuture.runAsync(() -> write(listed), work -> Threads.start("listing", work));
      if (samples) {
        awaitStored();
        if (store.atLimit()) {
          throw new FatalException("The sample is complete.", new Enough());
        }
      }
    }
    stored = System.nanoTime();
  }

  private void write(List<ListingStore.Listed> listed) {
    SourceHooks source = SourceHooks.of(run.map().source());
    List<Item> numbered =
        listed.stream()
            .filter(each -> each.failure() == null)
            .map(ListingStore.Listed::item)
            .filter(item -> source.numbering(item).isPresent())
            .toList();
    ledger.renumbering(run.job()).freeReusedKeys(numbered, run.id(), source::isAnother);
    RunCounts counts = store.add(listed);
    onBatches.run();
    failures.add(counts.of(ItemState.FAILED));
  }

  /**
   * A piece that could not be stored fails every later call too, so that no listing passes for
   * whole without it.
   */
  private void awaitStored() {
    try {
      storing.join();
    } catch (CompletionException e) {
      throw Failures.fatal(requireNonNull(e.getCause()), "The listing");
    }
  }

  private static ListingStore.Takes takes(JobRun run) {
    if (run.options().mode() == RunOptions.Mode.SURVEY) {
      return ListingStore.Takes.NOTHING;
    }
    if (run.routesOnly()) {
      return ListingStore.Takes.OUTDATED;
    }
    return run.options().redeliver()
        ? ListingStore.Takes.REDELIVERY
        : ListingStore.Takes.UNDELIVERED;
  }
}
