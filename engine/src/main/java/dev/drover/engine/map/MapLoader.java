package dev.drover.engine.map;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Connection;
import dev.drover.api.Secret;
import dev.drover.api.Source;
import dev.drover.builtin.TransformerHooks;
import dev.drover.support.Json;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads one map: parameters, then connections, the source and the steps, then checks the whole. */
public final class MapLoader {
  private static final Node.Place WHOLE_MAP = new Node.Place(0, "");

  private final Catalog catalog;
  private final MapText text;
  private final Inputs inputs;
  private final Problems problems;
  private final Map<String, Object> parameters = new LinkedHashMap<>();
  private final ConnectorBinder connectors;
  private final Binder binder;
  private final RunVariables run = new RunVariables();

  private MapLoader(Catalog catalog, MapText text, Inputs inputs) {
    this.catalog = catalog;
    this.text = text;
    this.inputs = inputs;
    problems = new Problems(text.origin());
    Variables variables =
        new Variables(parameters, inputs.environment(), inputs.directory(), Map.of("run", run));
    connectors = new ConnectorBinder(catalog, problems, variables, inputs.secretsOptional());
    binder = connectors.binder();
  }

  /** The map, or an {@link InvalidMapException} with everything that is wrong with it. */
  public static MigrationMap load(Catalog catalog, MapText text, Inputs inputs) {
    return new MapLoader(catalog, text, inputs).load();
  }

  private MigrationMap load() {
    Node.Fields root = text.parse(problems);
    bindParameters(section(root, "parameters"));
    Object top = binder.record(MapOptions.class, root, "A map", Set.of("$schema"));
    checkAllowed(section(root, "allow"));
    connectors.connect(section(root, "connections"), Map.of());
    Object source = present(root, "source").map(connectors::source).orElse(Binder.INVALID);
    List<Object> steps = present(root, "steps").map(connectors::steps).orElse(List.of());

    int threads =
        inputs
            .threads()
            .orElse(
                top instanceof MapOptions map && map.threads() != null
                    ? map.threads()
                    : defaultThreads());
    MapChecks checks = new MapChecks(problems, connectors.written());
    checks.connectors(threads, source instanceof Step step ? (Source) step.action() : null);
    if (problems.any()) {
      throw problems.refusal();
    }
    MigrationMap map =
        assemble(
            root,
            (MapOptions) top,
            threads,
            (Step) source,
            steps.stream().map(Step.class::cast).toList());
    checks.whole(map, root);
    if (problems.any()) {
      throw problems.refusal();
    }
    return map;
  }

  /** The most that suit any of the servers, within the sessions that all of them allow. */
  private int defaultThreads() {
    int wanted = 0;
    int allowed = Integer.MAX_VALUE;
    for (Object each : connectors.written().keySet()) {
      if (each instanceof Connection<?> connection) {
        wanted = Math.max(wanted, connection.threads());
        allowed = Math.min(allowed, connection.maxSessions());
      } else if (each instanceof TransformerHooks step) {
        allowed = Math.min(allowed, step.mostThreads());
      }
    }
    return Math.max(Connection.DEFAULT_THREADS, Math.min(wanted, allowed));
  }

  private MigrationMap assemble(
      Node.Fields root, MapOptions top, int threads, Step source, List<Step> steps) {
    // The ledger holds locations whole. A user's name in one stays, even if it is someone's
    // password.
    String locations =
        Stream.concat(
                Stream.of(((Source) source.action()).location()),
                Step.flatten(steps).filter(Step::isSink).map(step -> step.sink().location()))
            .collect(Collectors.joining("\n"));
    Map<String, String> shown = new LinkedHashMap<>();
    parameters.forEach(
        (name, value) ->
            shown.put(
                name,
                locations.contains(value.toString())
                    ? value.toString()
                    : Secret.redact(value.toString())));
    shown.keySet().removeAll(binder.secretParameters());
    Map<String, Connection<?>> made = connectors.connections();
    Node.Fields unset = new Node.Fields(WHOLE_MAP, Map.of());
    MigrationMap.Settings settings =
        new MigrationMap.Settings(
            inputs.batchSize().isPresent() || top.batchSize() == null
                ? inputs.batchSize()
                : OptionalInt.of(top.batchSize()),
            threads,
            requireNonNullElse(
                top.retry(), (Retry) binder.record(Retry.class, unset, "", Set.of())),
            requireNonNullElse(top.maxFailures(), Long.MAX_VALUE),
            top.schedule(),
            top.stopAfter(),
            new Operations(top.byteRate(), top.windows(), top.stallAfter(), top.notifications()));
    MigrationMap map =
        new MigrationMap(
            text,
            top.name(),
            requireNonNullElse(top.description(), ""),
            shown,
            made,
            source,
            steps,
            settings,
            new Rules("", "", Map.of(), List.of()),
            problems.warnings(),
            binder.plainTextSecrets().places(),
            new SinkDefinitions(
                catalog,
                inputs,
                made,
                new SinkRecorder(
                        connectors, section(root, "connections"), shown, inputs.directory())
                    .definitions(steps)),
            run);
    return map.withRules(binder.rules().rules(map));
  }

  /**
   * Makes a sink that has left its map, on today's connections or else on its own. Empty if it is
   * not valid here.
   */
  static Optional<Step> loadSink(
      Catalog catalog, SinkDefinition sink, Inputs inputs, Map<String, Connection<?>> today) {
    MapText text =
        MapText.of(
            "",
            Json.write(Map.of("connections", sink.connections(), "steps", List.of(sink.step()))));
    MapLoader loader =
        new MapLoader(catalog, text, inputs.withDirectory(Path.of(sink.directory())));
    loader.parameters.putAll(sink.parameters());

    Node.Fields root = text.parse(loader.problems);
    loader.connectors.connect(loader.section(root, "connections"), today);
    return loader.connectors.steps(requireNonNull(root.byName().get("steps"))).get(0)
                instanceof Step step
            && !loader.problems.any()
        ? Optional.of(step)
        : Optional.empty();
  }

  private void bindParameters(Node.Fields declared) {
    Set<String> names = declared.byName().keySet();
    for (String given : inputs.parameters().keySet()) {
      if (!names.contains(given)) {
        undeclared(given, names, declared);
      }
    }
    declared.byName().forEach((name, node) -> parameters.put(name, parameter(name, node)));
  }

  private Object parameter(String name, Node fallback) {
    binder.plainTextSecrets().noteParameter(name, inputs.parameters().get(name), fallback);
    Object value = inputs.parameters().get(name);
    if (value == null) {
      value =
          fallback instanceof Node.Scalar scalar && !(scalar.value() instanceof String)
              ? scalar.value()
              : binder.value(String.class, fallback);
    }
    return value != null
        ? value
        : binder.refuse(
            fallback.place(), "This parameter is required. Add --param " + name + "=VALUE.");
  }

  private void checkAllowed(Node.Fields allow) {
    allow
        .byName()
        .forEach(
            (name, node) -> {
              if (!parameters.containsKey(name)) {
                undeclared(name, parameters.keySet(), node);
              }
            });
  }

  private void undeclared(String parameter, Set<String> declared, Node where) {
    problems.error(
        where.place(),
        "The map declares no parameter \""
            + parameter
            + "\". "
            + Suggestions.hint(parameter, declared));
  }

  private static Optional<Node> present(Node.Fields root, String name) {
    return Optional.ofNullable(root.byName().get(name))
        .filter(node -> !(node instanceof Node.Scalar scalar && scalar.value() == null));
  }

  private Node.Fields section(Node.Fields root, String name) {
    Node node = present(root, name).orElse(new Node.Fields(WHOLE_MAP, Map.of()));
    if (node instanceof Node.Fields fields) {
      return fields;
    }
    problems.error(node.place(), "Expected an object, in { }.");
    return new Node.Fields(node.place(), Map.of());
  }
}
