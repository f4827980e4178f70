package dev.drover.engine.map;

import java.util.HashSet;
import java.util.Set;

/** Names a map's steps for people, numbering those that would share a name. */
final class Labels {
  private final Set<String> taken = new HashSet<>();

  String next(String wanted) {
    String label = wanted;
    for (int number = 2; !taken.add(label); number++) {
      label = wanted + " " + number;
    }
    return label;
  }
}
