package dev.drover.engine.ledger;

import dev.drover.api.ItemException;
import org.jspecify.annotations.Nullable;

/**
 * How an item ended in a run.
 *
 * @param cause what failures are grouped by
 */
public record Outcome(
    long item,
    ItemState state,
    @Nullable String cause,
    @Nullable String error,
    @Nullable String warning) {

  public static Outcome failed(long item, ItemException why) {
    return new Outcome(item, ItemState.FAILED, why.kind(), why.getMessage(), null);
  }
}
