package dev.drover.azure.sink;

import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.Spool;
import dev.drover.api.Write;
import dev.drover.azure.container.Blob;
import dev.drover.azure.container.BlobPage;
import dev.drover.azure.container.Container;
import dev.drover.engine.ledger.Outcome;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A folder in a container. Every write and delete has a condition on the ETag. */
final class BlobStore extends ObjectStore {
  static final int AT_ONCE = 64;

  private static final String METADATA = "metadata";
  private static final String TYPE = "type";

  /** In the sink's memory, before the address of a blob that stands for an empty folder. */
  private static final String FOLDER = "folder ";

  private record Seen(Blob blob) implements Stat {
    @Override
    public long size() {
      return blob.isFolder() ? -1 : blob.size();
    }

    @Override
    public String token() {
      return blob.etag();
    }

    @Override
    public Map<String, String> description() {
      return blob.metadata();
    }
  }

  private final AzureBlobSink.Options options;
  private final Container container;
  private final Exposure exposure;
  private final BlobUploader uploader;
  private final Context context;
  private final Map<String, Supplier<Optional<Container.Found>>> ahead = new HashMap<>();

  BlobStore(
      AzureBlobSink.Options options,
      Container container,
      TakenNames taken,
      Exposure exposure,
      Context context) {
    super(Blob.METADATA, taken, context);
    this.options = options;
    this.container = container;
    this.exposure = exposure;
    this.context = context;
    uploader = new BlobUploader(container, options.blockSize().bytes());
  }

  @Override
  public int atOnce() {
    return AT_ONCE;
  }

  @Override
  public Optional<Stat> stat(String target) {
    return container.head(name(target)).map(Seen::new);
  }

  @Override
  public Optional<Stat> probe(String target) {
    return mayExist(target) ? stat(target) : Optional.empty();
  }

  @Override
  public void willRead(List<Piece> pieces) {
    ahead.clear();
    Iterator<Supplier<Optional<Container.Found>>> found =
        container
            .fetch(
                pieces.stream()
                    .map(piece -> new Container.Wish(name(piece.target()), piece.digest().size()))
                    .toList())
            .iterator();
    pieces.forEach(piece -> ahead.put(piece.target(), found.next()));
  }

  @Override
  public Optional<Read> read(String target, OutputStream out) throws IOException {
    Container.Found found =
        (ahead.containsKey(target)
                ? ahead.remove(target).get()
                : container.fetch(name(target), 64 << 10))
            .orElse(null);
    return found == null
        ? Optional.empty()
        : Optional.of(new Read(new Seen(found.blob()), found.bytes().copyTo(out)));
  }

  @Override
  protected ObjectPage page(@Nullable String marker) {
    BlobPage page = container.list(container.place().prefix(), marker, Container.PAGE);
    return new ObjectPage(
        page.blobs().stream()
            .map(blob -> new ObjectPage.Listed(container.place().url(blob.name()), blob.isFolder()))
            .toList(),
        page.next());
  }

  @Override
  protected Map<String, Object> properties(Write write) {
    return BlobLayout.of(options, write.document(), context).hasSidecar()
        ? Map.of()
        : write.document().properties();
  }

  @Override
  public Piece describe(Wanted wanted) {
    exposure.requirePrivate(container);
    Map<String, String> metadata = metadata(wanted);
    return Piece.of(wanted.target(), wanted.digest())
        .withMarks(Map.of(METADATA, Blob.METADATA.fingerprint(metadata), TYPE, mimeType(wanted)))
        .withWriter(Blob.METADATA.writer(metadata));
  }

  @Override
  public Piece adopt(Wanted wanted, Piece described, Stat found) {
    boolean same = difference(found, described, Purpose.VERIFY).isEmpty();
    return adopted(wanted, described, found, same, false);
  }

  @Override
  public Optional<String> difference(Stat found, Piece piece, Purpose purpose) {
    Blob blob = blob(found);
    List<String> differences = new ArrayList<>();
    String fingerprint = Blob.METADATA.fingerprint(blob.metadata());
    if (!piece.marks().getOrDefault(METADATA, fingerprint).equals(fingerprint)) {
      differences.add("has other metadata, with the fingerprint " + fingerprint);
    }
    if (!piece.marks().getOrDefault(TYPE, blob.mimeType()).equalsIgnoreCase(blob.mimeType())) {
      differences.add("has the type " + blob.mimeType());
    }
    if (purpose == Purpose.VERIFY && exposure.isExposed(container)) {
      differences.add("can be read by anyone, since its container is public");
    }
    if (isRewritten(found, piece, purpose)) {
      differences.add("has been written again by someone else");
    }
    // An update or a move takes the tags along.
    if (purpose == Purpose.REMOVE && blob.tagged()) {
      differences.add("has been tagged by someone else");
    }
    return differences.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(", and ", differences));
  }

  @Override
  public Optional<Piece> put(Put put) throws IOException {
    return putAll(List.of(put)).get(0).get();
  }

  /**
   * Small blobs go side by side. A large one goes when its turn comes, with its blocks side by
   * side.
   */
  @Override
  public List<Outcome> putAll(List<Put> puts) {
    List<Supplier<Optional<String>>> small = new ArrayList<>();
    for (Put put : puts.stream().filter(this::takesOneRequest).toList()) {
      Map<String, String> metadata = Container.headersOf(metadata(put.wanted()));
      small.add(
          () ->
              put.body() instanceof Spooled body
                  ? uploader.whole(name(put.target()), headers(put, metadata), body.spool())
                  : relabel(put, metadata));
    }
    Iterator<Supplier<Optional<String>>> sent = container.session().inParallel(small).iterator();
    List<Outcome> outcomes = new ArrayList<>();
    for (Put put : puts) {
      Supplier<Optional<String>> etag = takesOneRequest(put) ? sent.next() : null;
      outcomes.add(() -> written(put, etag == null ? sendAlone(put) : etag.get()));
    }
    return outcomes;
  }

  private boolean takesOneRequest(Put put) {
    return put.body() != null
        ? put.piece().digest().size() <= uploader.blockSize()
        : put.wanted().isInPlace()
            && blob(put.source().stat()).mimeType().equalsIgnoreCase(mimeType(put.wanted()));
  }

  private Optional<String> relabel(Put put, Map<String, String> metadata) {
    return container.change(
        container
            .request("PUT", name(put.target()))
            .withQuery("comp", "metadata")
            .withHeaders(metadata)
            .withHeaders(Map.of("if-match", put.source().stat().token())),
        "set the metadata of " + put.target());
  }

  private Optional<String> sendAlone(Put put) throws IOException {
    // A copy within the service may finish at any later time, so the bytes pass through here.
    Spool content =
        Spooled.contentOf(
            put,
            from ->
                container
                    .fetch(name(from), -1)
                    .orElseThrow(() -> ItemException.conflict(from))
                    .bytes(),
            context);
    Map<String, String> headers = headers(put, Container.headersOf(metadata(put.wanted())));
    return content.size() > uploader.blockSize()
        ? uploader.inBlocks(name(put.target()), headers, content, context)
        : uploader.whole(name(put.target()), headers, content);
  }

  private Map<String, String> headers(Put put, Map<String, String> metadata) {
    Map<String, String> headers = new HashMap<>(metadata);
    headers.put("x-ms-blob-content-type", mimeType(put.wanted()));
    headers.putAll(
        put.replaces() == null
            ? Map.of("if-none-match", "*")
            : Map.of("if-match", put.replaces().stat().token()));
    if (options.accessTier() != null) {
      headers.put(
          "x-ms-access-tier",
          switch (options.accessTier()) {
            case HOT -> "Hot";
            case COOL -> "Cool";
            case COLD -> "Cold";
          });
    }
    Sighting earlier = put.replaces() != null ? put.replaces() : put.wanted().earlier();
    if (earlier != null && earlier.found() != null && blob(earlier.stat()).tagged()) {
      headers.put("x-ms-tags", container.tags(name(earlier.piece().target())));
    }
    return headers;
  }

  @Override
  public boolean delete(String target, Stat seen) {
    return container
            .change(
                container
                    .request("DELETE", name(target))
                    .withHeaders(Map.of("if-match", seen.token())),
                "delete " + target)
            .isPresent()
        || stat(target).isEmpty();
  }

  @Override
  public void keepFolder(String target, List<String> segments, Document folder) throws IOException {
    if (container.first(name(target)).isEmpty()) {
      Map<String, String> headers = new HashMap<>(Container.headersOf(Map.of(Blob.FOLDER, "true")));
      headers.put("if-none-match", "*");
      uploader
          .whole(markerOf(target), headers, context.spool(Bytes.of(new byte[0])))
          .ifPresent(etag -> context.memory().put(FOLDER + target, etag));
    }
  }

  @Override
  public void dropFolder(String target) {
    context
        .memory()
        .get(FOLDER + target)
        .filter(etag -> container.first(name(target)).isEmpty())
        .ifPresent(
            etag -> {
              container.change(
                  container
                      .request("DELETE", markerOf(target))
                      .withHeaders(Map.of("if-match", etag)),
                  "delete " + target);
              context.memory().remove(FOLDER + target);
            });
  }

  private String markerOf(String folder) {
    return name(folder).replaceFirst("/$", "");
  }

  private String name(String target) {
    return container.place().name(target);
  }

  private static Blob blob(Stat stat) {
    return ((Seen) stat).blob();
  }
}
