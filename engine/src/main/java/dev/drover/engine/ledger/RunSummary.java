package dev.drover.engine.ledger;

import org.jspecify.annotations.Nullable;

/**
 * A run's counts, as {@code --json} prints them. Those from {@code listed} to {@code pending} are
 * items, and {@code listed} is the sum of the others.
 *
 * @param goneFromSource earlier deliveries that a complete listing no longer holds
 * @param documents with {@code bytes} and {@code rows}: what this run wrote
 * @param error why a failed run had to stop
 */
public record RunSummary(
    String runId,
    String map,
    Status status,
    long listed,
    long delivered,
    long unchanged,
    long filtered,
    long vanished,
    long failed,
    long inDoubt,
    long pending,
    long goneFromSource,
    long documents,
    long bytes,
    long rows,
    double seconds,
    @Nullable String error) {

  /** How a run stands. */
  public enum Status {
    RUNNING,
    COMPLETE,
    /** It reached its end, with failures or differences. */
    INCOMPLETE,
    /** It was stopped or killed, and can be resumed. */
    STOPPED,
    /** It could not go on. */
    FAILED
  }

  public long count(ItemState state) {
    return switch (state) {
      case DELIVERED -> delivered;
      case UNCHANGED -> unchanged;
      case FILTERED -> filtered;
      case VANISHED -> vanished;
      case FAILED -> failed;
      case IN_DOUBT -> inDoubt;
      case PENDING -> pending;
    };
  }
}
