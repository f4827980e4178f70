package dev.drover.worker.console;

import dev.drover.api.Secret;
import dev.drover.engine.ledger.Decision;
import dev.drover.support.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request for a job.
 *
 * @param run its parameters and limits
 * @param fields those of the action's {@link JobAction#fields} that were given, as text
 */
public record JobOrder(JobAction action, RunRequest run, Map<String, String> fields) {
  @Nullable String optional(String name) {
    return fields.get(name);
  }

  String required(String name) {
    String value = fields.getOrDefault(name, "");
    if (value.isBlank()) {
      throw RefusedException.invalid(
          "Give \"%s\", which %s needs.".formatted(name, Json.name(action)));
    }
    return value;
  }

  /** The worker's own login name would tell an auditor nothing, so the person must be named. */
  Decision decision() {
    return Decision.now(Secret.redact(required("reason")), required("person"));
  }
}
