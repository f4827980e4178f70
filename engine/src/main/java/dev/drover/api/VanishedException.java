package dev.drover.api;

/**
 * The item was deleted at the source after it was listed. For a step or a stream that finds out.
 */
public final class VanishedException extends DroverException {
  public VanishedException(String message) {
    super(message, null);
  }
}
