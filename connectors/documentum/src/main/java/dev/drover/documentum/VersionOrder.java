package dev.drover.documentum;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts a version tree in a line. */
final class VersionOrder {
  private VersionOrder() {}

  /**
   * Every version after the one it was made from, and otherwise by date of creation. Ids alone
   * would not do: each Content Server hands them out from a block of its own.
   */
  static List<Fields> oldestFirst(List<Fields> versions) {
    Set<String> ids = versions.stream().map(Fields::id).collect(Collectors.toSet());
    Map<String, List<Fields>> successors = new HashMap<>();
    PriorityQueue<Fields> ready =
        new PriorityQueue<>(Comparator.comparing(VersionOrder::created).thenComparing(Fields::id));
    for (Fields version : versions) {
      String antecedent = version.text("i_antecedent_id");
      if (ids.contains(antecedent) && !antecedent.equals(version.id())) {
        successors.computeIfAbsent(antecedent, unused -> new ArrayList<>()).add(version);
      } else {
        ready.add(version);
      }
    }
    Map<String, Fields> ordered = new LinkedHashMap<>();
    while (!ready.isEmpty()) {
      Fields version = ready.remove();
      if (ordered.putIfAbsent(version.id(), version) == null) {
        ready.addAll(successors.getOrDefault(version.id(), List.of()));
      }
    }
    // A damaged tree may have a cycle. Its versions are still delivered.
    versions.forEach(version -> ordered.putIfAbsent(version.id(), version));
    return List.copyOf(ordered.values());
  }

  private static Instant created(Fields version) {
    try {
      return OffsetDateTime.parse(version.text("r_creation_date")).toInstant();
    } catch (DateTimeException notIso) {
      return Instant.EPOCH;
    }
  }

  /** The number first. */
  static List<String> labels(Fields version) {
    return version.texts("r_version_label").stream()
        .filter(label -> !label.isBlank())
        .sorted(Comparator.comparing(label -> !label.matches("[\\d.]+")))
        .toList();
  }
}
