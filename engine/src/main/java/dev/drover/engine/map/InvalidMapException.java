package dev.drover.engine.map;

import java.util.List;
import java.util.stream.Collectors;

/** A map cannot be used. Nothing was touched. */
public final class InvalidMapException extends RuntimeException {
  private final List<Problem> problems;

  InvalidMapException(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
    this.problems = List.copyOf(problems);
  }

  public List<Problem> problems() {
    return problems;
  }
}
