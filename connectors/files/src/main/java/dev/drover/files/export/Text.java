package dev.drover.files.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.drover.api.Digest;
import dev.drover.files.sink.Disk;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.CountingOutputStream;

/** The content of a file that is made afresh from the ledger, however large it is. */
@FunctionalInterface
interface Text {
  void writeTo(Writer out) throws IOException;

  default Digest digest() throws IOException {
    return copyTo(OutputStream.nullOutputStream());
  }

  /** Whether the file holds exactly this. */
  default boolean isIn(Path file) throws IOException {
    return Files.isRegularFile(file) && Digest.of(file).equals(digest());
  }

  /** Replaces the file atomically and durably. */
  default Digest save(Path file) {
    Path draft = file.resolveSibling(".drover-" + file.getFileName());
    try {
      Digest digest;
      try (OutputStream out = Files.newOutputStream(draft)) {
        digest = copyTo(out);
      }
      Disk.flush(List.of(draft));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      Disk.flush(List.of(requireNonNull(file.getParent())));
      return digest;
    } catch (IOException | UncheckedIOException e) {
      FileUtils.deleteQuietly(draft.toFile());
      throw Disk.failure(file, e);
    }
  }

  private Digest copyTo(OutputStream out) throws IOException {
    MessageDigest hash;
    try {
      hash = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java runtime has SHA-256", e);
    }
    CountingOutputStream counted = new CountingOutputStream(new DigestOutputStream(out, hash));
    try (Writer writer = new BufferedWriter(new OutputStreamWriter(counted, UTF_8))) {
      writeTo(writer);
    }
    return new Digest(HexFormat.of().formatHex(hash.digest()), counted.getByteCount());
  }
}
