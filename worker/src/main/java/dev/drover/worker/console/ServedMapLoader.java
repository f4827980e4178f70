package dev.drover.worker.console;

import dev.drover.api.Secret;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.Jobs;
import dev.drover.engine.ledger.RunRecord;
import dev.drover.engine.map.Inputs;
import dev.drover.engine.map.MapLoader;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Outline;
import dev.drover.engine.map.Parameter;
import dev.drover.engine.map.Problem;
import dev.drover.engine.map.Suggestions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Loads served maps for requests. A request's parameters are vetted before any expression sees
 * them.
 */
final class ServedMapLoader {
  /**
   * A map, and what it was loaded with. {@code secrets} names the secret parameters that the worker
   * itself was not given.
   */
  record Loaded(ServedMap served, Inputs inputs, MigrationMap map, List<String> secrets) {}

  /** A job, and parameters that have been vetted before. One that is masked must be given again. */
  record Known(Job job, Map<String, Object> parameters) {
    static Known of(RunRecord run) {
      return new Known(run.job(), run.parameters());
    }
  }

  static final String MASKED = Secret.of("").toString();

  private final MapFolder maps;
  private final Jobs jobs;
  private final List<Path> ownFolders;

  /** No request may point a map at {@code ownFolders}. */
  ServedMapLoader(MapFolder maps, Jobs jobs, List<Path> ownFolders) {
    this.jobs = jobs;
    this.maps = maps;
    this.ownFolders = ownFolders;
  }

  /** The map for a new run. */
  Loaded forNewRun(String name, RunRequest request) {
    return load(startable(maps.named(name)), Map.of(), request, false);
  }

  /** The map of a job that is being opened, which needs no secret's variable yet. */
  Loaded forNewJob(String name, RunRequest request) {
    return load(valid(maps.named(name)), Map.of(), request, true);
  }

  /** The map as it is today, with the job's parameters. The request gives its secrets. */
  Loaded forWork(Known run, RunRequest request) {
    return sameJob(run, load(startable(served(run)), storedParameters(run), request, false));
  }

  /** The same, for going on where an earlier run delivered. */
  Loaded forSameJob(Known run, RunRequest request) {
    Loaded loaded = forWork(run, request);
    // Relative paths start elsewhere for a run that was begun in another working directory.
    Collection<String> used = jobs.usedSinks(run.job()).values();
    List<String> now = loaded.map().sinks().stream().map(step -> step.sink().location()).toList();
    if (!used.containsAll(now) && !now.containsAll(used)) {
      throw RefusedException.conflict(
          "This job has delivered to %s, and the map now leads to %s. Start a new run if that is meant."
              .formatted(String.join(" and ", used), String.join(" and ", now)));
    }
    return loaded;
  }

  /** The same for work that may never connect, so that a secret's variable may be unset. */
  Loaded forVerification(Known run, RunRequest request) {
    return sameJob(run, load(valid(served(run)), storedParameters(run), request, true));
  }

  /** The same for work that reads only the ledger, and so needs no secret at all. */
  MigrationMap forReport(Known run) {
    ServedMap served = valid(served(run));
    Map<String, String> values = storedParameters(run);
    served.outline().parameters().stream()
        .filter(Parameter::secret)
        .filter(each -> each.required() && !maps.isPreset(each))
        .forEach(each -> values.putIfAbsent(each.name(), ""));
    return sameJob(run, load(served, values, RunRequest.plain(), true)).map();
  }

  /** The parameters that going on with a run may need, since the ledger does not hold them. */
  static List<Parameter> unstoredParameters(ServedMap map, Known run) {
    return map.outline().parameters().stream()
        .filter(
            each ->
                each.secret()
                    || isMasked(run.parameters().get(each.name()))
                    || (each.required() && !run.parameters().containsKey(each.name())))
        .toList();
  }

  private Loaded load(
      ServedMap served,
      Map<String, String> storedParameters,
      RunRequest request,
      boolean secretsOptional) {
    Map<String, String> values = new LinkedHashMap<>(maps.inputs().parameters());
    values.putAll(storedParameters);
    values.keySet().retainAll(served.text().parameters());
    Map<String, String> asked = checked(served.outline(), request, values);
    values.putAll(asked);
    for (Parameter parameter : served.outline().parameters()) {
      if (parameter.required() && !values.containsKey(parameter.name())) {
        throw RefusedException.invalid(
            "The parameter \"%s\" needs a value.%s"
                .formatted(
                    parameter.name(),
                    parameter.secret()
                        ? " It holds a secret, so it is never stored."
                        : parameter.open() ? "" : " " + parameter.objection("").orElse("")));
      }
    }
    Inputs inputs =
        maps.inputs().withParameters(values).withPace(request.batchSize(), request.threads());
    inputs = secretsOptional ? inputs.withSecretsOptional() : inputs;
    if (!asked.isEmpty()) {
      Outline.pathsThrough(asked.keySet(), maps.catalog(), served.text(), inputs)
          .forEach(this::refuseOwnFolders);
    }
    List<String> secrets =
        served.outline().parameters().stream()
            .filter(Parameter::secret)
            .map(Parameter::name)
            .filter(name -> !Objects.equals(values.get(name), maps.inputs().parameters().get(name)))
            .toList();
    return new Loaded(
        served, inputs, MapLoader.load(maps.catalog(), served.text(), inputs), secrets);
  }

  /** Those of a request's parameters that change something. */
  private static Map<String, String> checked(
      Outline outline, RunRequest request, Map<String, String> trusted) {
    Map<String, String> checked = new LinkedHashMap<>();
    request
        .parameters()
        .forEach(
            (name, value) -> {
              Parameter parameter =
                  outline
                      .parameter(name)
                      .orElseThrow(
                          () ->
                              RefusedException.invalid(
                                  "The map declares no parameter \"%s\". %s"
                                      .formatted(
                                          name,
                                          Suggestions.hint(
                                              name,
                                              outline.parameters().stream()
                                                  .map(Parameter::name)
                                                  .toList()))));
              if (parameter.secret()
                  || !value.equals(trusted.getOrDefault(name, parameter.fallback()))) {
                parameter
                    .objection(value)
                    .filter(why -> !request.byEditor())
                    .ifPresent(
                        why -> {
                          throw RefusedException.forbidden(
                              "The parameter \"%s\" is refused. %s".formatted(name, why));
                        });
                checked.put(name, value);
              }
            });
    return checked;
  }

  private void refuseOwnFolders(Path path) {
    Path real = real(path);
    if (ownFolders.stream()
        .map(ServedMapLoader::real)
        .anyMatch(own -> real.startsWith(own) || own.startsWith(real))) {
      throw RefusedException.forbidden(
          "These parameters lead to the worker's own maps, state or program. Choose another folder.");
    }
  }

  /** With links followed, as far as the path exists. */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      Path parent = path.getParent();
      return parent == null ? path : real(parent).resolve(path.getFileName());
    }
  }

  private static Map<String, String> storedParameters(Known run) {
    Map<String, String> storedParameters = new LinkedHashMap<>();
    run.parameters().forEach((name, value) -> storedParameters.put(name, value.toString()));
    storedParameters.values().removeIf(ServedMapLoader::isMasked);
    return storedParameters;
  }

  static boolean isMasked(@Nullable Object value) {
    return value != null && value.toString().contains(MASKED);
  }

  private static Loaded sameJob(Known run, Loaded loaded) {
    // A value in which a secret was masked has been replaced by its default, which may be another.
    run.parameters()
        .forEach(
            (name, value) -> {
              if (isMasked(value)
                  && !value.equals(
                      loaded.map().parameters().getOrDefault(name, value.toString()))) {
                throw RefusedException.invalid(
                    "The parameter \"%s\" held a secret, so it was not stored. Give it again."
                        .formatted(name));
              }
            });
    if (!loaded.map().source().location().equals(run.job().source())) {
      throw RefusedException.conflict(
          "This job read %s, and the map now reads %s, which is another job. Open that from the map."
              .formatted(run.job().source(), loaded.map().source().location()));
    }
    return loaded;
  }

  private ServedMap served(Known run) {
    return maps.find(run.job().map())
        .orElseThrow(
            () ->
                RefusedException.conflict(
                    "This worker serves no map \"%s\". Put it in %s."
                        .formatted(run.job().map(), maps.path())));
  }

  private static ServedMap valid(ServedMap map) {
    return map.status() == ServedMap.Status.INVALID ? startable(map) : map;
  }

  private static ServedMap startable(ServedMap map) {
    if (!map.ready()) {
      throw RefusedException.conflict(
          map.problems().stream().map(Problem::toString).collect(Collectors.joining("\n")));
    }
    return map;
  }
}
