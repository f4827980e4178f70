package dev.drover.worker.console;

/** The worker will not do what was asked. The message is for whoever asked. */
public final class RefusedException extends RuntimeException {
  /** Why not. */
  public enum Kind {
    INVALID,
    FORBIDDEN,
    UNKNOWN,
    CONFLICT,
    BUSY
  }

  private final Kind kind;

  private RefusedException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static RefusedException invalid(String message) {
    return new RefusedException(Kind.INVALID, message);
  }

  public static RefusedException forbidden(String message) {
    return new RefusedException(Kind.FORBIDDEN, message);
  }

  public static RefusedException unknown(String message) {
    return new RefusedException(Kind.UNKNOWN, message);
  }

  public static RefusedException conflict(String message) {
    return new RefusedException(Kind.CONFLICT, message);
  }

  public static RefusedException busy(String message) {
    return new RefusedException(Kind.BUSY, message);
  }

  public Kind kind() {
    return kind;
  }
}
