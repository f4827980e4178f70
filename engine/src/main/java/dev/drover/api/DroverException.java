package dev.drover.api;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a connector understands. The message is for the user: what happened, to what, and
 * what to do about it. The engine finds it even when a library has wrapped it.
 */
public abstract sealed class DroverException extends RuntimeException
    permits TransientException, ItemException, VanishedException, FatalException {

  DroverException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** The outermost of these among the failure and its causes. */
  public static Optional<DroverException> within(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof DroverException known) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }

  /** A few words from the root of a library's failure, for use inside a sentence. */
  public static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    // These name only the file, which the sentence around them has done already.
    if (root instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (root instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (root instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " is in the way";
    }
    String message =
        root instanceof FileSystemException file ? file.getReason() : root.getMessage();
    return message == null || message.isBlank() ? root.getClass().getSimpleName() : message.strip();
  }
}
