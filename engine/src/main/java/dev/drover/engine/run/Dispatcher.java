package dev.drover.engine.run;

import dev.drover.api.Item;
import dev.drover.engine.ledger.Batches;
import dev.drover.engine.map.MigrationMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands a run's batches to its threads, within the limits of groups, sessions and throttling. */
final class Dispatcher implements BatchRun.Pacer {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);
  private static final int PAGE = 16;

  private final Execution execution;
  private final int mostGroups;
  private final int threads;
  private final int threadsWhileListing;

  /**
   * Batches read from the ledger and not yet taken: a page, plus those that wait for their group.
   */
  private final List<Batches.Batch> waiting = new ArrayList<>();

  private final Map<String, Integer> runningByGroup = new HashMap<>();
  private final Set<String> paused = new HashSet<>();
  private long lastRead;
  private boolean listing = true;
  private int running;
  private int resuming;
  private int allowed;
  private int successes;
  private long lowered = System.nanoTime() - TimeUnit.SECONDS.toNanos(1);

  Dispatcher(Execution execution) {
    this.execution = execution;
    MigrationMap map = execution.map();
    mostGroups = map.pace().groups();
    threads = Math.max(1, map.batchesBeside(List.of()));
    threadsWhileListing = Math.max(1, map.batchesBeside(map.sourceStep().connections()));
    allowed = threads;
  }

  int threads() {
    return threads;
  }

  /** One thread's life: batch after batch, until there are none or the run stops. */
  void work(Station station) {
    Batches.Batch batch = null;
    try {
      while (!isOver() || batch != null) {
        batch = exchange(batch);
        if (batch != null) {
          new BatchRun(station, batch, this).run();
        } else if (isThrottled()) {
          station.sessions().close();
        } else {
          station.sessions().yieldIfWanted();
        }
      }
    } finally {
      giveBack(batch);
    }
  }

  synchronized void listed() {
    notifyAll();
  }

  synchronized void listingEnded() {
    listing = false;
    notifyAll();
  }

  /**
   * Gives a finished batch back and takes the next in one move, so that a thread with open sessions
   * keeps its place. With nothing to take, it waits briefly and gives null.
   */
  private synchronized Batches.@Nullable Batch exchange(Batches.@Nullable Batch finished) {
    giveBack(finished);
    if (finished != null && allowed < threads && ++successes >= 2 * allowed) {
      successes = 0;
      allowed++;
    }
    boolean room =
        resuming == 0 && running < Math.min(allowed, listing ? threadsWhileListing : threads);
    Batches.Batch next = room && !execution.stop().draining() ? take() : null;
    if (next != null) {
      running++;
      runningByGroup.merge(next.group().name(), 1, Integer::sum);
    } else if (!isOver()) {
      await();
    }
    return next;
  }

  private synchronized void giveBack(Batches.@Nullable Batch batch) {
    if (batch != null) {
      running--;
      runningByGroup.merge(batch.group().name(), -1, Integer::sum);
      runningByGroup.remove(batch.group().name(), 0);
      notifyAll();
    }
  }

  private Batches.@Nullable Batch take() {
    for (int index = 0; index < waiting.size() || (mayReadOn() && readMore()); index++) {
      Item.Group group = waiting.get(index).group();
      int busy = runningByGroup.getOrDefault(group.name(), 0);
      if (busy > 0 ? busy < group.limit() : runningByGroup.size() < mostGroups) {
        return waiting.remove(index);
      }
    }
    return null;
  }

  /** A group's batches lie together, so past one that may not start, none may. */
  private boolean mayReadOn() {
    return waiting.isEmpty()
        || runningByGroup.containsKey(waiting.get(waiting.size() - 1).group().name());
  }

  private boolean readMore() {
    int before = waiting.size();
    while (waiting.size() == before) {
      List<Batches.Batch> page =
          execution.ledger().batches().after(execution.run(), lastRead, PAGE);
      if (page.isEmpty()) {
        return false;
      }
      lastRead = page.get(page.size() - 1).id();
      page.stream().filter(batch -> !paused.contains(batch.group().name())).forEach(waiting::add);
    }
    return true;
  }

  private synchronized boolean isOver() {
    return execution.stop().draining() || (!listing && waiting.isEmpty() && !readMore());
  }

  private synchronized boolean isThrottled() {
    return allowed < threads;
  }

  @Override
  public boolean throttled(BooleanSupplier pause) {
    stepOut();
    try {
      return pause.getAsBoolean();
    } finally {
      stepIn();
    }
  }

  private synchronized void stepOut() {
    // Threads that are refused together are one signal, not several.
    if (allowed > 1 && System.nanoTime() - lowered >= TimeUnit.SECONDS.toNanos(1)) {
      lowered = System.nanoTime();
      allowed /= 2;
      log.warn("The server is throttling. Running {} at a time until it recovers.", allowed);
    }
    successes = 0;
    running--;
  }

  private synchronized void stepIn() {
    resuming++;
    while (running >= allowed && !execution.stop().aborting()) {
      await();
    }
    resuming--;
    running++;
  }

  @Override
  public synchronized void pause(Item.Group group) {
    paused.add(group.name());
    waiting.removeIf(batch -> batch.group().name().equals(group.name()));
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private void await() {
    try {
      wait(100);
    } catch (InterruptedException e) {
      execution.stop().abort();
    }
  }
}
