package dev.drover.engine.map;

import dev.drover.api.Secret;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Gathers a map's errors and warnings, so that all are reported at once. */
final class Problems {
  private final String file;
  private final List<Problem> errors = new ArrayList<>();
  private final List<Problem> warnings = new ArrayList<>();

  Problems(String file) {
    this.file = file;
  }

  void error(Node.Place place, String message) {
    errors.add(new Problem(file, place.line(), place.path(), Secret.redact(message)));
  }

  void warn(Node.Place place, String message) {
    warnings.add(new Problem(file, place.line(), place.path(), Secret.redact(message)));
  }

  boolean any() {
    return !errors.isEmpty();
  }

  List<Problem> warnings() {
    return List.copyOf(warnings);
  }

  InvalidMapException refusal() {
    return new InvalidMapException(
        errors.stream().distinct().sorted(Comparator.comparingInt(Problem::line)).toList());
  }
}
