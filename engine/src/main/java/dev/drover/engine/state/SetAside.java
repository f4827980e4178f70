package dev.drover.engine.state;

import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.api.Secret;
import dev.drover.engine.control.IoWork;
import dev.drover.engine.ledger.Job;
import dev.drover.store.NameRules;
import dev.drover.support.Durable;
import dev.drover.support.Json;
import dev.drover.support.OwnerOnly;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder that keeps what Drover displaced and what may be a last copy. Each job and run has a
 * folder in it, whose {@code index.jsonl} says where each file was. Nothing ever deletes from it.
 */
public record SetAside(Path folder) {
  private static final String INDEX = "index.jsonl";
  private static final String DRAFT = ".part";
  private static final NameRules NAMES =
      new NameRules(
          "", Pattern.compile("[<>:\"\\\\|?*]|[. ]\\z"), 200, true, NameRules.Policy.REPLACE);

  /** How much lies in a folder. */
  public record Amount(long files, long bytes, Path folder) {}

  public Path of(Job job, String runId) {
    return folder.resolve(job.uid()).resolve(runId);
  }

  /**
   * Returns once the copy is durable. A failure to read is thrown as it is, and a failure to write
   * stops the run.
   */
  public void keep(Job job, String runId, String target, Context.Output content)
      throws IOException {
    Path run = of(job, runId);
    Path draft = run.resolve(UUID.randomUUID() + DRAFT);
    try {
      try (FileChannel file =
          onDisk(() -> OwnerOnly.open(OwnerOnly.createFolders(run).resolve(draft)))) {
        OutputStream out =
            new BufferedOutputStream(new Guarded(Channels.newOutputStream(file)), 64 << 10);
        content.writeTo(out);
        out.flush();
      }
      onDisk(() -> name(draft, target));
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** The name follows from the bytes, so that a batch that is tried again keeps one copy. */
  private Path name(Path draft, String target) throws IOException {
    Durable.flush(draft);
    Digest digest = Digest.of(draft);
    String name = target.substring(Math.max(target.lastIndexOf('/'), target.lastIndexOf('\\')) + 1);
    Path file = draft.resolveSibling(digest.sha256().substring(0, 16) + "-" + NAMES.safe(name));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    Map<String, Object> line = new LinkedHashMap<>();
    line.put("target", Secret.redact(target));
    line.put("file", String.valueOf(file.getFileName()));
    line.put("sha256", digest.sha256());
    line.put("time", Instant.now());
    try (FileChannel index =
        OwnerOnly.open(draft.resolveSibling(INDEX), StandardOpenOption.APPEND)) {
      Durable.write(index, Json.write(line) + "\n");
    }
    Durable.flushName(file);
    return file;
  }

  /** Of one job, or with null of all. */
  public Amount amount(@Nullable Job job) {
    Path top = job == null ? folder : folder.resolve(job.uid());
    if (!Files.isDirectory(top)) {
      return new Amount(0, 0, top);
    }
    try (Stream<Path> all = Files.walk(top)) {
      LongSummaryStatistics sizes =
          all.map(Path::toFile)
              .filter(
                  it ->
                      it.isFile()
                          && !it.getName().equals(INDEX)
                          && !it.getName().matches("[-\\p{XDigit}]{36}\\" + DRAFT))
              .mapToLong(File::length)
              .summaryStatistics();
      return new Amount(sizes.getCount(), sizes.getSum(), top);
    } catch (IOException | UncheckedIOException e) {
      throw unusable(e);
    }
  }

  private <T> T onDisk(IoWork<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private FatalException unusable(Exception e) {
    return new FatalException(
        "Cannot use %s, which keeps what Drover replaces (%s). Check its space and permissions, or move --state, then run again."
            .formatted(folder, DroverException.reason(e)),
        e);
  }

  /** Keeps a full disk from passing for the target's failure, and the writer from closing it. */
  private final class Guarded extends OutputStream {
    private final OutputStream out;

    Guarded(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int one) {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      onDisk(
          () -> {
            out.write(bytes, offset, length);
            return length;
          });
    }
  }
}
