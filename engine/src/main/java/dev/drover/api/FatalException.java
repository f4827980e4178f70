package dev.drover.api;

/** The run cannot go on: a rejected login, a full disk. What is not delivered stays pending. */
public final class FatalException extends DroverException {
  public FatalException(String message) {
    super(message, null);
  }

  public FatalException(String message, Throwable cause) {
    super(message, cause);
  }
}
