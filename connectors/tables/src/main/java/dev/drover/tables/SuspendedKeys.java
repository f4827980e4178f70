package dev.drover.tables;

import dev.drover.api.ItemException;
import dev.drover.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The target's own foreign keys that stand in the way of a load: rows arrive in no useful order,
 * and emptying a table must never cascade. They are remembered, dropped, and added again after it.
 */
record SuspendedKeys(Crossing crossing) {
  private static final String MEMORY = "suspended keys";

  private record Suspended(String table, String name, List<String> statements) {}

  /** Refuses to remove rows that a table outside the selection may refer to. */
  void requireNoOutsiders(List<Course> courses) {
    Set<String> cleared =
        names(
            courses.stream()
                .filter(course -> course.empties() || course.action() == Course.Action.MEND));
    if (cleared.isEmpty()) {
      return;
    }
    Set<String> selected = names(courses.stream());
    for (ForeignKey key : crossing.target().catalog().foreignKeys(crossing.schema())) {
      if (refersTo(key, cleared) && !isOf(key, selected)) {
        throw new ItemException(
            "referred-to",
            "The target's %s cannot be emptied: %s.%s refers to it, and is not selected. Drover never cascades. Select that table too, or drop its foreign key %s."
                .formatted(key.parent(), key.schema(), key.table(), key.name()));
      }
    }
  }

  private static Set<String> names(Stream<Course> courses) {
    return courses
        .flatMap(course -> course.target().stream())
        .map(Table::name)
        .collect(Collectors.toSet());
  }

  /**
   * Drops the keys that are in the way.
   *
   * @param loading the target's tables that will be loaded
   * @param cleared those of them that lose rows first
   * @param atOnce whether a table is loaded by one statement
   */
  void suspend(Set<String> loading, Set<String> cleared, Predicate<String> atOnce) {
    Ddl ddl = crossing.ddl();
    if (loading.isEmpty() || !ddl.altersConstraints()) {
      return;
    }
    List<ForeignKey> keys =
        crossing.target().catalog().foreignKeys(crossing.schema()).stream()
            .filter(key -> refersTo(key, cleared) || (refersTo(key, loading) && isOf(key, loading)))
            // PostgreSQL checks a table against itself when the statement ends.
            .filter(
                key ->
                    !(key.table().equals(key.parent())
                        && crossing.sql().engine() == Engine.POSTGRESQL
                        && atOnce.test(key.table())))
            .filter(key -> key.mode() != ForeignKey.Mode.DISABLED || refersTo(key, cleared))
            .toList();
    if (keys.isEmpty()) {
      return;
    }
    List<Suspended> all = new ArrayList<>(remembered());
    keys.stream()
        .map(key -> new Suspended(key.table(), key.name(), ddl.addForeignKey(key, key.mode())))
        .filter(each -> !all.contains(each))
        .forEach(all::add);
    remember(all);
    crossing
        .context()
        .warn(
            "These foreign keys of the target are dropped for the load, and added again after it: %s."
                .formatted(keys.stream().map(ForeignKey::name).collect(Collectors.joining(", "))));
    crossing.define(keys.stream().map(ddl::dropForeignKey).toList());
  }

  /** Adds them again. One that the rows do not satisfy is reported, and tried in the next run. */
  void restore() {
    List<Suspended> all = remembered();
    if (all.isEmpty()) {
      return;
    }
    List<ForeignKey> present = crossing.target().catalog().foreignKeys(crossing.schema());
    List<Suspended> left = new ArrayList<>();
    for (Suspended key : all) {
      try {
        if (present.stream()
            .noneMatch(each -> isOf(each, Set.of(key.table())) && each.name().equals(key.name()))) {
          crossing.define(key.statements());
        }
      } catch (ItemException e) {
        crossing.context().discrepancy("%s %s".formatted(stillDropped(key), e.getMessage()));
        left.add(key);
      }
    }
    remember(left);
  }

  void warnOfDropped() {
    remembered().forEach(key -> crossing.context().warn(stillDropped(key)));
  }

  private static String stillDropped(Suspended key) {
    return "The target's foreign key %s is still dropped. The next run adds it again, by: %s."
        .formatted(key.name(), String.join("; ", key.statements()));
  }

  private boolean refersTo(ForeignKey key, Set<String> tables) {
    return key.parentSchema().equals(crossing.schema()) && tables.contains(key.parent());
  }

  private boolean isOf(ForeignKey key, Set<String> tables) {
    return key.schema().equals(crossing.schema()) && tables.contains(key.table());
  }

  private List<Suspended> remembered() {
    return crossing.context().memory().get(MEMORY).stream()
        .flatMap(json -> Stored.of(json).objects("keys").stream())
        .map(key -> new Suspended(key.text("table"), key.text("name"), key.texts("statements")))
        .toList();
  }

  private void remember(List<Suspended> keys) {
    crossing.context().memory().put(MEMORY, Json.write(Map.of("keys", keys)));
  }
}
