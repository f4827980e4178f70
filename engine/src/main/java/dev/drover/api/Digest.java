package dev.drover.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The SHA-256, in lower-case hex, and the length of some bytes. */
public record Digest(String sha256, long size) {
  private static final int BUFFER = 64 << 10;

  /** Most documents are small, and clearing a new buffer for each would cost more than the copy. */
  private static final ThreadLocal<byte @Nullable []> SPARE = new ThreadLocal<>();

  public static Digest of(byte[] bytes) {
    return new Digest(HexFormat.of().formatHex(newSha256().digest(bytes)), bytes.length);
  }

  /** Reads the stream to its end, and leaves it open. */
  public static Digest of(InputStream in) throws IOException {
    return copy(in, OutputStream.nullOutputStream());
  }

  public static Digest of(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return of(in);
    }
  }

  /** Copies a stream while hashing it, and closes neither end. */
  public static Digest copy(InputStream in, OutputStream out) throws IOException {
    MessageDigest hash = newSha256();
    // It is taken, since reading one stream may copy another.
    byte[] buffer = Objects.requireNonNullElseGet(SPARE.get(), () -> new byte[BUFFER]);
    SPARE.set(null);
    long size = 0;
    for (int count = BUFFER; count == BUFFER; ) {
      // A socket gives a few kilobytes at a time, and a disk takes large writes more cheaply.
      count = in.readNBytes(buffer, 0, BUFFER);
      hash.update(buffer, 0, count);
      out.write(buffer, 0, count);
      size += count;
    }
    SPARE.set(buffer);
    return new Digest(HexFormat.of().formatHex(hash.digest()), size);
  }

  /** For hashing bytes as they pass. */
  public static MessageDigest newSha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java runtime has SHA-256", e);
    }
  }
}
