package dev.drover.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A document's place in its version series. The versions of a series come from one item, oldest
 * first.
 *
 * @param series the same for every version
 * @param labels as the source has them, the number first
 * @param previous the key of the document before it in the series; null for the oldest
 * @param current whether the source takes it for the current one
 */
public record Version(
    String series, List<String> labels, @Nullable String previous, boolean current) {
  public Version {
    labels = List.copyOf(labels);
  }
}
