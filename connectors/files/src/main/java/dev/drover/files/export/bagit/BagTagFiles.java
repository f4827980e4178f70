package dev.drover.files.export.bagit;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Access;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.FatalException;
import dev.drover.builtin.RunContext;
import dev.drover.files.export.common.GeneratedContent;
import dev.drover.files.export.common.GeneratedFile;
import dev.drover.files.source.TextHashes;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The tag files of an RFC 8493 bag, which the ledger's receipts determine. */
record BagTagFiles(Path root, Access.@Nullable Mode mode, Context context) {
  static final String JOB = "Drover-Job";
  static final List<String> OWN_LABELS =
      List.of("Bagging-Date", "Payload-Oxum", JOB, "Drover-Complete");

  private static final String DECLARATION = "bagit.txt";
  private static final String INFO = "bag-info.txt";
  private static final String MANIFEST = "manifest-sha256.txt";
  private static final String TAG_MANIFEST = "tagmanifest-sha256.txt";
  private static final List<String> TAGS = List.of(DECLARATION, INFO, MANIFEST);
  private static final String BEGUN = "begun";

  static Path payload(Path root) {
    return root.resolve("data");
  }

  /** Its manifest would lose the files of whoever else made it. */
  void requireOurs() throws IOException {
    Path info = root.resolve(INFO);
    List<String> lines =
        Files.exists(info) ? Files.readAllLines(info, StandardCharsets.ISO_8859_1) : List.of();
    boolean anothers =
        context.memory().get(BEGUN).isEmpty()
            ? TAGS.stream().map(root::resolve).anyMatch(Files::exists)
            : lines.stream().anyMatch(line -> line.startsWith(JOB + ": "));
    if (anothers && !lines.contains(jobLine())) {
      throw new FatalException(
          root
              + " is a bag that this job did not make, so it was not touched. Give the sink a folder of its own.");
    }
  }

  /** Marks the folder as this job's, and as no valid bag until it is sealed. */
  void begin() {
    save(INFO, unsealed());
    context.memory().putIfAbsent(BEGUN, "");
  }

  void seal(Map<String, String> info, boolean complete) {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    eachFile((path, digest) -> sizes.accept(digest.size()));
    save(MANIFEST, manifest());
    save(DECLARATION, out -> out.write("BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"));
    save(
        INFO,
        out -> {
          for (Map.Entry<String, String> tag : info.entrySet()) {
            out.write(
                tag.getKey() + ": " + tag.getValue().strip().replaceAll("\\R\\s*", "\n  ") + "\n");
          }
          out.write("Bagging-Date: " + LocalDate.now(ZoneOffset.UTC) + "\n");
          out.write("Payload-Oxum: " + sizes.getSum() + "." + sizes.getCount() + "\n");
          out.write(jobLine() + "\nDrover-Complete: " + complete + "\n");
        });
    save(TAG_MANIFEST, tagManifest());
  }

  /** Why the tag files do not describe what was delivered. */
  Optional<String> faultInTags() throws IOException {
    boolean sound =
        TAGS.stream().map(root::resolve).allMatch(Files::isRegularFile)
            && manifest().isIn(root.resolve(MANIFEST))
            && tagManifest().isIn(root.resolve(TAG_MANIFEST));
    return sound
        ? Optional.empty()
        : Optional.of(
            "The tag files of %s are damaged or out of date. Run verify --repair to rebuild them."
                .formatted(root));
  }

  /** A bag is valid only if it holds no more than its manifest lists. */
  Optional<String> strayFile() throws IOException {
    AtomicLong listed = new AtomicLong();
    eachFile((path, digest) -> listed.addAndGet(Files.exists(root.resolve(path)) ? 1 : 0));
    if (ofPayload(Stream::count) <= listed.get()) {
      return Optional.empty();
    }
    TextHashes known = TextHashes.of(add -> eachFile((path, digest) -> add.accept(path)));
    return ofPayload(
            files -> files.filter(file -> !known.contains(relative(file.toString()))).findFirst())
        .map(
            file ->
                "The bag is not valid, because it holds files that this sink did not deliver, such as %s. Move them out."
                    .formatted(file));
  }

  /** A document that has lost a file since an earlier run is not written again unless asked. */
  Optional<String> lostFile() {
    AtomicReference<String> lost = new AtomicReference<>();
    eachFile(
        (path, digest) -> {
          if (!Files.exists(root.resolve(path))) {
            lost.set(path);
          }
        });
    return Optional.ofNullable(lost.get())
        .map(
            path ->
                "The bag is not valid, because %s is missing. Run verify --repair-missing."
                    .formatted(root.resolve(path)));
  }

  private <T> T ofPayload(Function<Stream<Path>, T> question) throws IOException {
    try (Stream<Path> files =
        Files.find(
            payload(root), Integer.MAX_VALUE, (path, attributes) -> !attributes.isDirectory())) {
      return question.apply(files);
    }
  }

  private GeneratedContent manifest() {
    return out -> eachFile((path, digest) -> Uncheck.run(() -> out.write(line(digest, path))));
  }

  private GeneratedContent tagManifest() {
    return out -> {
      for (String tag : TAGS) {
        out.write(line(Digest.of(root.resolve(tag)), tag));
      }
    };
  }

  private void eachFile(BiConsumer<String, Digest> action) {
    RunContext.of(context)
        .receipts(
            (key, receipt) -> {
              action.accept(
                  relative(receipt.target()),
                  new Digest(requireNonNull(receipt.sha256()), receipt.size()));
              receipt
                  .parts()
                  .forEach(part -> action.accept(relative(part.target()), part.digest()));
            });
  }

  private String relative(String file) {
    return root.relativize(Path.of(file)).toString().replace(File.separatorChar, '/');
  }

  private GeneratedContent unsealed() {
    return out -> out.write(jobLine() + "\nDrover-Complete: false\n");
  }

  private void save(String name, GeneratedContent text) {
    Path file = root.resolve(name);
    GeneratedFile.IfForeign ifForeign =
        RunContext.of(context).replacesEdits()
            ? GeneratedFile.IfForeign.SET_ASIDE
            : GeneratedFile.IfForeign.REFUSE;
    if (!new GeneratedFile(file, "written " + name, mode, context)
        .save(text, ifForeign, hash -> Uncheck.get(() -> matchesTagManifest(name, hash)))) {
      throw new FatalException(
          file
              + " is not as this job left it, so it was not touched. If another job writes there, give each a bag of its own. If it was edited, run verify --repair, which sets it aside.");
    }
  }

  /** Without a record in the ledger, the bag's own tag manifest tells whether a file was edited. */
  private boolean matchesTagManifest(String name, String hash) throws IOException {
    Path list = root.resolve(TAG_MANIFEST);
    requireOurs();
    return name.equals(TAG_MANIFEST)
        || hash.equals(unsealed().digest().sha256())
        || (Files.exists(list)
            && Files.readAllLines(list, StandardCharsets.ISO_8859_1).contains(hash + "  " + name));
  }

  private String jobLine() {
    return JOB + ": " + context.jobId();
  }

  private static String line(Digest digest, String path) {
    return digest.sha256() + "  " + path + "\n";
  }
}
