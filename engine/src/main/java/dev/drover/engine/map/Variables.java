package dev.drover.engine.map;

import java.nio.file.Path;
import java.util.Map;

/**
 * The names that every expression of a map can use: {@code param} and {@code env}.
 *
 * @param directory where relative paths start
 */
record Variables(Map<String, Object> parameters, Map<String, String> environment, Path directory) {
  Variables(Map<String, Object> parameters, Map<String, String> environment) {
    this(parameters, environment, Path.of(""));
  }
}
