package dev.drover.engine.ledger;

/** How many receipts their targets bore out, and how many not. */
public record Verification(long same, long different, long missing, long unreadable) {
  public boolean clean() {
    return different + missing + unreadable == 0;
  }
}
