package dev.drover.engine.map;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Connection;
import dev.drover.support.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Writes a valid map's sinks down as {@link SinkDefinition}s, without any secret that the map
 * spells out.
 *
 * @param connections the map's section of that name
 * @param parameters as they may be shown
 */
record SinkRecorder(
    ConnectorBinder connectors,
    Node.Fields connections,
    Map<String, String> parameters,
    Path directory) {
  /** As JSON, by label. A sink whose own options spell out a secret has none. */
  Map<String, String> definitions(List<Step> steps) {
    Map<String, String> values = new TreeMap<>(parameters);
    values.keySet().removeIf(name -> secrets().contains("parameters." + name));
    Map<String, String> definitions = new HashMap<>();
    for (Step sink : Step.flatten(steps).filter(Step::isSink).toList()) {
      Node.Fields own = requireNonNull(connectors.written().get(sink.action()));
      if (!hasSecret(own.place().path())) {
        definitions.put(
            sink.label(),
            Json.write(
                new SinkDefinition(
                    options(own), connectionsOf(sink), values, directory.toString())));
      }
    }
    return definitions;
  }

  private Map<String, Object> options(Node.Fields sink) {
    Set<String> names = new HashSet<>(sink.byName().keySet());
    names.remove("onError");
    return SinkDefinition.plain(sink.only(names), connectors.binder().rules().resolved());
  }

  private Map<String, Object> connectionsOf(Step sink) {
    Map<String, Connection<?>> made = connectors.connections();
    Map<String, Object> safe = new LinkedHashMap<>();
    connections
        .byName()
        .forEach(
            (name, node) -> {
              if (sink.connections().contains(made.get(name))
                  && !hasSecret(node.place().path())
                  && !hasSecret("parameters")) {
                safe.put(name, SinkDefinition.plain((Node.Fields) node, Map.of()));
              }
            });
    return safe;
  }

  private boolean hasSecret(String path) {
    return secrets().stream().anyMatch(place -> place.startsWith(path + "."));
  }

  private List<String> secrets() {
    return connectors.binder().plainTextSecrets().places();
  }
}
