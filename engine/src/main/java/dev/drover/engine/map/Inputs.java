package dev.drover.engine.map;

import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What a map is loaded with.
 *
 * @param secretsOptional lets a secret's variable stay unset until the secret is needed, for
 *     commands that may never connect
 * @param directory where relative paths start
 */
public record Inputs(
    Map<String, String> parameters,
    Map<String, String> environment,
    OptionalInt batchSize,
    OptionalInt threads,
    boolean secretsOptional,
    Path directory) {

  /** These parameters, in this process's environment and working directory. */
  public static Inputs of(Map<String, String> parameters) {
    return new Inputs(
        parameters,
        System.getenv(),
        OptionalInt.empty(),
        OptionalInt.empty(),
        false,
        Path.of("").toAbsolutePath());
  }

  public Inputs withParameters(Map<String, String> parameters) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional, directory);
  }

  public Inputs withEnvironment(Map<String, String> environment) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional, directory);
  }

  public Inputs withPace(OptionalInt batchSize, OptionalInt threads) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional, directory);
  }

  public Inputs withSecretsOptional() {
    return new Inputs(parameters, environment, batchSize, threads, true, directory);
  }

  public Inputs withDirectory(Path directory) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional, directory);
  }
}
