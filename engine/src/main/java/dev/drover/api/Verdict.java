package dev.drover.api;

/** How a target compares with a receipt. {@code reason} is empty when they are the same. */
public record Verdict(State state, String reason) {
  /** What could not be read is {@link #UNREADABLE}, never {@link #SAME}. */
  public enum State {
    SAME,
    DIFFERENT,
    MISSING,
    UNREADABLE
  }

  public static Verdict same() {
    return new Verdict(State.SAME, "");
  }

  public static Verdict different(String reason) {
    return new Verdict(State.DIFFERENT, reason);
  }

  public static Verdict missing(String reason) {
    return new Verdict(State.MISSING, reason);
  }

  public static Verdict unreadable(String reason) {
    return new Verdict(State.UNREADABLE, reason);
  }
}
