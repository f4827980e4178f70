package dev.drover.s3;

import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Document;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Option;
import dev.drover.api.Source;
import dev.drover.api.Validation;
import dev.drover.api.VanishedException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Description("Reads the objects under a prefix, with their metadata as properties.")
record S3Source(
    @Option("The S3Connection to read through.") S3Connection connection,
    @Option("The bucket's name.") String bucket,
    @Option(value = "The folder in the bucket to read.", fallback = "") String prefix)
    implements Source {

  private Place place() {
    return Place.of(connection, bucket, prefix);
  }

  @Override
  public void validate(Validation validation) {
    place().validate(validation);
  }

  @Override
  public String location() {
    return place().location(place().prefix());
  }

  @Override
  public @Nullable String list(@Nullable String cursor, Listing listing, Context context)
      throws IOException {
    Place place = place();
    Bucket.Page page = place.open(context).list(cursor, Bucket.PAGE);
    for (Bucket.Listed object : page.objects()) {
      // Consoles stand an empty object in for a folder.
      if (object.size() > 0 || !object.key().endsWith("/")) {
        listing.add(
            Item.of(object.key())
                .withLabel(place.url(object.key()))
                .withVersions(object.etag() + object.size(), object.modified().toString())
                .withSize(object.size()));
      }
    }
    return page.next();
  }

  @Override
  public void read(List<Item> items, Reading reading, Context context) throws IOException {
    Bucket store = place().open(context);
    for (Item item : items) {
      try {
        if (reading.wantsContent(item)) {
          download(store, item, reading, context);
        } else {
          describe(store, item, reading);
        }
      } catch (ItemException e) {
        reading.failed(item, e);
      }
    }
  }

  private static void download(Bucket store, Item item, Reading reading, Context context)
      throws IOException {
    Optional<Bucket.Download> found = store.get(item.key());
    if (found.isEmpty()) {
      reading.vanished(item);
      return;
    }
    try (Bucket.Download download = found.get()) {
      if (download.head().encoding() != null) {
        context.warn(
            "Some objects have a Content-Encoding, such as gzip. They are delivered as they are stored, with the property contentEncoding.");
      }
      reading.accept(item, document(store.place(), item, download.head(), download::body));
    }
  }

  private static void describe(Bucket store, Item item, Reading reading) {
    Bytes ifWantedAfterAll =
        () ->
            store
                .get(item.key())
                .orElseThrow(() -> new VanishedException(item.label() + " has been deleted."))
                .body();
    store
        .head(item.key())
        .ifPresentOrElse(
            head -> reading.accept(item, document(store.place(), item, head, ifWantedAfterAll)),
            () -> reading.vanished(item));
  }

  private static Document document(Place place, Item item, Bucket.Head head, Bytes bytes) {
    List<String> path = List.of(item.key().substring(place.prefix().length()).split("/", -1));
    String mimeType =
        requireNonNullElse(head.mimeType(), "")
            .replaceFirst(";.*", "")
            .strip()
            .replace("binary/octet-stream", "");
    Document document =
        Document.of(item.key(), path.get(path.size() - 1))
            .withFolder(path.subList(0, path.size() - 1))
            .withModified(head.modified())
            .withContent(
                Content.primary(
                    mimeType.isEmpty() ? Content.UNKNOWN_TYPE : mimeType, head.size(), bytes));
    Document described = Metadata.applied(head.metadata(), document);
    if (head.encoding() != null) {
      described = described.withProperty("contentEncoding", head.encoding());
    }
    return head.disposition() == null
        ? described
        : described.withProperty("contentDisposition", head.disposition());
  }
}
