package dev.drover.s3;

import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Bytes;
import dev.drover.api.Digest;
import dev.drover.api.FatalException;
import dev.drover.api.ItemException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Lists, reads and deletes the objects of one bucket. */
record Bucket(S3Session session, Place place) {
  static final int PAGE = 1000;

  /**
   * What a store says of an object.
   *
   * @param encoding such as gzip, if the bytes have to be decoded before they are of their type
   */
  record Head(
      String etag,
      long size,
      @Nullable String mimeType,
      @Nullable String encoding,
      @Nullable String disposition,
      @Nullable Instant modified,
      Map<String, String> metadata) {}

  /** An entry of a listing. */
  record Listed(String key, String etag, long size, Instant modified) {}

  /** Some entries, and the token for the next ones if there are any. */
  record Page(List<Listed> objects, @Nullable String next) {}

  /** An object that is being read. */
  static final class Download implements Closeable {
    private final ResponseInputStream<GetObjectResponse> response;
    private final InputStream body;
    private final Head head;

    private Download(ResponseInputStream<GetObjectResponse> response) {
      GetObjectResponse object = response.response();
      long size = requireNonNullElse(object.contentLength(), -1L);
      this.response = response;
      this.body = Bytes.ofLength(response, size);
      this.head =
          new Head(
              object.eTag(),
              size,
              object.contentType(),
              object.contentEncoding(),
              object.contentDisposition(),
              object.lastModified(),
              object.metadata());
    }

    Head head() {
      return head;
    }

    InputStream body() {
      return body;
    }

    @Override
    public void close() throws IOException {
      response.close();
    }
  }

  String name() {
    return place.bucket();
  }

  /** A page of what lies under the prefix. A run cannot go on without the right to see that. */
  Page list(@Nullable String token, int most) {
    ListObjectsV2Response page;
    try {
      page =
          session.call(
              "list " + place.url(place.prefix()),
              s3 ->
                  s3.listObjectsV2(
                      request ->
                          request
                              .bucket(name())
                              .prefix(place.prefix())
                              .encodingType(EncodingType.URL)
                              .maxKeys(most)
                              .continuationToken(token)));
    } catch (ItemException e) {
      throw new FatalException(String.valueOf(e.getMessage()), e);
    }
    String next = page.nextContinuationToken();
    boolean more = Boolean.TRUE.equals(page.isTruncated());
    if (page.isTruncated() == null || (more && (next == null || next.equals(token)))) {
      throw new FatalException(
          "The listing of %s was cut off, with no way to go on. Check that endpoint is an S3 API."
              .formatted(place.location(place.prefix())));
    }
    return new Page(
        page.contents().stream()
            .map(each -> new Listed(each.key(), each.eTag(), each.size(), each.lastModified()))
            .toList(),
        more ? next : null);
  }

  Optional<Head> head(String key) {
    Optional<HeadObjectResponse> found =
        unlessMissing(
            () ->
                session.call(
                    "look at " + place.url(key),
                    s3 -> s3.headObject(request -> request.bucket(name()).key(key))));
    return found.map(
        object ->
            new Head(
                object.eTag(),
                requireNonNullElse(object.contentLength(), -1L),
                object.contentType(),
                object.contentEncoding(),
                object.contentDisposition(),
                object.lastModified(),
                object.metadata()));
  }

  Optional<Download> get(String key) {
    return unlessMissing(
        () ->
            new Download(
                session.call(
                    "read " + place.url(key),
                    s3 -> s3.getObject(request -> request.bucket(name()).key(key)))));
  }

  /** Whether the object has exactly these bytes. Unless its size says no, it is read to tell. */
  boolean holds(String key, Head head, Digest digest) throws IOException {
    if (head.size() != digest.size()) {
      return false;
    }
    Optional<Download> found = get(key);
    if (found.isEmpty()) {
      return false;
    }
    try (Download download = found.get()) {
      return Digest.of(download.body()).equals(digest);
    }
  }

  void delete(String key) {
    session.call(
        "delete " + place.url(key),
        s3 -> s3.deleteObject(request -> request.bucket(name()).key(key)));
  }

  private static <T> Optional<T> unlessMissing(Supplier<T> request) {
    try {
      return Optional.of(request.get());
    } catch (ItemException e) {
      if (e.kind().equals(Failures.MISSING)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
