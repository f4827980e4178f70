package dev.drover.s3;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Digest;
import dev.drover.api.Json;
import dev.drover.api.Receipt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one document, as a receipt's detail stores them.
 *
 * @param key of the object with the primary content
 * @param run that wrote, or is about to write, the objects that have no ETag yet
 * @param replaced in an intent, what the keys held before
 * @param partial whether the writer died before it had written them all
 */
record Delivery(
    String key, String run, List<Piece> objects, List<Piece> replaced, boolean partial) {

  /**
   * One object.
   *
   * @param metadata its fingerprint; empty if the metadata is someone else's
   * @param etag empty until it has been written
   */
  record Piece(String key, Digest digest, String metadata, String etag, boolean adopted) {
    Piece written(String newEtag) {
      return new Piece(key, digest, metadata, newEtag, adopted);
    }

    /** Whether the object's metadata is as Drover wrote it. */
    boolean metadataMatches(Bucket.Head head) {
      return metadata.isEmpty() || metadata.equals(Metadata.fingerprint(head.metadata()));
    }

    /** Whether the object is as Drover left it. Only one with a new ETag has to be read. */
    boolean intact(Bucket.Head head, Bucket bucket) throws IOException {
      return metadataMatches(head) && (etag.equals(head.etag()) || bucket.holds(key, head, digest));
    }
  }

  static Delivery of(Receipt receipt) {
    Map<String, Object> json = Json.object(receipt.detail());
    return new Delivery(
        String.valueOf(json.get("key")),
        String.valueOf(json.get("run")),
        pieces(json.get("objects")),
        pieces(json.get("replaced")),
        Boolean.TRUE.equals(json.get("partial")));
  }

  Optional<Piece> object(String objectKey) {
    return objects.stream().filter(piece -> piece.key().equals(objectKey)).findFirst();
  }

  /** The intent as a receipt for these objects. */
  Receipt settled(Receipt intent, List<Piece> present, boolean isPartial) {
    return intent.withDetail(Json.write(new Delivery(key, run, present, List.of(), isPartial)));
  }

  Receipt intent(Place place, boolean hasContent, Receipt.Effect effect) {
    String url = place.url(key);
    return (hasContent ? Receipt.of(url, object(key).orElseThrow().digest()) : Receipt.of(url))
        .withEffect(effect)
        .withParts(
            objects.stream()
                .filter(piece -> !piece.key().equals(key))
                .map(p -> new Receipt.Part(place.url(p.key()), p.digest(), p.adopted()))
                .toList())
        .withDetail(Json.write(this));
  }

  private static List<Piece> pieces(@Nullable Object json) {
    List<Piece> pieces = new ArrayList<>();
    for (Object entry : (List<?>) requireNonNull(json)) {
      Map<?, ?> piece = (Map<?, ?>) entry;
      Map<?, ?> digest = (Map<?, ?>) requireNonNull(piece.get("digest"));
      pieces.add(
          new Piece(
              String.valueOf(piece.get("key")),
              new Digest(
                  String.valueOf(digest.get("sha256")),
                  ((Number) requireNonNull(digest.get("size"))).longValue()),
              String.valueOf(piece.get("metadata")),
              String.valueOf(piece.get("etag")),
              Boolean.TRUE.equals(piece.get("adopted"))));
    }
    return pieces;
  }
}
