package dev.drover.worker.console;

import dev.drover.api.Secret;
import dev.drover.engine.control.Failures;
import dev.drover.engine.map.Catalog;
import dev.drover.engine.map.Inputs;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.map.MapLoader;
import dev.drover.engine.map.MapText;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Outline;
import dev.drover.engine.map.Problem;
import dev.drover.engine.map.Schedule;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A file in the maps folder, as it was last read.
 *
 * @param name the map's own; or its file's, if it has none that it can be served by
 */
public record ServedMap(
    String name,
    String file,
    MapText text,
    Outline outline,
    Status status,
    List<Problem> problems,
    List<Problem> warnings,
    @Nullable Schedule schedule) {
  public ServedMap {
    problems = redacted(problems);
    warnings = redacted(warnings);
  }

  /** A problem may quote a value, and an auditor sees it. */
  private static List<Problem> redacted(List<Problem> problems) {
    return problems.stream()
        .map(
            each ->
                new Problem(each.file(), each.line(), each.path(), Secret.redact(each.message())))
        .toList();
  }

  /** Whether it can be started. */
  public enum Status {
    READY,
    /** It is valid, but the variable or file of a secret is missing. */
    NEEDS_SECRET,
    INVALID
  }

  /** Checks a map as far as can be done without the parameters that each run is to be given. */
  public static ServedMap check(String file, MapText text, Catalog catalog, Inputs inputs) {
    Outline outline = Outline.EMPTY;
    try {
      outline = Outline.of(catalog, text);
      if (outline.name().contains("${")) {
        return invalid(
            file,
            text,
            outline,
            "name",
            "A served map needs a fixed name. Take the expression out of it.");
      }
      return load(file, text, outline, catalog, inputs);
    } catch (InvalidMapException e) {
      return new ServedMap(
          file, file, text, outline, Status.INVALID, e.problems(), List.of(), null);
    } catch (RuntimeException | LinkageError e) {
      return invalid(
          file,
          text,
          outline,
          "",
          Secret.redact(String.valueOf(Failures.fatal(e, "Loading the map").getMessage())));
    }
  }

  private static ServedMap load(
      String file, MapText text, Outline outline, Catalog catalog, Inputs inputs) {
    String name = outline.name().isBlank() ? file : outline.name();
    Map<String, String> given = new HashMap<>(inputs.parameters());
    given.keySet().retainAll(text.parameters());
    Set<String> awaited =
        outline.parameters().stream()
            .filter(each -> each.required() && !given.containsKey(each.name()))
            .map(each -> "parameters." + each.name())
            .collect(Collectors.toSet());
    Predicate<Problem> counts = problem -> outline.scheduled() || !awaited.contains(problem.path());
    List<Problem> problems;
    try {
      MigrationMap map = MapLoader.load(catalog, text, inputs.withParameters(given));
      return new ServedMap(
          name,
          file,
          text,
          outline,
          Status.READY,
          List.of(),
          map.warnings(),
          map.settings().schedule());
    } catch (InvalidMapException e) {
      problems = e.problems().stream().filter(counts).toList();
    }
    Status status = problems.isEmpty() ? Status.READY : Status.NEEDS_SECRET;
    // Kept, so that each time that is missed for want of a secret is logged and counted.
    Schedule schedule = null;
    if (status != Status.READY) {
      try {
        schedule =
            MapLoader.load(catalog, text, inputs.withParameters(given).withSecretsOptional())
                .settings()
                .schedule();
      } catch (InvalidMapException e) {
        status = e.problems().stream().anyMatch(counts) ? Status.INVALID : status;
      }
    }
    return new ServedMap(name, file, text, outline, status, problems, List.of(), schedule);
  }

  static ServedMap unreadable(String file, InvalidMapException why) {
    return new ServedMap(
        file,
        file,
        MapText.of(file, ""),
        Outline.EMPTY,
        Status.INVALID,
        why.problems(),
        List.of(),
        null);
  }

  ServedMap duplicateOf(ServedMap other) {
    return invalid(
        file,
        text,
        outline,
        "name",
        "%s is also called \"%s\". Rename one.".formatted(other.file(), name));
  }

  private static ServedMap invalid(
      String file, MapText text, Outline outline, String path, String message) {
    return new ServedMap(
        file,
        file,
        text,
        outline,
        Status.INVALID,
        List.of(new Problem(text.origin(), 0, path, message)),
        List.of(),
        null);
  }

  public boolean ready() {
    return status == Status.READY;
  }

  public Optional<ZonedDateTime> nextRun() {
    return Optional.ofNullable(schedule).flatMap(times -> times.after(Instant.now()));
  }
}
