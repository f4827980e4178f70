package dev.drover.documentum;

import dev.drover.api.Secret;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Another way to reach a repository than REST Services, such as DFC. Drover finds providers with
 * {@link java.util.ServiceLoader}, and a connection chooses one with {@code implementation}.
 */
public interface RepositoryProvider {
  /** What a map calls it. */
  String name();

  /** Logs in. A rejected login must be a {@link FatalException}. */
  Repository open(Login login) throws IOException;

  /**
   * A connection's options.
   *
   * @param dfcProperties the entries of the connection's {@code dfc.properties}, if it names one
   */
  record Login(
      @Nullable URI url,
      String repository,
      @Nullable String username,
      @Nullable Secret password,
      Map<String, String> dfcProperties,
      Duration timeout) {
    /** Leaves out the DFC properties, which may hold a password. */
    @Override
    public String toString() {
      return username + "@" + repository;
    }
  }
}
