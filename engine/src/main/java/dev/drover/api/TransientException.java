package dev.drover.api;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Trying again may work. The engine closes the thread's sessions, backs off and retries. */
public final class TransientException extends DroverException {
  private final @Nullable Duration throttle;

  public TransientException(String message) {
    this(message, null, null);
  }

  public TransientException(String message, Throwable cause) {
    this(message, cause, null);
  }

  private TransientException(
      String message, @Nullable Throwable cause, @Nullable Duration throttle) {
    super(message, cause);
    this.throttle = throttle;
  }

  /**
   * The server asks for less traffic. The engine waits at least {@code retryAfter} (zero if the
   * server names no time), lowers the concurrency, and raises it again as batches succeed.
   */
  public static TransientException throttled(String message, Duration retryAfter) {
    return new TransientException(message, null, retryAfter);
  }

  /** The least wait, if the server is throttling. */
  public Optional<Duration> throttle() {
    return Optional.ofNullable(throttle);
  }
}
