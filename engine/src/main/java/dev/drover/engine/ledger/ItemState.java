package dev.drover.engine.ledger;

/** Where a listed item stands. Every item is in exactly one state, so the counts balance. */
public enum ItemState {
  DELIVERED,
  UNCHANGED,
  FILTERED,
  VANISHED,
  FAILED,
  IN_DOUBT,
  PENDING
}
