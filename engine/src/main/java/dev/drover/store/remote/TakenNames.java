package dev.drover.store.remote;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the threads of a run which names may be taken. If the prefix held little when the run
 * began, one listing answers for every name, and an upload takes one round trip. The upload's
 * condition catches what has appeared since.
 */
public final class TakenNames {
  private final int mostPages;
  private boolean settled;

  /** The hash codes of the targets. Null when each has to be looked up. */
  private @Nullable Set<Integer> listed;

  /** With no pages, every name is looked up. */
  public TakenNames(int mostPages) {
    this.mostPages = mostPages;
  }

  /** For a new run. */
  public synchronized void reset() {
    settled = false;
  }

  /** Someone else writes here too. */
  synchronized void outdated() {
    settled = true;
    listed = null;
  }

  synchronized boolean mayHold(String target, ObjectStore store) {
    if (!settled) {
      listed = listUnlessLarge(store);
      settled = true;
    }
    return listed == null || listed.contains(target.hashCode());
  }

  private @Nullable Set<Integer> listUnlessLarge(ObjectStore store) {
    Set<Integer> targets = new HashSet<>();
    String token = null;
    for (int pages = 0; pages < mostPages; pages++) {
      ObjectPage page = store.page(token);
      page.objects().forEach(object -> targets.add(object.target().hashCode()));
      token = page.next();
      if (token == null) {
        return targets;
      }
    }
    return null;
  }
}
