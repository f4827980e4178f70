package dev.drover.transform.content;

import static java.util.Objects.requireNonNullElse;

import dev.drover.api.ByteSize;
import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.api.DroverException;
import dev.drover.api.ItemException;
import dev.drover.api.Spool;
import dev.drover.support.MimeTypes;
import dev.drover.transform.common.OnFailure;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks one document for {@link Unzip}. Archives inside it count against the same limits. */
final class ZipExtraction {
  /** A small archive of very regular data may expand this far, whatever the ratio. */
  private static final long ANY_RATIO = 100 << 20;

  /** The list of entries is the one part that is held in memory. */
  private static final ByteSize LARGEST_DIRECTORY = new ByteSize(16 << 20);

  private static final int MOST_FOLDERS = 100;
  private static final String ADVICE = " To deliver it as it is, set onFailure to flag.";
  private static final Pattern SLASH = Pattern.compile("[/\\\\]");

  private final Unzip limits;
  private final Document outermost;
  private final Context context;

  /** The archives that were read to check the limits, by key. */
  private final Map<String, Spool> spools = new HashMap<>();

  /** The keys of those that cannot be unpacked. */
  private final Set<String> whole = new HashSet<>();

  private long packed;
  private long expanded;
  private long entries;

  ZipExtraction(Unzip limits, Document outermost, Context context) {
    this.limits = limits;
    this.outermost = outermost;
    this.context = context;
  }

  void passTo(Consumer<Document> next) throws IOException {
    checkOrKeepWhole(outermost, 1);
    pass(outermost, next);
  }

  /** A damaged archive inside another stays whole alone. A limit is the outermost one's. */
  private void checkOrKeepWhole(Document document, int depth) throws IOException {
    try {
      checkLimits(document, depth);
    } catch (ItemException e) {
      boolean own =
          e.kind().equals("bad-archive") || (depth == 1 && e.kind().equals("archive-limit"));
      if (limits.onFailure() == OnFailure.FAIL || !own || !spools.containsKey(document.key())) {
        throw e;
      }
      whole.add(document.key());
      context.flag(
          "%s was not unpacked. %s"
              .formatted(label(document), String.valueOf(e.getMessage()).replace(ADVICE, "")));
    }
  }

  /** Holds an archive and those inside it against the limits, before anything is passed on. */
  private void checkLimits(Document document, int depth) throws IOException {
    Content content = document.primary().filter(each -> isZip(document, each)).orElse(null);
    if (content == null) {
      return;
    }
    context.checkStop();
    if (depth > limits.maxDepth()) {
      throw pastLimit("holds archives nested deeper than maxDepth, " + limits.maxDepth());
    }
    Spool spool = context.spool(content.bytes());
    spools.put(document.key(), spool);
    packed = depth == 1 ? spool.size() : packed;
    try (ZipFile zip = open(document, spool)) {
      checkEntries(document, zip);
      for (ZipEntry entry : files(zip)) {
        if (limits.onFailure() == OnFailure.FLAG) {
          // Damage must show before any entry is passed on.
          try (InputStream in = checked(document, zip, entry)) {
            context.checkStop();
            in.transferTo(OutputStream.nullOutputStream());
          }
        }
        checkOrKeepWhole(child(document, zip, entry), depth + 1);
      }
    }
  }

  private void pass(Document document, Consumer<Document> next) throws IOException {
    Spool spool = spools.get(document.key());
    if (spool == null) {
      next.accept(document);
      return;
    }
    if (limits.keepArchive() || whole.contains(document.key())) {
      next.accept(
          Contents.withPrimary(document, document.primary().orElseThrow().withBytes(spool)));
    }
    if (whole.contains(document.key())) {
      return;
    }
    try (ZipFile zip = new ZipFile(spool.file().toFile(), limits.encoding())) {
      if (!limits.keepArchive()) {
        reportEmptyFolders(document, zip);
      }
      for (ZipEntry entry : files(zip)) {
        pass(child(document, zip, entry), next);
      }
    }
  }

  /** A folder is no document, so only the archive itself could have kept these. */
  private void reportEmptyFolders(Document archive, ZipFile zip) {
    NavigableSet<String> names =
        zip.stream()
            .map(entry -> entry.getName().replace('\\', '/'))
            .collect(Collectors.toCollection(TreeSet::new));
    List<String> empty =
        names.stream()
            .filter(
                name ->
                    name.endsWith("/")
                        && !requireNonNullElse(names.higher(name), "").startsWith(name))
            .toList();
    if (!empty.isEmpty()) {
      context.notCopied(
          "Unzip leaves out the empty folders of %s: %d, such as %s. Set keepArchive to true to keep them in the archive."
              .formatted(label(archive), empty.size(), empty.get(0)));
    }
  }

  private static Iterable<ZipEntry> files(ZipFile zip) {
    return () ->
        zip.stream()
            .filter(entry -> !entry.isDirectory() && !entry.getName().endsWith("\\"))
            .map(ZipEntry.class::cast)
            .iterator();
  }

  private static boolean isZip(Document document, Content content) {
    return document.name().toLowerCase(Locale.ROOT).endsWith(".zip")
        || content.mimeType().matches("application/(x-)?zip(-compressed)?");
  }

  private ZipFile open(Document archive, Spool spool) throws IOException {
    ZipDirectory directory = ZipDirectory.of(spool);
    if (directory.entries() > limits.maxEntries() - entries) {
      throw tooMany();
    }
    if (directory.bytes() > LARGEST_DIRECTORY.bytes()) {
      throw new ItemException(
          "archive-limit",
          "The list of entries in %s is past the limit of %s. Unpack it at the source."
              .formatted(label(archive), LARGEST_DIRECTORY));
    }
    try {
      return new ZipFile(spool.file().toFile(), limits.encoding());
    } catch (ZipException | EOFException e) {
      String reason = DroverException.reason(e);
      throw damaged(
          archive,
          reason.contains("entry name")
              ? "its entry names are not %s; set the option encoding, often to IBM437"
                  .formatted(limits.encoding())
              : reason.contains("encrypted") ? "it has a password" : reason);
    }
  }

  /** Judges by the declared sizes, which no entry is then allowed to pass. */
  private void checkEntries(Document archive, ZipFile zip) {
    entries += zip.size();
    if (entries > limits.maxEntries()) {
      throw tooMany();
    }
    Set<String> names = new HashSet<>();
    for (Iterator<? extends ZipEntry> all = zip.entries().asIterator(); all.hasNext(); ) {
      ZipEntry entry = all.next();
      if (!entry.isDirectory() && !names.add(entry.getName())) {
        throw damaged(archive, "it has two entries named " + entry.getName());
      }
      if (entry.getSize() < 0 || entry.getSize() > limits.maxSize().bytes() - expanded) {
        throw pastLimit("expands to more than maxSize, " + limits.maxSize());
      }
      expanded += entry.getSize();
    }
    if (expanded > ANY_RATIO && expanded / limits.maxRatio() > packed) {
      throw pastLimit("expands by more than maxRatio, " + limits.maxRatio());
    }
  }

  private Document child(Document archive, ZipFile zip, ZipEntry entry) {
    List<String> path = new ArrayList<>(List.of(archive.name().replaceFirst("(?i)\\.zip$", "")));
    SLASH
        .splitAsStream(entry.getName())
        .filter(name -> !name.isEmpty() && !name.equals(".") && !name.equals(".."))
        .forEach(path::add);
    if (archive.folder().size() - outermost.folder().size() + path.size() - 1 > MOST_FOLDERS) {
      throw damaged(archive, "an entry lies deeper than the limit of " + MOST_FOLDERS + " folders");
    }
    String name = path.remove(path.size() - 1);
    UnaryOperator<List<String>> below =
        folder -> Stream.concat(folder.stream(), path.stream()).toList();

    // Escaped, so that no name can pass for an entry of a nested archive.
    return archive
        .child(entry.getName().replace("%", "%25").replace("#", "%23"), name)
        .withFolder(below.apply(archive.folder()))
        .withOtherFolders(archive.otherFolders().stream().map(below).toList())
        .withModified(modified(archive, entry))
        .withContent(
            Content.primary(
                MimeTypes.ofName(name),
                entry.getSize(),
                Bytes.reopening(() -> checked(archive, zip, entry))));
  }

  /** A writer that knows no date stores zeros, which the library reads as 30 November 1979. */
  private static @Nullable Instant modified(Document archive, ZipEntry entry) {
    boolean none =
        entry.getLastModifiedTime() == null
            || LocalDate.of(1979, 11, 30)
                .atStartOfDay(ZoneId.systemDefault())
                .toInstant()
                .equals(entry.getLastModifiedTime().toInstant());
    return none ? archive.modified() : entry.getLastModifiedTime().toInstant();
  }

  /** The library checks neither an entry's length nor its checksum. */
  private InputStream checked(Document archive, ZipFile zip, ZipEntry entry) throws IOException {
    CRC32 checksum = new CRC32();
    return new ProxyInputStream(new CheckedInputStream(zip.getInputStream(entry), checksum)) {
      private long read;

      @Override
      protected void afterRead(int count) {
        read += Math.max(0, count);
        if (read > entry.getSize()) {
          throw damaged(archive, entry.getName() + " is longer than the archive says");
        }
        if (count < 0 && (read < entry.getSize() || checksum.getValue() != entry.getCrc())) {
          throw damaged(archive, entry.getName() + " does not match its checksum");
        }
      }

      @Override
      protected void handleIOException(IOException e) {
        throw damaged(archive, entry.getName() + " is damaged (" + DroverException.reason(e) + ")");
      }
    };
  }

  private ItemException tooMany() {
    return pastLimit("has more entries than maxEntries, " + limits.maxEntries());
  }

  /** The limits are for all that the outermost archive holds, so no inner one is at fault. */
  private ItemException pastLimit(String what) {
    return new ItemException(
        "archive-limit",
        "The archive %s %s. If you trust it, raise that limit and retry."
            .formatted(outermost.name(), what));
  }

  private ItemException damaged(Document archive, String why) {
    return new ItemException(
        "bad-archive", "Cannot unpack %s: %s.%s".formatted(label(archive), why, ADVICE));
  }

  private String label(Document archive) {
    return archive.key().equals(outermost.key())
        ? archive.name()
        : archive.name() + " in " + outermost.name();
  }
}
