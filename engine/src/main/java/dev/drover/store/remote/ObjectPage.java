package dev.drover.store.remote;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of the objects under a prefix.
 *
 * @param next null after the last
 */
public record ObjectPage(List<Listed> objects, @Nullable String next) {
  /** {@code isFolder} is true of an empty object that stands for a folder. */
  public record Listed(String target, boolean isFolder) {}
}
