package dev.drover.engine.map;

/** A value that a map may not hold. The binder adds where it stands. */
final class BadValue extends RuntimeException {
  BadValue(String message) {
    super(message);
  }
}
