package dev.drover.engine.map;

import java.util.Map;
import java.util.OptionalInt;

/**
 * What a map is loaded with.
 *
 * @param secretsOptional lets a secret's variable stay unset until the secret is needed, for
 *     commands that may never connect
 */
public record Inputs(
    Map<String, String> parameters,
    Map<String, String> environment,
    OptionalInt batchSize,
    OptionalInt threads,
    boolean secretsOptional) {

  /** These parameters, in this process's environment. */
  public static Inputs of(Map<String, String> parameters) {
    return new Inputs(parameters, System.getenv(), OptionalInt.empty(), OptionalInt.empty(), false);
  }

  public Inputs withParameters(Map<String, String> parameters) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional);
  }

  public Inputs withEnvironment(Map<String, String> environment) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional);
  }

  public Inputs withPace(OptionalInt batchSize, OptionalInt threads) {
    return new Inputs(parameters, environment, batchSize, threads, secretsOptional);
  }

  public Inputs withSecretsOptional() {
    return new Inputs(parameters, environment, batchSize, threads, true);
  }
}
