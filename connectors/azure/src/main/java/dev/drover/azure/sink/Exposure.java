package dev.drover.azure.sink;

import dev.drover.api.FatalException;
import dev.drover.azure.container.Container;
import org.jspecify.annotations.Nullable;

/** Whether anyone can read a container, though the map does not allow that. A run asks once. */
final class Exposure {
  private final boolean allowed;
  private @Nullable Boolean exposed;

  Exposure(boolean allowed) {
    this.allowed = allowed;
  }

  synchronized void reset() {
    exposed = null;
  }

  synchronized boolean isExposed(Container container) {
    if (exposed == null) {
      exposed = !allowed && container.isPublic();
    }
    return exposed;
  }

  void requirePrivate(Container container) {
    if (isExposed(container)) {
      throw new FatalException(
          "Anyone can read the blobs of %s without signing in. Make the container private, or set the sink's allowPublic to true."
              .formatted(container.place().url("")));
    }
  }
}
