package dev.drover.api;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Where a content's bytes come from. Unless it is {@link #repeatable}, it is opened at most once.
 */
@FunctionalInterface
public interface Bytes {
  /** A stream that throws, and never just ends, if it cannot give every byte. */
  InputStream open() throws IOException;

  /** True if opening it again is cheap, so that it need not be spooled for a second reader. */
  default boolean repeatable() {
    return false;
  }

  /**
   * Copies every byte, and leaves {@code out} open. For a content that a step was given, an {@link
   * IOException} is always {@code out}'s: a failure to read comes as a {@link DroverException}.
   */
  default Digest copyTo(OutputStream out) throws IOException {
    try (InputStream in = open()) {
      return Digest.copy(in, out);
    }
  }

  static Bytes of(byte[] bytes) {
    return reopening(() -> new ByteArrayInputStream(bytes));
  }

  /**
   * Makes a download throw if it ends short of its announced length. Java's {@code
   * HttpURLConnection} takes a closed connection for the end of the body.
   *
   * @param length negative if none was announced
   */
  static InputStream ofLength(InputStream download, long length) {
    return new ProxyInputStream(download) {
      private long received;

      @Override
      protected void afterRead(int count) throws IOException {
        if (count >= 0) {
          received += count;
        } else if (received < length) {
          throw new EOFException(
              "the connection closed after %d of %d bytes".formatted(received, length));
        }
      }

      @Override
      public long skip(long count) throws IOException {
        long skipped = super.skip(count);
        received += skipped;
        return skipped;
      }

      @Override
      public boolean markSupported() {
        return false;
      }
    };
  }

  /** Marks bytes as cheap to open again. */
  static Bytes reopening(Bytes bytes) {
    return new Bytes() {
      @Override
      public InputStream open() throws IOException {
        return bytes.open();
      }

      @Override
      public boolean repeatable() {
        return true;
      }
    };
  }
}
