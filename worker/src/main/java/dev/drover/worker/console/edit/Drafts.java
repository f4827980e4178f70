package dev.drover.worker.console.edit;

import dev.drover.api.FatalException;
import dev.drover.engine.control.Stop;
import dev.drover.engine.job.Engine;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.engine.map.MapDraft;
import dev.drover.engine.map.MapLoader;
import dev.drover.engine.map.MapText;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Outline;
import dev.drover.engine.map.Parameter;
import dev.drover.engine.map.Problem;
import dev.drover.engine.rehearsal.Diagnosis;
import dev.drover.engine.rehearsal.Preview;
import dev.drover.worker.console.MapFolder;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.ServedMap;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks and tries a map that has not been saved. It writes to no target and no ledger. */
public final class Drafts {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /**
   * A draft, as the editor shows it.
   *
   * @param value null if the text is no JSON
   */
  public record Checked(
      String text,
      @Nullable Object value,
      List<MapDraft.Place> places,
      ServedMap.Status status,
      List<Problem> problems,
      List<Problem> warnings,
      List<Parameter> parameters) {}

  private final MapFolder maps;
  private final Engine engine;
  private final SpeltSecrets secrets;

  public Drafts(MapFolder maps, Engine engine) {
    this.maps = maps;
    this.engine = engine;
    secrets = new SpeltSecrets(maps.catalog());
  }

  /** Applies the edits, and finds every problem. */
  public Checked check(String text, List<Edit> edits) {
    MapDraft draft;
    try {
      draft = new MapDraft(text);
    } catch (InvalidMapException e) {
      return new Checked(
          text, null, List.of(), ServedMap.Status.INVALID, e.problems(), List.of(), List.of());
    }
    for (Edit edit : edits) {
      draft = edit.applyTo(draft);
    }
    MapText changed = MapText.of("", draft.text());
    // Loading it would take each half-typed password for a secret, and mask it wherever it stands.
    List<Problem> spelt = secrets.in(draft);
    if (!spelt.isEmpty()) {
      return new Checked(
          draft.text(),
          draft.value(),
          draft.places(),
          ServedMap.Status.INVALID,
          spelt,
          List.of(),
          Outline.of(maps.catalog(), changed).parameters());
    }
    ServedMap map = ServedMap.check("", changed, maps.catalog(), maps.inputs());
    return new Checked(
        draft.text(),
        draft.value(),
        draft.places(),
        status(map),
        map.problems(),
        map.warnings(),
        map.outline().parameters());
  }

  /** A variable that is not set is no fault of the text, even if it holds no secret. */
  private static ServedMap.Status status(ServedMap map) {
    return !map.ready()
            && map.problems().stream()
                .allMatch(problem -> problem.message().startsWith("The environment variable "))
        ? ServedMap.Status.NEEDS_SECRET
        : map.status();
  }

  /** Refuses a draft that is invalid, or spells a secret out. */
  Checked valid(String text) {
    Checked checked = check(text, List.of());
    if (checked.status() == ServedMap.Status.INVALID) {
      throw RefusedException.invalid(
          checked.problems().stream()
              .map(each -> (each.line() > 0 ? "Line " + each.line() + ": " : "") + each.message())
              .collect(Collectors.joining("\n")));
    }
    return checked;
  }

  /** As {@code doctor} does. */
  public Diagnosis test(String text, Map<String, String> parameters) {
    return patiently(stop -> Diagnosis.of(engine, load(text, parameters), stop));
  }

  /** As {@code preview} does. */
  public Preview preview(String text, Map<String, String> parameters, int items) {
    return patiently(stop -> Preview.of(engine, load(text, parameters), items, stop));
  }

  private MigrationMap load(String text, Map<String, String> given) {
    Checked checked = valid(text);
    Map<String, String> parameters = new HashMap<>(maps.inputs().parameters());
    parameters.putAll(given);
    MapText map = MapText.of("The map", text);
    parameters.keySet().retainAll(map.parameters());
    List<String> lacking =
        checked.parameters().stream()
            .filter(each -> each.required() && !parameters.containsKey(each.name()))
            .map(Parameter::name)
            .toList();
    if (!lacking.isEmpty()) {
      throw RefusedException.invalid(
          "Give a value to try for " + String.join(" and ", lacking) + ".");
    }
    return MapLoader.load(
        maps.catalog(),
        map,
        maps.inputs()
            .withParameters(parameters)
            .withPace(OptionalInt.empty(), OptionalInt.of(1))
            .withSecretsOptional());
  }

  private static <T> T patiently(Function<Stop, T> work) {
    Stop stop = new Stop();
    CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .execute(
            () ->
                stop.fail(
                    new FatalException(
                        "There was no answer within a minute. Check the servers, or try it from the command line.")));
    return work.apply(stop);
  }
}
