package dev.drover.engine.map;

import dev.drover.api.FatalException;
import dev.drover.api.Plugin;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;

/** Every type that maps can name. */
public final class Catalog {
  private final Map<String, ConnectorType> types = new TreeMap<>();

  private Catalog() {}

  /** The engine's own steps, and the connectors of every {@link Plugin} on the class path. */
  public static Catalog discover() {
    Catalog catalog = new Catalog();
    catalog.add(Step.Filter.class);
    catalog.add(Step.Route.class);
    try {
      ServiceLoader.load(Plugin.class).forEach(plugin -> plugin.connectors().forEach(catalog::add));
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new FatalException(
          "A plugin cannot be loaded (" + e + "). Add the jars it needs to plugins/, or remove it.",
          e);
    }
    return catalog;
  }

  private void add(Class<?> implementation) {
    ConnectorType type = new ConnectorType(implementation);
    ConnectorType other = types.putIfAbsent(type.name(), type);
    if (other != null && !other.equals(type)) {
      throw new FatalException(
          "Two connectors are called %s: %s and %s. Remove one plugin."
              .formatted(type.name(), other.implementation().getName(), implementation.getName()));
    }
  }

  Optional<ConnectorType> find(String name) {
    return Optional.ofNullable(types.get(name));
  }

  List<ConnectorType> of(Set<ConnectorType.Kind> kinds) {
    return types.values().stream()
        .filter(type -> kinds.contains(type.kind()))
        .sorted(Comparator.comparing(ConnectorType::kind))
        .toList();
  }
}
