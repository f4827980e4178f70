package dev.drover.engine.map;

/** Something wrong with a map, and where. {@code path} is empty for the map as a whole. */
public record Problem(String file, int line, String path, String message) {
  @Override
  public String toString() {
    return file
        + (line > 0 ? ":" + line : "")
        + ": "
        + (path.isEmpty() ? "" : path + ": ")
        + message;
  }
}
