package dev.drover.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.NameRules;
import dev.drover.api.Receipt;
import dev.drover.api.Sidecar;
import dev.drover.api.Spool;
import dev.drover.api.Write;
import dev.drover.s3.Delivery.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides which objects a document becomes, and which of them have to be written. */
final class Planner {
  private static final int LONGEST_KEY = 1024;

  /** One request can copy no more, so new metadata on a larger object needs its content. */
  private static final long LARGEST_COPY = 5L << 30;

  private static final Pattern NOTHING_ELSE = Pattern.compile("(?!)");
  private static final Pattern MIME_TYPE = Pattern.compile("[\\w.+-]+/[\\w.+-]+");
  private static final Digest EMPTY = Digest.of(new byte[0]);

  /** An intent, and the uploads that fulfil it, in order. */
  record Plan(Receipt intent, Delivery delivery, List<Upload> uploads) {}

  private final S3Sink.Options options;
  private final Bucket bucket;
  private final Place place;
  private final ExistingKeys existing;
  private final Context context;
  private final NameRules names;

  Planner(S3Sink.Options options, Bucket bucket, ExistingKeys existing, Context context) {
    this.options = options;
    this.bucket = bucket;
    this.place = bucket.place();
    this.existing = existing;
    this.context = context;
    this.names = new NameRules("S3", NOTHING_ELSE, LONGEST_KEY, options.unsafeNames());
  }

  Plan plan(Write write) throws IOException {
    Optional<Receipt> previous = write.previous();
    if (previous.isPresent()) {
      return update(write, previous.get());
    }
    IntFunction<String> candidates = candidates(write);
    for (int attempt = 0; ; attempt++) {
      String key = candidates.apply(attempt);
      List<String> claims = claims(key, write.document());
      if (write.claim(claims)) {
        Optional<Plan> plan = create(key, write.document());
        if (plan.isPresent()) {
          return plan.get();
        }
        write.release(claims);
      }
    }
  }

  Receipt rehearse(Write write) {
    Document document = write.document();
    Metadata.of(properties(document), document.modified(), EMPTY, context.runId());
    if (write.previous().isPresent()) {
      return Receipt.of(write.previous().get().target()).withEffect(Receipt.Effect.UPDATED);
    }
    IntFunction<String> candidates = candidates(write);
    String key = candidates.apply(0);
    for (int attempt = 1; !write.claim(claims(key, document)); attempt++) {
      key = candidates.apply(attempt);
    }
    if (existing.at(key, bucket).isPresent()) {
      context.flag(
          place.url(key) + " exists. It is adopted if identical; if not, another key is used.");
    }
    return Receipt.of(place.url(key));
  }

  /** Empty if one of the keys holds something else. */
  private Optional<Plan> create(String key, Document document) throws IOException {
    List<Piece> pieces = new ArrayList<>();
    List<Upload> uploads = new ArrayList<>();
    Receipt.Effect effect = Receipt.Effect.CREATED;
    for (Upload wanted : wanted(key, document, Optional.empty())) {
      Optional<Bucket.Head> head = existing.at(wanted.key(), bucket);
      if (head.isEmpty()) {
        pieces.add(wanted.piece());
        uploads.add(wanted);
      } else if (bucket.holds(wanted.key(), head.get(), wanted.piece().digest())) {
        pieces.add(adopted(wanted, head.get(), document));
        effect = wanted.key().equals(key) ? Receipt.Effect.ADOPTED : effect;
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(plan(key, document, pieces, List.of(), uploads, effect));
  }

  private Plan update(Write write, Receipt previous) throws IOException {
    Document document = write.document();
    Delivery before = Delivery.of(previous);
    if (!write.claim(claims(before.key(), document))) {
      throw new ItemException(
          "name-taken",
          "A new sidecar or rendition of %s needs a key that another document has."
              .formatted(previous.target()));
    }
    // What the source no longer has stays in the store, and so in the receipt.
    Map<String, Piece> pieces = new LinkedHashMap<>();
    before.objects().forEach(piece -> pieces.put(piece.key(), piece));
    List<Upload> uploads = new ArrayList<>();
    Optional<Delivery> unchanged =
        write.contentChanged() || write.repair() ? Optional.empty() : Optional.of(before);
    for (Upload wanted : wanted(before.key(), document, unchanged)) {
      Piece piece = wanted.piece();
      Piece old = pieces.put(piece.key(), piece);
      Bucket.Head head = bucket.head(piece.key()).orElse(null);
      if (head == null) {
        if (old != null && !write.repair()) {
          throw ItemException.conflict(place.url(piece.key()));
        }
        uploads.add(wanted);
      } else if (old != null && old.intact(head, bucket)) {
        if (old.digest().equals(piece.digest()) && old.metadata().equals(piece.metadata())) {
          pieces.put(piece.key(), old.written(head.etag()));
        } else if (old.digest().equals(piece.digest())
            && old.adopted()
            && old.metadata().isEmpty()) {
          pieces.put(piece.key(), adopted(wanted, head, document));
        } else {
          uploads.add(wanted.replacing(head.etag()));
        }
      } else if (old != null && write.repair()) {
        uploads.add(wanted.replacing(head.etag()));
      } else if (old == null && bucket.holds(piece.key(), head, piece.digest())) {
        pieces.put(piece.key(), adopted(wanted, head, document));
      } else if (piece.intact(head, bucket)) {
        // An update that was refused halfway got this far.
        pieces.put(piece.key(), piece.written(head.etag()));
      } else {
        throw ItemException.conflict(place.url(piece.key()));
      }
    }
    Receipt.Effect effect = before.partial() ? previous.effect() : Receipt.Effect.UPDATED;
    return plan(
        before.key(), document, List.copyOf(pieces.values()), before.objects(), uploads, effect);
  }

  private Plan plan(
      String key,
      Document document,
      List<Piece> pieces,
      List<Piece> replaced,
      List<Upload> uploads,
      Receipt.Effect effect) {
    Delivery delivery = new Delivery(key, context.runId(), pieces, replaced, false);
    return new Plan(
        delivery.intent(place, document.primary().isPresent(), effect), delivery, uploads);
  }

  private Piece adopted(Upload wanted, Bucket.Head head, Document document) {
    Piece piece = wanted.piece();
    boolean sameMetadata = piece.metadataMatches(head);
    if (!sameMetadata && !properties(document).isEmpty()) {
      context.flag(
          place.url(piece.key())
              + " was already there and keeps its own metadata, without the document's properties.");
    }
    return new Piece(
        piece.key(), piece.digest(), sameMetadata ? piece.metadata() : "", head.etag(), true);
  }

  /**
   * The document's objects. The sidecar is last, so that it never names what is not there.
   *
   * @param unchanged an earlier delivery whose contents need not be read again
   */
  private List<Upload> wanted(String key, Document document, Optional<Delivery> unchanged)
      throws IOException {
    List<Upload> uploads = new ArrayList<>();
    List<Sidecar.Entry> entries = new ArrayList<>();
    Map<String, Object> properties = properties(document);
    if (document.primary().isEmpty()) {
      Spool empty = context.spool(Bytes.of(new byte[0]));
      uploads.add(upload(key, empty, EMPTY, Content.UNKNOWN_TYPE, properties, document));
    }
    for (Map.Entry<String, Content> each : contentsByKey(key, document).entrySet()) {
      Content content = each.getValue();
      Digest digest =
          unchanged
              .flatMap(delivery -> delivery.object(each.getKey()))
              .map(Piece::digest)
              .filter(known -> known.size() <= LARGEST_COPY)
              .orElse(null);
      Spool body = null;
      if (digest == null) {
        body = context.spool(content.bytes());
        digest = body.digest();
      }
      Map<String, Object> own = each.getKey().equals(key) ? properties : Map.of();
      uploads.add(upload(each.getKey(), body, digest, content.mimeType(), own, document));
      entries.add(new Sidecar.Entry(content, nameOf(each.getKey()), digest));
    }
    if (options.sidecar() == S3Sink.SidecarFormat.JSON) {
      Spool json = context.spool(Bytes.of(Sidecar.of(document, entries)));
      uploads.add(
          upload(
              key + Sidecar.SUFFIX, json, json.digest(), "application/json", Map.of(), document));
    }
    return uploads;
  }

  private Upload upload(
      String key,
      @Nullable Spool body,
      Digest digest,
      String mimeType,
      Map<String, Object> properties,
      Document document) {
    Map<String, String> metadata =
        Metadata.of(properties, document.modified(), digest, context.runId());
    return new Upload(
        new Piece(key, digest, Metadata.fingerprint(metadata), "", false),
        body,
        MIME_TYPE.matcher(mimeType).matches() ? mimeType : Content.UNKNOWN_TYPE,
        metadata,
        null);
  }

  private Map<String, Object> properties(Document document) {
    if (options.sidecar() == S3Sink.SidecarFormat.NONE
        && !(document.permissions().isEmpty() && document.otherFolders().isEmpty())) {
      context.warn(
          "S3Sink keeps permissions and further folders only in a sidecar. Set sidecar to \"json\""
              + " to keep them.");
    }
    return options.propertiesAsMetadata() ? document.properties() : Map.of();
  }

  /** The key to try at each attempt. */
  private IntFunction<String> candidates(Write write) {
    Document document = write.document();
    List<String> path = names.path(options.path(), document);
    // Stores that keep objects in a file system cannot hold both "a" and "a/b".
    List<String> folders =
        names.folders(
            path.subList(0, path.size() - 1),
            write,
            folder -> place.location(place.prefix() + String.join("/", folder)));
    String parent = place.prefix() + (folders.isEmpty() ? "" : String.join("/", folders) + "/");
    String name = names.ofVersion(path.get(path.size() - 1), document);
    return attempt -> parent + names.alternative(name, document.key(), attempt);
  }

  private List<String> claims(String key, Document document) {
    Set<String> keys = new LinkedHashSet<>(List.of(key));
    keys.addAll(contentsByKey(key, document).keySet());
    if (options.sidecar() == S3Sink.SidecarFormat.JSON) {
      keys.add(key + Sidecar.SUFFIX);
    }
    for (String each : keys) {
      int length = each.getBytes(UTF_8).length;
      if (length > LONGEST_KEY) {
        throw new ItemException(
            "unsafe-name",
            "The key %s takes %d bytes, and S3 allows %d. Give the sink a shorter path."
                .formatted(each, length, LONGEST_KEY));
      }
    }
    return keys.stream().map(place::location).toList();
  }

  private Map<String, Content> contentsByKey(String key, Document document) {
    String parent = key.substring(0, key.lastIndexOf('/') + 1);
    Map<String, Content> contents = new LinkedHashMap<>();
    names
        .ofContents(nameOf(key), document)
        .forEach((name, content) -> contents.put(parent + name, content));
    return contents;
  }

  private static String nameOf(String key) {
    return key.substring(key.lastIndexOf('/') + 1);
  }
}
