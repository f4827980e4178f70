package dev.drover.worker.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Digest;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.ledger.JobIndex;
import dev.drover.engine.map.MigrationMap;
import dev.drover.engine.map.Parameter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that people work on, and the parameters of each. The ledger keeps those that are no
 * secrets, and memory the others.
 */
public final class JobRegistry {
  /** A job that is about to be opened. */
  public static final class Candidate {
    private final ServedMapLoader.Loaded loaded;
    private final Map<String, String> given;

    private Candidate(ServedMapLoader.Loaded loaded, Map<String, String> given) {
      this.loaded = loaded;
      this.given = given;
    }

    public MigrationMap map() {
      return loaded.map();
    }
  }

  /** Secrets, and the other parameters that they were given with. */
  private record Held(Map<String, String> secrets, Map<String, Object> stored) {}

  private final Engine engine;
  private final JobIndex index;
  private final MapFolder maps;
  private final ServedMapLoader loader;
  private final JobTasks tasks;
  private final Map<Long, Held> held = new ConcurrentHashMap<>();

  JobRegistry(Engine engine, MapFolder maps, ServedMapLoader loader, JobTasks tasks) {
    this.engine = engine;
    this.maps = maps;
    this.loader = loader;
    this.tasks = tasks;
    index = new JobIndex(engine.ledger());
  }

  public List<Job> all() {
    return index.all();
  }

  public Optional<Job> find(String id) {
    return index.byUid(id);
  }

  public Job named(String id) {
    return find(id)
        .orElseThrow(
            () ->
                RefusedException.unknown(
                    "There is no job \"%s\". The overview lists those that there are."
                        .formatted(id)));
  }

  /** Vets the parameters, and changes nothing. */
  public Candidate candidate(String map, RunRequest request) {
    ServedMapLoader.Loaded loaded = loader.forNewJob(map, request);
    engine
        .ledger()
        .jobs()
        .find(loaded.map().name(), loaded.map().source().location())
        .ifPresent(this::requireIdle);
    return new Candidate(loaded, request.parameters());
  }

  /** Adds the job, or gives these parameters to the one that has the same source. */
  public Job open(Candidate candidate) {
    Job job = engine.job(candidate.map());
    keep(job, candidate.map(), candidate.given);
    return job;
  }

  /** Notes what work on a job is about to begin with, so that its runs are known for its own. */
  void remember(Job job, MigrationMap map, Map<String, String> more) {
    Map<String, String> given = new HashMap<>();
    known(job).parameters().forEach((name, value) -> given.put(name, value.toString()));
    given.putAll(more);
    given.keySet().retainAll(map.text().parameters());
    keep(job, map, given);
  }

  private void keep(Job job, MigrationMap map, Map<String, String> given) {
    Map<String, String> stored = new TreeMap<>();
    Map<String, String> secrets = new HashMap<>();
    given.forEach(
        (name, value) -> {
          boolean plain = map.showsParameter(name) && value.equals(map.parameters().get(name));
          stored.put(name, plain ? value : ServedMapLoader.MASKED);
          if (!plain && !ServedMapLoader.isMasked(value)) {
            secrets.put(name, value);
          }
        });
    Map<String, String> resolved = new TreeMap<>(map.parameters());
    resolved.replaceAll(
        (name, value) ->
            map.showsParameter(name) || ServedMapLoader.isMasked(value)
                ? value
                : ServedMapLoader.MASKED);
    index.open(job, stored, resolved);
    held.put(job.id(), new Held(secrets, Map.copyOf(stored)));
  }

  /**
   * A secret is not used once a run elsewhere has given the job other parameters, which may name
   * another server.
   */
  ServedMapLoader.Known known(Job job) {
    Map<String, Object> parameters = new HashMap<>(index.parameters(job));
    Held secrets = held.get(job.id());
    if (secrets != null && secrets.stored().equals(parameters)) {
      parameters.putAll(secrets.secrets());
    }
    return new ServedMapLoader.Known(job, parameters);
  }

  public Map<String, String> shownParameters(Job job) {
    return shown(job, index.parameters(job));
  }

  /**
   * As pages may show them. Secrets were masked before they were stored, but a default that is an
   * expression may have read the environment.
   */
  public Map<String, String> shown(Job job, Map<String, Object> stored) {
    Map<String, String> shown = new LinkedHashMap<>();
    for (Parameter parameter :
        maps.find(job.map()).map(map -> map.outline().parameters()).orElse(List.of())) {
      Object value = stored.get(parameter.name());
      if (value != null
          && !parameter.secret()
          && !requireNonNullElse(parameter.fallback(), "").contains("${")) {
        shown.put(
            parameter.name(),
            parameter.hides(value.toString()) ? ServedMapLoader.MASKED : value.toString());
      }
    }
    return shown;
  }

  /** The parameters that the ledger does not hold, so that a request may give them. */
  public List<Parameter> unstored(Job job) {
    return maps
        .find(job.map())
        .map(
            map ->
                ServedMapLoader.unstoredParameters(
                    map, new ServedMapLoader.Known(job, index.parameters(job))))
        .orElse(List.of())
        .stream()
        .filter(each -> each.secret() || !maps.isPreset(each))
        .toList();
  }

  /** The names of those that work cannot begin without. */
  List<String> lacking(Job job) {
    Map<String, Object> known = known(job).parameters();
    return unstored(job).stream()
        .filter(
            each ->
                ServedMapLoader.isMasked(known.get(each.name()))
                    || (each.required() && !maps.isPreset(each) && !known.containsKey(each.name())))
        .map(Parameter::name)
        .toList();
  }

  /** Whether this worker or any other process is at work on it. */
  boolean isBusy(Job job) {
    return tasks.isRunning(job) || engine.ledger().isLocked(job.uid());
  }

  void requireIdle(Job job) {
    if (tasks.isRunning(job)) {
      throw RefusedException.conflict(
          "%s is already at work on %s. Wait for that or stop it."
              .formatted(job.map(), job.source()));
    }
    engine.ledger().lock(job).close();
  }

  /** Changes with the job's evidence, and with its rules. */
  String revision(Job job, @Nullable MigrationMap map) {
    String rules =
        map == null
            ? ""
            : map.rules().hash()
                + map.sinks().stream().map(step -> step.id() + step.sink().location()).toList();
    return Digest.of((index.revision(job) + rules).getBytes(UTF_8)).sha256().substring(0, 16);
  }
}
