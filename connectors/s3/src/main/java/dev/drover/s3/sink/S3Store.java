package dev.drover.s3.sink;

import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import dev.drover.api.ItemException;
import dev.drover.api.Spool;
import dev.drover.api.Write;
import dev.drover.s3.bucket.Bucket;
import dev.drover.s3.bucket.BucketSettings;
import dev.drover.s3.bucket.ObjectSettings;
import dev.drover.s3.bucket.UserMetadata;
import dev.drover.s3.connection.S3Errors;
import dev.drover.store.Piece;
import dev.drover.store.Put;
import dev.drover.store.Sighting;
import dev.drover.store.Wanted;
import dev.drover.store.remote.ObjectPage;
import dev.drover.store.remote.ObjectStore;
import dev.drover.store.remote.Spooled;
import dev.drover.store.remote.TakenNames;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A folder in a bucket. Every write and delete has a condition on the ETag. */
final class S3Store extends ObjectStore {

  /** In the sink's memory, before the key of an object that stands for an empty folder. */
  private static final String FOLDER = "folder ";

  private record Seen(Bucket.Head head) implements Stat {
    @Override
    public long size() {
      return head.size();
    }

    @Override
    public String token() {
      return head.etag();
    }

    @Override
    public Map<String, String> description() {
      return head.metadata();
    }
  }

  private final S3Sink.Options options;
  private final Bucket bucket;
  private final ObjectProtection protection;
  private final Uploader uploader;
  private final Context context;

  S3Store(
      S3Sink.Options options,
      Bucket bucket,
      TakenNames taken,
      BucketSettings settings,
      Context context) {
    super(UserMetadata.S3, taken, context);
    this.options = options;
    this.bucket = bucket;

    this.context = context;
    protection = new ObjectProtection(options, bucket, settings, context);
    uploader = new Uploader(options, bucket, context);
  }

  @Override
  public Optional<Stat> stat(String target) throws IOException {
    return bucket.headUnlessDeleted(key(target)).map(Seen::new);
  }

  @Override
  public Optional<Stat> probe(String target) {
    return mayExist(target) ? bucket.head(key(target)).map(Seen::new) : Optional.empty();
  }

  @Override
  public Optional<Read> read(String target, OutputStream out) throws IOException {
    Optional<Bucket.Download> found = bucket.get(key(target));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    try (Bucket.Download download = found.get()) {
      Digest digest = Digest.copy(download.body(), out);
      return Optional.of(new Read(new Seen(download.head().withSize(digest.size())), digest));
    }
  }

  @Override
  protected ObjectPage page(@Nullable String token) {
    Bucket.Page page = bucket.list(token, Bucket.PAGE);
    return new ObjectPage(
        page.objects().stream()
            .map(
                object ->
                    new ObjectPage.Listed(bucket.place().url(object.key()), object.isFolder()))
            .toList(),
        page.next());
  }

  @Override
  protected Map<String, Object> properties(Write write) {
    return new ObjectLayout(options, write, context).properties();
  }

  @Override
  public Piece describe(Wanted wanted) {
    protection.requirePrivate(key(wanted.target()), wanted.document());
    Map<String, String> metadata = metadata(wanted);
    ObjectMarks marks =
        new ObjectMarks(
            UserMetadata.S3.fingerprint(metadata),
            mimeType(wanted),
            protection.carried(wanted.document(), wanted.content().attributes()),
            protection.named());
    return Piece.of(wanted.target(), wanted.digest())
        .withMarks(marks.stored())
        .withWriter(UserMetadata.S3.writer(metadata));
  }

  @Override
  public Piece adopt(Wanted wanted, Piece described, Stat found) {
    String key = key(wanted.target());
    ObjectMarks marks = ObjectMarks.of(described);
    List<String> exposed = bucket.lacks(key, head(found), marks.traits().protections());
    if (!exposed.isEmpty()) {
      throw new ItemException(
          "conflict",
          "%s was already there with the same bytes, and lacks its original's %s. Give it those, or remove it."
              .formatted(wanted.target(), String.join(", ", exposed)));
    }
    boolean same = marks.differences(bucket, key, head(found)).isEmpty();
    return adopted(wanted, described, found, same, !marks.traits().equals(ObjectSettings.NONE));
  }

  @Override
  public Optional<String> difference(Stat found, Piece piece, Purpose purpose) {
    String key = key(piece.target());
    Bucket.Head head = head(found);
    ObjectMarks marks = ObjectMarks.of(piece);
    List<String> differences = marks.differences(bucket, key, head);
    if (isRewritten(found, piece, purpose)) {
      differences.add("has been written again by someone else");
    }
    // A move takes the tags along.
    if (purpose == Purpose.REMOVE
        && head.tagged()
        && !marks.traits().tags().containsAll(bucket.traits(key, head).tags())) {
      differences.add("has been tagged by someone else");
    }
    if ((purpose == Purpose.REMOVE || purpose == Purpose.MOVE) && head.traits().isHeld()) {
      differences.add("is under a legal hold");
    }
    return differences.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(", and ", differences));
  }

  @Override
  public Optional<Piece> put(Put put) throws IOException {
    Wanted wanted = put.wanted();
    String key = key(put.target());
    ObjectSettings carried = ObjectMarks.of(put.piece()).traits();
    Sighting earlier = put.replaces() != null ? put.replaces() : wanted.earlier();
    // What the earlier object has been given in the target stays with its successor.
    ObjectSettings kept =
        earlier == null || earlier.found() == null
            ? ObjectSettings.NONE
            : bucket
                .traits(key(earlier.piece().target()), head(earlier.stat()))
                .besides(ObjectMarks.of(earlier.piece()).traits());
    Upload upload =
        new Upload(
            key,
            wanted.digest(),
            mimeType(wanted),
            metadata(wanted),
            put.replaces() == null ? null : head(put.replaces().stat()),
            protection.sent(carried, kept));
    Optional<String> etag =
        isAsExpected(upload, put.body() == null) ? send(put, upload, carried) : Optional.empty();
    etag.ifPresent(sent -> requireKept(upload, sent, carried));
    return written(put, etag);
  }

  /** New metadata leaves an ETag as it is, and not every store heeds a condition on a copy. */
  private boolean isAsExpected(Upload upload, boolean copies) {
    if (upload.replaces() != null) {
      return bucket
          .head(upload.key())
          .map(Bucket.Head::untagged)
          .equals(Optional.of(upload.replaces().untagged()));
    }
    return (bucket.session().options().conditionalWrites() && !copies)
        || bucket.head(upload.key()).isEmpty();
  }

  private Optional<String> send(Put put, Upload upload, ObjectSettings carried) throws IOException {
    try {
      return Optional.of(
          put.body() instanceof Spooled body
              ? uploader.send(upload, body.spool())
              : uploader.copy(
                  upload, key(put.source().piece().target()), put.source().stat().token()));
    } catch (ItemException | FatalException e) {
      if (!carried.equals(ObjectSettings.NONE) && S3Errors.isUnsupported(e)) {
        throw notCarried(
            upload, carried, DroverException.reason(e).replaceFirst(" [(]Service.*", "."));
      }
      if (e instanceof ItemException refusal
          && List.of(S3Errors.CHANGED, S3Errors.MISSING).contains(refusal.kind())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Some stores ignore the headers that they do not know. A new object that lacks them must not
   * stay.
   */
  private void requireKept(Upload upload, String etag, ObjectSettings carried) {
    Bucket.Head head =
        upload.traits().equals(ObjectSettings.NONE) ? null : bucket.head(upload.key()).orElse(null);
    List<String> lost =
        head == null ? List.of() : bucket.lacks(upload.key(), head, upload.traits());
    if (head != null && !lost.isEmpty()) {
      if (upload.replaces() == null
          && head.etag().equals(etag)
          && head.metadata().equals(upload.metadata())) {
        bucket.delete(upload.key(), head);
      }
      throw notCarried(upload, carried, "The store did not keep " + String.join(", ", lost) + ".");
    }
  }

  @Override
  public boolean delete(String target, Stat seen) {
    return bucket.delete(key(target), head(seen));
  }

  @Override
  public void abandon(String target) {
    try {
      Uploader.abortAbandoned(key(target), bucket, context.memory());
    } catch (ItemException e) {
      context.warn(e.getMessage() + " Its parts stay in the bucket until they are aborted.");
    }
  }

  /** As consoles do, by an empty object whose key ends in a slash. */
  @Override
  public void keepFolder(String target, List<String> segments, Document folder) throws IOException {
    String key = key(target);
    if (bucket.list(key, null, 1).objects().isEmpty()) {
      protection.requirePrivate(key, folder);
      Spool empty = context.spool(Bytes.of(new byte[0]));
      Map<String, String> metadata =
          UserMetadata.S3.of(Map.of(), null, empty.digest(), context.runId());
      context.memory().put(FOLDER + key, UserMetadata.S3.writer(metadata));
      uploader.send(
          new Upload(
              key,
              empty.digest(),
              "application/x-directory",
              metadata,
              null,
              protection.sent(ObjectSettings.NONE, ObjectSettings.NONE)),
          empty);
    }
  }

  @Override
  public void dropFolder(String target) {
    String key = key(target);
    context
        .memory()
        .get(FOLDER + key)
        .ifPresent(
            writer -> {
              bucket
                  .head(key)
                  .filter(
                      head ->
                          head.size() == 0
                              && UserMetadata.S3.writer(head.metadata()).equals(writer))
                  .ifPresent(head -> bucket.delete(key, head));
              context.memory().remove(FOLDER + key);
            });
  }

  private ItemException notCarried(Upload upload, ObjectSettings carried, String why) {
    return new ItemException(
        "not-carried",
        "%s cannot have its original's %s. %s Enable that in the target, or say otherwise in the sink's encryption or the source's leaveOut."
            .formatted(
                bucket.place().url(upload.key()),
                String.join(", ", carried.values().keySet()),
                why));
  }

  private String key(String target) {
    return target.substring(bucket.place().url("").length());
  }

  private static Bucket.Head head(Stat stat) {
    return ((Seen) stat).head();
  }
}
