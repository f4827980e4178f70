package dev.drover.api;

/** What became of an intent that has no receipt. */
public sealed interface Finding {
  /** All of it arrived. */
  record Delivered(Receipt receipt) implements Finding {}

  /** Some of it arrived. The document is written again, with this as {@link Write#previous}. */
  record Partial(Receipt receipt) implements Finding {}

  /** The target is as it was before the intent. */
  record Absent() implements Finding {}

  /** The target cannot tell. The item is parked in doubt, for a person to settle. */
  record Unknown(String reason) implements Finding {}
}
