package dev.drover.api;

import java.util.Optional;

/** Collects what is wrong with a connector's options, so that all of it is reported at once. */
public interface Validation {
  /** Refuses the map. {@code option} names the option at fault, which locates the message. */
  void error(String option, String message);

  /** Accepts the map, with a warning. */
  void warn(String option, String message);

  /** How many batches the map runs at once. */
  int threads();

  /** The map's source, unless that is itself invalid. */
  Optional<Source> source();
}
