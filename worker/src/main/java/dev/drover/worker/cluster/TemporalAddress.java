package dev.drover.worker.cluster;

import dev.drover.api.Secret;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Temporal.
 *
 * @param target {@code HOST:PORT}
 * @param tls null for a plain connection
 */
public record TemporalAddress(
    String target, String namespace, @Nullable Tls tls, @Nullable Secret apiKey) {
  /**
   * PEM files, any of which may be absent.
   *
   * @param authority what the server's certificate is checked against, in place of Java's list
   * @param certificate with {@code key}, what the client proves itself by
   * @param serverName the name on the server's certificate, if that is not the host's
   */
  public record Tls(
      @Nullable Path authority,
      @Nullable Path certificate,
      @Nullable Path key,
      @Nullable String serverName) {}
}
