package dev.drover.tables;

/** The target refused one row of a bulk write, and said which. */
final class RefusedRow extends RuntimeException {
  private final long number;

  /** The number counts from 1. */
  RefusedRow(long number, String reason) {
    super(reason);
    this.number = number;
  }

  long number() {
    return number;
  }

  /** The same failure, counted from an earlier start. */
  RefusedRow after(long rows) {
    return new RefusedRow(rows + number, String.valueOf(getMessage()));
  }
}
