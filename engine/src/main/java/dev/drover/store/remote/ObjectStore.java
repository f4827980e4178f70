package dev.drover.store.remote;

import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.Write;
import dev.drover.store.HeaderMetadata;
import dev.drover.store.Piece;
import dev.drover.store.Put;
import dev.drover.store.Store;
import dev.drover.store.Wanted;
import dev.drover.support.MimeTypes;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A folder in an object store, such as S3 or Azure. Contents wait in a spool, properties become an
 * object's metadata, and its ETag is its token.
 */
public abstract class ObjectStore implements Store {
  private final HeaderMetadata format;
  private final TakenNames taken;
  private final Context context;

  protected ObjectStore(HeaderMetadata format, TakenNames taken, Context context) {
    this.format = format;
    this.taken = taken;
    this.context = context;
  }

  /**
   * A prefix as people type it: {@code mail}, {@code mail/} and {@code /mail} are all {@code
   * mail/}.
   */
  public static String folder(String prefix) {
    String folder = prefix.replaceAll("^/+|/+$", "");
    return folder.isEmpty() ? "" : folder + "/";
  }

  /** The first page for null. */
  protected abstract ObjectPage page(@Nullable String token);

  /** Those of a document that go into its own object's metadata. */
  protected abstract Map<String, Object> properties(Write write);

  @Override
  public final void list(Consumer<String> targets) {
    String token = null;
    do {
      context.checkStop();
      ObjectPage page = page(token);
      page.objects().stream()
          .filter(object -> !object.isFolder())
          .forEach(object -> targets.accept(object.target()));
      token = page.next();
    } while (token != null);
  }

  @Override
  public final Body stage(Bytes bytes) throws IOException {
    return Spooled.of(bytes, context);
  }

  @Override
  public final Piece recover(Piece intended, Stat found) {
    return intended.withToken(found.token());
  }

  /** False if {@link #probe} need not ask. */
  protected final boolean mayExist(String target) {
    return taken.mayHold(target, this);
  }

  /** What {@link #put} gives. There is no ETag if the target was not as expected. */
  protected final Optional<Piece> written(Put put, Optional<String> etag) {
    if (etag.isEmpty()) {
      taken.outdated();
    }
    return etag.map(put.piece()::withToken);
  }

  /**
   * What {@link #adopt} gives.
   *
   * @param same whether the object bears out all its marks
   * @param carriesMore whether it was to be given more than its document's properties
   */
  protected final Piece adopted(
      Wanted wanted, Piece described, Stat found, boolean same, boolean carriesMore) {
    if (!same && (!propertiesOf(wanted).isEmpty() || carriesMore)) {
      context.flag(
          wanted.target()
              + " was already there and keeps its own metadata, without the document's properties.");
    }
    return new Piece(
        wanted.target(),
        wanted.digest(),
        true,
        same ? described.marks() : Map.of(),
        "",
        found.token());
  }

  /**
   * Whether an object names another writer than its piece, which matters only if it is to be
   * changed.
   */
  protected final boolean isRewritten(Stat found, Piece piece, Purpose purpose) {
    return purpose != Purpose.VERIFY
        && !piece.writer().isEmpty()
        && !piece.writer().equals(format.writer(found.description()));
  }

  protected final Map<String, String> metadata(Wanted wanted) {
    return format.of(
        propertiesOf(wanted), wanted.document().modified(), wanted.digest(), context.runId());
  }

  protected static String mimeType(Wanted wanted) {
    return MimeTypes.orUnknown(wanted.content().mimeType());
  }

  private Map<String, Object> propertiesOf(Wanted wanted) {
    return wanted.main() ? properties(wanted.write()) : Map.of();
  }
}
