package dev.drover.worker.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.drover.engine.job.RunOptions;
import dev.drover.engine.ledger.ItemGroup;
import dev.drover.engine.ledger.ItemGroups;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Scalars;
import dev.drover.engine.map.Suggestions;
import dev.drover.support.Json;
import dev.drover.worker.console.ItemFinder;
import dev.drover.worker.console.JobAction;
import dev.drover.worker.console.JobOrder;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.Role;
import dev.drover.worker.console.RunRequest;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a request, whether they came as JSON, a form or a query. */
final class RequestFields {
  static final int MAX_BODY_BYTES = 64 << 10;
  static final int MAX_UPLOAD_BYTES = 4 << 20;
  static final int MAX_PAGE_SIZE = 500;
  static final int DEFAULT_PAGE_SIZE = 50;
  static final int MAX_OFFSET = 10_000;
  static final String PARAMETER_FIELD = "param.";

  static final Set<String> START =
      Set.of("parameters", "dryRun", "redeliver", "limit", "stopAfter", "batchSize", "threads");
  static final Set<String> CONTINUE =
      Set.of("parameters", "redeliver", "limit", "stopAfter", "batchSize", "threads");
  static final Set<String> RETRY =
      Set.of("parameters", "cause", "limit", "stopAfter", "batchSize", "threads");
  static final Set<String> VERIFY = Set.of("parameters", "threads");

  private final Map<String, Object> fields;

  private RequestFields(Map<String, Object> fields) {
    this.fields = fields;
  }

  /**
   * A body may be left out. A misspelt {@code dryRun} must not become a real run, so no field is
   * ignored.
   */
  static RequestFields json(Context request, Set<String> known) {
    return parse(request, request.body(), known);
  }

  /** The same, for a body that holds a map or a file. */
  static RequestFields upload(Context request, Set<String> known) throws IOException {
    byte[] body = request.bodyInputStream().readNBytes(MAX_UPLOAD_BYTES + 1);
    if (body.length > MAX_UPLOAD_BYTES) {
      throw new HttpResponseException(413, "");
    }
    return parse(request, new String(body, UTF_8), known);
  }

  private static RequestFields parse(Context request, String body, Set<String> known) {
    if (!request.queryParamMap().isEmpty()) {
      throw RefusedException.invalid("Send these settings as a JSON body, not in the address.");
    }

    Map<String, Object> fields;
    try {
      fields = body.isBlank() ? Map.of() : Json.object(body);
    } catch (IllegalArgumentException e) {
      fields = null;
    }
    if (fields == null) {
      throw RefusedException.invalid(
          "The body is not a JSON object. Send one such as {\"parameters\": {\"user\": \"ada\"}}.");
    }
    for (String name : fields.keySet()) {
      if (!known.contains(name)) {
        throw RefusedException.invalid(
            "There is no field \"%s\". %s".formatted(name, Suggestions.hint(name, known)));
      }
    }
    return new RequestFields(fields);
  }

  static RequestFields form(Context request) {
    return filledIn(request.formParamMap());
  }

  static RequestFields query(Context request) {
    return filledIn(request.queryParamMap());
  }

  private static RequestFields filledIn(Map<String, List<String>> given) {
    Map<String, Object> parameters = new LinkedHashMap<>();
    Map<String, Object> fields = new HashMap<>();
    given.forEach(
        (name, values) ->
            values.stream()
                .filter(value -> !value.isEmpty())
                .findFirst()
                .ifPresent(
                    value -> {
                      if (name.startsWith(PARAMETER_FIELD)) {
                        parameters.put(name.substring(PARAMETER_FIELD.length()), value);
                      } else {
                        fields.put(name, value);
                      }
                    }));
    fields.put("parameters", parameters);
    return new RequestFields(fields);
  }

  RunRequest runRequest(RunOptions.Mode mode) {
    RunOptions options =
        RunOptions.of(mode)
            .withCause(mode == RunOptions.Mode.RETRY ? text("cause").orElse(null) : null)
            .withRedeliver(flag("redeliver"))
            .withLimit(number("limit", 1, Long.MAX_VALUE).orElse(Long.MAX_VALUE))
            .withStopAfter(text("stopAfter").map(RequestFields::duration).orElse(null));
    return new RunRequest(
        parameters(),
        options,
        count("batchSize", MigrationMap.LARGEST_BATCH),
        count("threads", MigrationMap.MOST_THREADS),
        flag("dryRun"),
        false);
  }

  /** Only the fields that the action takes count. */
  JobOrder order(JobAction action, Role role) {
    Map<String, Object> own = new HashMap<>(fields);
    own.keySet().retainAll(action.fields());
    RequestFields taken = new RequestFields(own);
    Map<String, String> texts = new HashMap<>();
    own.keySet().stream()
        .filter(name -> !name.equals("parameters"))
        .forEach(name -> text(name).ifPresent(value -> texts.put(name, value)));
    return new JobOrder(
        action, taken.runRequest(RunOptions.Mode.RUN).withParameters(parameters(), role), texts);
  }

  String required(String name) {
    return text(name).orElseThrow(() -> RefusedException.invalid("Give \"" + name + "\"."));
  }

  @Nullable Object value(String name) {
    return fields.get(name);
  }

  /** The entries of a list, which may be left out. */
  List<?> list(String name) {
    if (requireNonNullElse(fields.get(name), List.of()) instanceof List<?> entries) {
      return entries;
    }
    throw RefusedException.invalid(name + " must be a list.");
  }

  List<RequestFields> objects(String name) {
    return list(name).stream()
        .map(
            entry -> {
              if (!(entry instanceof Map<?, ?> object)) {
                throw RefusedException.invalid(name + " must be a list of objects.");
              }
              Map<String, Object> own = new HashMap<>();
              object.forEach((key, value) -> own.put(key.toString(), value));
              return new RequestFields(own);
            })
        .toList();
  }

  /** A part of the address that names a constant. */
  static <E extends Enum<E>> E inPath(Context request, String name, Class<E> type) {
    return new RequestFields(Map.of(name, request.pathParam(name)))
        .choice(name, type)
        .orElseThrow();
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(fields.get(name)).map(value -> scalar(name, value));
  }

  boolean flag(String name) {
    return switch (text(name).orElse("false")) {
      case "true" -> true;
      case "false" -> false;
      default -> throw RefusedException.invalid(name + " must be true or false.");
    };
  }

  Optional<Long> number(String name, long least, long most) {
    return text(name)
        .map(String::strip)
        .map(
            text -> {
              if (!text.matches("[0-9]{1,18}")
                  || Long.parseLong(text) < least
                  || Long.parseLong(text) > most) {
                throw RefusedException.invalid(
                    "%s must be a whole number%s."
                        .formatted(
                            name,
                            most == Long.MAX_VALUE
                                ? ", at least " + least
                                : " from " + least + " to " + most));
              }
              return Long.parseLong(text);
            });
  }

  int pageSize() {
    return count("limit", MAX_PAGE_SIZE).orElse(DEFAULT_PAGE_SIZE);
  }

  int offset() {
    return offset(Integer.MAX_VALUE - MAX_PAGE_SIZE);
  }

  int offset(int deepest) {
    return number("offset", 0, deepest).orElse(0L).intValue();
  }

  <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    List<E> choices = List.of(type.getEnumConstants());
    return text(name)
        .map(
            text ->
                choices.stream()
                    .filter(each -> Json.name(each).equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            RefusedException.invalid(
                                "%s must be one of: %s."
                                    .formatted(
                                        name,
                                        choices.stream()
                                            .map(Json::name)
                                            .collect(Collectors.joining(", "))))));
  }

  /** A page of the job's items, or of those that have the text {@code q}. */
  ItemFinder.Hits items(ItemFinder finder, @Nullable Job job) {
    String wanted = text("q").orElse("").strip();
    ItemGroups.Selection selection =
        new ItemGroups.Selection(
            choice("state", ItemGroup.class).orElse(null), text("cause").orElse(null));
    if (job == null && (wanted.isEmpty() || !selection.equals(ItemGroups.Selection.ALL))) {
      throw RefusedException.invalid(
          "Give q alone: a part of a name, path, subject, sender, Message-ID or target.");
    }
    return job == null || !wanted.isEmpty()
        ? finder.search(job, selection, wanted, offset(), pageSize())
        : finder.page(
            job, selection, number("after", 0, Long.MAX_VALUE).orElse(0L), offset(), pageSize());
  }

  static long itemId(Context request) {
    return new RequestFields(Map.of("item", request.pathParam("item")))
        .number("item", 1, Long.MAX_VALUE)
        .orElseThrow();
  }

  private OptionalInt count(String name, int most) {
    return number(name, 1, most).stream().mapToInt(Long::intValue).findFirst();
  }

  Map<String, String> parameters() {
    if (!(requireNonNullElse(fields.get("parameters"), Map.of()) instanceof Map<?, ?> given)) {
      throw RefusedException.invalid("parameters must be an object of names and values.");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    given.forEach(
        (name, value) ->
            parameters.put(name.toString(), scalar("The parameter \"" + name + "\"", value)));
    return parameters;
  }

  private static String scalar(String name, @Nullable Object value) {
    if (value == null || value instanceof Map || value instanceof List) {
      throw RefusedException.invalid(name + " must be a text, a number, true or false.");
    }
    return value.toString();
  }

  private static Duration duration(String text) {
    String expected = "stopAfter must be a duration such as 90s, 45m or 2h30m, and at most a year.";
    try {
      Duration duration = Scalars.duration(text.strip());
      if (duration.toMillis() < 1 || duration.toDays() > 366) {
        throw RefusedException.invalid(expected);
      }
      return duration;
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw RefusedException.invalid(expected);
    }
  }
}
