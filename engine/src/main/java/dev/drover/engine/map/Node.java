package dev.drover.engine.map;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON value that knows where in its map it stands. */
sealed interface Node {
  Place place();

  /** A line, and a path such as {@code steps[1].directory}. */
  record Place(int line, String path) {}

  record Fields(Place place, Map<String, Node> byName) implements Node {
    Fields only(Set<String> names) {
      Map<String, Node> kept = new LinkedHashMap<>(byName);
      kept.keySet().retainAll(names);
      return new Fields(place, kept);
    }

    /** The place of a field, or of this object if it has no such field. */
    Place placeOf(String name) {
      return byName.getOrDefault(name, this).place();
    }
  }

  record Entries(Place place, List<Node> values) implements Node {}

  /** A string, number, boolean or null. */
  record Scalar(Place place, @Nullable Object value) implements Node {}
}
