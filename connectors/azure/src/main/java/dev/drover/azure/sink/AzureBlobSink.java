package dev.drover.azure.sink;

import dev.drover.api.ByteSize;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Option;
import dev.drover.api.Receipt;
import dev.drover.api.Template;
import dev.drover.api.Validation;
import dev.drover.api.Write;
import dev.drover.azure.connection.AzureConnection;
import dev.drover.azure.container.Container;
import dev.drover.azure.container.ContainerLocation;
import dev.drover.azure.source.AzureBlobSource;
import dev.drover.store.Layout;
import dev.drover.store.NameRules;
import dev.drover.store.Namespace;
import dev.drover.store.Store;
import dev.drover.store.StoreSink;
import dev.drover.store.remote.TakenNames;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Description("Writes documents as block blobs, with their properties as metadata or in a sidecar.")
public final class AzureBlobSink extends StoreSink {
  public record Options(
      @Option("The AzureConnection to write through.") AzureConnection connection,
      @Option("The container's name. The container must exist.") String container,
      @Option(value = "The folder in the container to write under.", fallback = "") String prefix,
      @Option(value = "Each blob's name, after the prefix.", fallback = "${folder}/${name}")
          Template path,
      @Option(value = "What to do with a name that Azure would change.", fallback = "refuse")
          NameRules.Policy unsafeNames,
      @Option(
              "json puts the properties in <name>.meta.json, and none in the blob's metadata. Default: json for a document with permissions, or with properties that metadata cannot hold.")
          Layout.@Nullable Sidecars sidecar,
      @Option(
              value = "For the blobs written from now on. Default: the account's.",
              role = Option.Role.TUNING)
          @Nullable Tier accessTier,
      @Option(
              value = "Anything larger is uploaded in blocks of this size.",
              fallback = "8MB",
              min = 1 << 20,
              max = 2000L << 20,
              role = Option.Role.TUNING)
          ByteSize blockSize,
      @Option(value = "Write also to a container that anyone can read.", fallback = "false")
          boolean allowPublic) {}

  /** An archived blob could not be read back. */
  enum Tier {
    HOT,
    COOL,
    COLD
  }

  private static final int LONGEST_NAME = 1024;
  private static final int MOST_PAGES_LISTED = 8;

  /** Azure turns a backslash into a slash, drops a last dot, and refuses what is no character. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\\\\\x{FDD0}-\\x{FDEF}\\x{FFF0}-\\x{FFF8}]|\\.\\z");

  private final Options options;
  private final ContainerLocation place;
  private final TakenNames taken = new TakenNames(MOST_PAGES_LISTED);
  private final Exposure exposure;

  AzureBlobSink(Options options) {
    this(
        options, ContainerLocation.of(options.connection(), options.container(), options.prefix()));
  }

  private AzureBlobSink(Options options, ContainerLocation place) {
    super(
        new Namespace(
            new Namespace.Spelling(
                place.root(), '/', LONGEST_NAME, place.url("").length(), UnaryOperator.identity()),
            new NameRules("Azure", UNSAFE, LONGEST_NAME, options.unsafeNames()),
            0));
    this.options = options;
    this.place = place;
    exposure = new Exposure(options.allowPublic());
  }

  @Override
  protected Store store(Context context) throws IOException {
    return new BlobStore(options, place.open(context), taken, exposure, context);
  }

  @Override
  protected Layout layout(Write write, Context context) {
    return BlobLayout.of(options, write.document(), context);
  }

  @Override
  protected Template path() {
    return options.path();
  }

  @Override
  public String location() {
    return place.root();
  }

  @Override
  public void validate(Validation validation) {
    place.validate(validation);
    if (validation.source().orElse(null) instanceof AzureBlobSource source
        && location().startsWith(source.location())) {
      validation.error(
          "prefix",
          "It lies in the source, so each run would copy the last one's copies. Choose another container, or prefixes that do not overlap.");
    }
  }

  @Override
  public List<String> diagnose(Context context) throws IOException {
    return place.open(context).first(place.prefix()).isEmpty()
        ? List.of()
        : List.of(
            location()
                + " already holds blobs. Identical ones are adopted, and none is overwritten.");
  }

  @Override
  public void prepare(Context context) throws IOException {
    taken.reset();
    exposure.reset();
    Container container = place.open(context);
    // A missing container stops the run before the source is read.
    container.list(place.prefix(), null, 1);
    exposure.requirePrivate(container);
  }

  @Override
  public Receipt rehearse(Write write, Context context) throws IOException {
    context.warn(
        "A dry run cannot tell whether the credentials may write to %s.".formatted(location()));
    return super.rehearse(write, context);
  }

  @Override
  public boolean keepsMetadata() {
    return options.sidecar() != Layout.Sidecars.NONE;
  }

  @Override
  public int batchSize() {
    return BlobStore.AT_ONCE;
  }

  @Override
  public String proof() {
    return "blobs read back and compared by SHA-256, and their metadata and types compared";
  }
}
