package dev.drover.engine.ledger;

import java.util.Optional;

/** What the engine itself remembers about a job, beside what its steps do. */
public final class JobFacts {
  static final String RETURNED = "(returned)";

  /**
   * {@link #hasReturned} of the item {@code i}. SQL cannot hash a long key, so any such key stands
   * for all.
   */
  static final String HAS_RETURNED =
      "(EXISTS (%1$s m.key = i.key) OR length(i.key) > %2$d AND EXISTS (%1$s m.key LIKE '%3$s%%'))"
          .formatted(
              "SELECT 1 FROM memory m WHERE m.job = i.job AND m.step = '" + RETURNED + "' AND",
              Database.LONGEST_NAME / 2,
              Database.HASHED);

  private static final String TAKEN_OVER = "taken over";
  private static final String GROUP = "group";
  private static final String SEPARATE = "separate";
  private static final String RESEMBLES = "resembles";
  private static final String MOVED = "moved";
  private static final String OF_JOB = "(job)";

  /** {@link #hasMoved} of the job of the item {@code i}. */
  static final String HAS_MOVED =
      "EXISTS (SELECT 1 FROM memory m WHERE m.job = i.job AND m.step = '%s' AND m.key = '%s')"
          .formatted(OF_JOB, MOVED);

  private final Database database;
  private final StepMemory facts;
  private final StepMemory returned;
  private final Job job;

  JobFacts(Database database, Job job) {
    this.database = database;
    this.job = job;
    facts = new StepMemory(database, job.id(), OF_JOB);
    returned = new StepMemory(database, job.id(), RETURNED);
  }

  /** Hands the job what it has adopted so far, and what its next run adopts. */
  public void takeOver() {
    long last = database.number("SELECT max(id) FROM runs WHERE job = ?", job.id());
    facts.put(TAKEN_OVER, Long.toString(last));
  }

  /** What was adopted up to this run has been handed over; 0 if nothing has. */
  public long takenOverUpTo() {
    return facts
        .get(TAKEN_OVER)
        .map(
            last -> {
              long before = Long.parseLong(last);
              return Math.max(
                  before,
                  database.number(
                      "SELECT min(id) FROM runs WHERE job = ? AND mode <> 'survey' AND id > ?",
                      job.id(),
                      before));
            })
        .orElse(0L);
  }

  /** Notes a key that was gone from the source and is back, perhaps as another document. */
  public void markReturned(String key) {
    returned.putIfAbsent(key, "");
  }

  /** Whether the key's earlier deliveries may be the last copies of something else. */
  public boolean hasReturned(String key) {
    return returned.get(key).isPresent();
  }

  public void clearReturned(String key) {
    returned.remove(key);
  }

  /** Notes whether the job has a new source that no run has been all through yet. */
  public void setMoved(boolean moved) {
    if (moved) {
      facts.put(MOVED, "");
    } else {
      facts.remove(MOVED);
    }
  }

  /** Whether its keys may stand for other documents than they did, if the new source is another. */
  public boolean hasMoved() {
    return facts.get(MOVED).isPresent();
  }

  /** Records that the user says that this is no other job under a new name. */
  public void markSeparate() {
    facts.put(SEPARATE, "");
  }

  /** Jobs of one group, as the rows of one {@code --each} are, are known to be different jobs. */
  public void joinGroup(String group) {
    facts.put(GROUP, group);
  }

  public void markResembles(Job other) {
    facts.put(RESEMBLES, Long.toString(other.id()));
  }

  /** The id of the job that a run has taken this one for. */
  public Optional<Long> resembles() {
    return facts.get(RESEMBLES).map(Long::valueOf);
  }

  public boolean isSeparate() {
    return facts.get(SEPARATE).isPresent();
  }

  String group() {
    return facts.get(GROUP).orElse("");
  }
}
