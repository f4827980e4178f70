package dev.drover.engine.map;

import dev.drover.api.Option;
import java.time.Duration;

/** How a map retries transient failures. */
public record Retry(
    @Option(
            value = "Tries in a row with no progress, the first included.",
            fallback = "" + DEFAULT_ATTEMPTS,
            min = 1)
        int attempts,
    @Option(value = "The first wait. Each later one is twice as long.", fallback = "1s", min = 0)
        Duration delay,
    @Option(value = "The longest wait.", fallback = "1m", min = 0) Duration maxDelay,
    @Option(value = "How long a throttling server is waited out.", fallback = "25h", min = 0)
        Duration maxThrottle) {
  public static final int DEFAULT_ATTEMPTS = 6;
}
