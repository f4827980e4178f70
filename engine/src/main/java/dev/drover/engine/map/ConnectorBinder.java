package dev.drover.engine.map;

import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Connection;
import dev.drover.api.Sink;
import dev.drover.engine.map.ConnectorType.Kind;
import dev.drover.support.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes a map's connections, its source and its steps. What is invalid becomes {@link
 * Binder#INVALID}.
 */
final class ConnectorBinder implements Binder.Links {
  private final Catalog catalog;
  private final Problems problems;
  private final Binder binder;
  private final Map<String, Object> connections = new LinkedHashMap<>();
  private final IdentityHashMap<Object, Node.Fields> written = new IdentityHashMap<>();
  private final Labels labels = new Labels();
  private final Set<String> ids = new HashSet<>();

  /** The connections that the step in hand has named. */
  private List<Connection<?>> used = new ArrayList<>();

  ConnectorBinder(
      Catalog catalog, Problems problems, Variables variables, boolean secretsOptional) {
    this.catalog = catalog;
    this.problems = problems;
    binder = new Binder(problems, variables, this, secretsOptional);
  }

  Binder binder() {
    return binder;
  }

  /** The JSON of each connector that has been made. */
  Map<Object, Node.Fields> written() {
    return written;
  }

  /** By name, once all are known to be valid. */
  Map<String, Connection<?>> connections() {
    Map<String, Connection<?>> made = new LinkedHashMap<>();
    connections.forEach((name, connection) -> made.put(name, (Connection<?>) connection));
    return made;
  }

  /**
   * Makes those of a section, but for the ones that are {@code given}. Call it before any step is
   * made.
   */
  void connect(Node.Fields section, Map<String, Connection<?>> given) {
    connections.putAll(given);
    section
        .byName()
        .forEach(
            (name, node) -> {
              if (!given.containsKey(name)) {
                connections.put(name, connector(node, Set.of(Kind.CONNECTION)));
              }
            });
  }

  Object source(Node node) {
    binder.rules().beginStep(node.place());
    Object source = bindSource(node);
    binder.rules().endStep(source);
    return source;
  }

  private Object bindSource(Node node) {
    used = new ArrayList<>();
    Object source = connector(node, Set.of(Kind.SOURCE));
    if (source == Binder.INVALID) {
      return source;
    }
    String type = source.getClass().getSimpleName();
    return new Step(
        labels.next(type),
        "",
        type,
        null,
        source,
        List.copyOf(used),
        null,
        List.of(),
        Step.AfterError.STOP);
  }

  List<Object> steps(Node node) {
    if (node instanceof Node.Entries entries) {
      return entries.values().stream().map(this::step).toList();
    }
    return List.of(binder.refuse(node.place(), "Expected a list of steps, in [ ]."));
  }

  @Override
  public Object step(Node node) {
    binder.rules().beginStep(node.place());
    Object step = bindStep(node);
    binder.rules().endStep(step);
    return step;
  }

  private Object bindStep(Node node) {
    List<Connection<?>> outer = used;
    used = new ArrayList<>();
    Object action = connector(node, Set.of(Kind.TRANSFORMER, Kind.SINK));
    List<Connection<?>> own = List.copyOf(used);
    used = outer;
    if (!(node instanceof Node.Fields fields)) {
      return Binder.INVALID;
    }
    Object bound = binder.record(Step.Common.class, fields.only(commonNames(fields)), "", Set.of());
    if (!(bound instanceof Step.Common common) || action == Binder.INVALID) {
      return Binder.INVALID;
    }
    String id = requireNonNullElse(common.id(), "");
    if (!id.isEmpty() && !ids.add(id)) {
      problems.error(fields.placeOf("id"), "Another step has the id \"" + id + "\". Rename one.");
    }
    checkErrorHandling(common, action, fields);
    String type = action.getClass().getSimpleName();
    return new Step(
        labels.next(id.isEmpty() ? type : id),
        id,
        type,
        common.when(),
        action,
        own,
        common.timeout(),
        common.onError(),
        common.afterError());
  }

  @Override
  public Object connection(String name, Class<?> type, Node.Place place) {
    Object connection = connections.get(name);
    if (connection == null) {
      return binder.refuse(
          place,
          "There is no connection \""
              + name
              + "\". "
              + Suggestions.hint(name, connections.keySet()));
    }
    if (connection == Binder.INVALID) {
      return connection;
    }
    if (!type.isInstance(connection)) {
      return binder.refuse(
          place,
          "\"%s\" is a %s, and this needs a %s."
              .formatted(name, connection.getClass().getSimpleName(), type.getSimpleName()));
    }
    if (!used.contains(connection)) {
      used.add((Connection<?>) connection);
    }
    return connection;
  }

  private Object connector(Node node, Set<Kind> kinds) {
    if (!(node instanceof Node.Fields fields
        && fields.byName().get("type") instanceof Node.Scalar scalar
        && scalar.value() instanceof String name)) {
      return binder.refuse(node.place(), "Expected an object with a \"type\".");
    }
    ConnectorType type = catalog.find(name).orElse(null);
    if (type == null || !kinds.contains(type.kind())) {
      String fault =
          type == null
              ? "Unknown type \"" + name + "\". "
              : name + " is a " + Json.name(type.kind()) + ", which cannot stand here. ";
      List<String> valid = catalog.of(kinds).stream().map(ConnectorType::name).toList();
      return binder.refuse(
          scalar.place(), fault + Suggestions.hint(name, valid) + catalog.aboutBrokenPlugins(name));
    }

    Set<String> others = new HashSet<>(Set.of("type"));
    if (kinds.contains(Kind.SINK)) {
      others.addAll(Step.Common.namesBeside(type.options()));
    }
    Object options = binder.record(type.options(), fields, name, others);
    binder.rules().connector(type);
    try {
      Object connector = options == Binder.INVALID ? options : type.create(options);
      written.put(connector, fields);
      return connector;
    } catch (BadValue e) {
      return binder.refuse(fields.place(), e.getMessage());
    }
  }

  private Set<String> commonNames(Node.Fields step) {
    return step.byName().get("type") instanceof Node.Scalar type
        ? catalog
            .find(String.valueOf(type.value()))
            .map(known -> Step.Common.namesBeside(known.options()))
            .orElse(Set.of("id", "when"))
        : Set.of("id", "when");
  }

  /** A failure must not pass for a document that the map has left out. */
  private void checkErrorHandling(Step.Common common, Object action, Node.Fields fields) {
    if (common.afterError() == Step.AfterError.CONTINUE) {
      if (action instanceof Sink) {
        problems.error(
            fields.placeOf("afterError"),
            "A document that a sink fails would be lost. Give onError another sink instead.");
      }
    } else if (!common.onError().isEmpty()
        && Step.flatten(common.onError())
            .noneMatch(step -> step.isSink() || step.action() instanceof Step.Filter)) {
      problems.error(
          fields.placeOf("onError"),
          "These steps deliver nothing, so the document would be lost. Add a sink to them, or set \"afterError\": \"continue\".");
    }
  }
}
