package dev.drover.engine.run;

import dev.drover.api.FatalException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds {@code maxSessions} for each account across all the maps of a worker. */
public final class SessionLimits {
  /** A thread that waits for permits. Compared by identity. */
  private static final class Waiter {
    final Map<String, Integer> needs;

    Waiter(Map<String, Integer> needs) {
      this.needs = needs;
    }
  }

  /** The caps of each command in progress. The lowest holds. */
  private final List<Map<String, Integer>> caps = new ArrayList<>();

  private final Map<String, Integer> taken = new HashMap<>();
  private final Map<String, Integer> heldForRuns = new HashMap<>();
  private final List<Waiter> queue = new ArrayList<>();

  synchronized void enrol(Map<String, Integer> mapCaps) {
    caps.add(mapCaps);
  }

  synchronized void withdraw(Map<String, Integer> mapCaps) {
    caps.remove(mapCaps);
    notifyAll();
  }

  /** Takes all the permits at once, first come first served, holding none meanwhile. */
  synchronized void acquire(Map<String, Integer> needs, Stop stop) {
    Waiter waiter = new Waiter(needs);
    queue.add(waiter);
    try {
      while (!isFirst(waiter) || !available(needs)) {
        pause(stop);
      }
      needs.forEach((account, count) -> taken.merge(account, count, Integer::sum));
    } finally {
      queue.remove(waiter);
      notifyAll();
    }
  }

  synchronized void release(Map<String, Integer> permits) {
    permits.forEach((account, count) -> taken.merge(account, -count, Integer::sum));
    notifyAll();
  }

  /**
   * Takes a permit for a whole run. It waits until that leaves room for one of the run's batches,
   * or runs that each held one could starve each other for ever.
   */
  synchronized void hold(String account, int batchNeeds, Stop stop) {
    while (held(account) > 0 && held(account) + 1 + batchNeeds > cap(account)) {
      pause(stop);
    }
    heldForRuns.merge(account, 1, Integer::sum);
    try {
      acquire(Map.of(account, 1), stop);
    } catch (FatalException stopped) {
      heldForRuns.merge(account, -1, Integer::sum);
      throw stopped;
    }
  }

  /** As {@link #hold}, for a thread that holds a batch's permits already, and so must not wait. */
  synchronized boolean tryHold(String account) {
    boolean free = taken.getOrDefault(account, 0) < cap(account);
    if (free) {
      heldForRuns.merge(account, 1, Integer::sum);
      taken.merge(account, 1, Integer::sum);
    }
    return free;
  }

  synchronized void letGo(String account) {
    heldForRuns.merge(account, -1, Integer::sum);
    release(Map.of(account, 1));
  }

  /** Whether another thread waits for any of these accounts. */
  synchronized boolean wanted(Set<String> accounts) {
    return queue.stream()
        .anyMatch(waiter -> !Collections.disjoint(waiter.needs.keySet(), accounts));
  }

  private boolean isFirst(Waiter waiter) {
    return queue.subList(0, queue.indexOf(waiter)).stream()
        .allMatch(earlier -> Collections.disjoint(earlier.needs.keySet(), waiter.needs.keySet()));
  }

  private boolean available(Map<String, Integer> needs) {
    return needs.entrySet().stream()
        .allMatch(
            need -> {
              int busy = taken.getOrDefault(need.getKey(), 0);
              // Another map's cap may be below this one's need, which then runs alone.
              return busy + need.getValue() <= cap(need.getKey()) || busy == held(need.getKey());
            });
  }

  private int held(String account) {
    return heldForRuns.getOrDefault(account, 0);
  }

  private int cap(String account) {
    return caps.stream()
        .mapToInt(each -> each.getOrDefault(account, Integer.MAX_VALUE))
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private void pause(Stop stop) {
    stop.checkDraining();
    try {
      wait(100);
    } catch (InterruptedException e) {
      throw stop.interrupted();
    }
  }
}
