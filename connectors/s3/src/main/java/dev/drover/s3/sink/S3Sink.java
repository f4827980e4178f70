package dev.drover.s3.sink;

import dev.drover.api.ByteSize;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Option;
import dev.drover.api.Receipt;
import dev.drover.api.Template;
import dev.drover.api.Validation;
import dev.drover.api.Write;
import dev.drover.s3.bucket.BucketLocation;
import dev.drover.s3.bucket.BucketSettings;
import dev.drover.s3.connection.S3Connection;
import dev.drover.s3.source.S3Source;
import dev.drover.store.Layout;
import dev.drover.store.NameRules;
import dev.drover.store.Namespace;
import dev.drover.store.Store;
import dev.drover.store.StoreSink;
import dev.drover.store.remote.TakenNames;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Description("Writes documents as objects, with their properties as metadata or in a sidecar.")
public final class S3Sink extends StoreSink {
  public record Options(
      @Option("The S3Connection to write through.") S3Connection connection,
      @Option("The bucket's name. The bucket must exist.") String bucket,
      @Option(value = "The folder in the bucket to write under.", fallback = "") String prefix,
      @Option(value = "Each object's key, after the prefix.", fallback = "${folder}/${name}")
          Template path,
      @Option(value = "What to do with a name that is unsafe in a key.", fallback = "refuse")
          NameRules.Policy unsafeNames,
      @Option(
              "Whether to write <key>.meta.json beside each object. Default: where an index or a repository gave metadata that no other sink keeps.")
          Layout.@Nullable Sidecars sidecar,
      @Option("Whether properties become the object's metadata. Default: unless sidecar is json.")
          @Nullable Boolean metadata,
      @Option(
              value =
                  "For the objects written from now on, such as STANDARD_IA or GLACIER_IR. Default: the store's.",
              role = Option.Role.TUNING)
          @Nullable String storageClass,
      @Option(
              "Server-side encryption; bucket leaves it to the bucket. Default: that of an S3Source's object, or else the bucket's.")
          @Nullable Encryption encryption,
      @Option("The key for kms encryption. Default: the account's.") @Nullable String kmsKeyId,
      @Option(
              value = "Anything larger is uploaded in parts of this size.",
              fallback = "32MB",
              min = 5L << 20,
              max = 5L << 30,
              role = Option.Role.TUNING)
          ByteSize partSize,
      @Option(value = "Write also where the bucket's policy lets anyone read.", fallback = "false")
          boolean allowPublic) {}

  enum Encryption {
    AES256,
    KMS,
    BUCKET
  }

  private static final int LONGEST_KEY = 1024;
  private static final int MOST_PAGES_LISTED = 10;

  private final Options options;
  private final BucketLocation place;
  private final TakenNames taken;
  private final BucketSettings settings = new BucketSettings();

  S3Sink(Options options) {
    this(options, BucketLocation.of(options.connection(), options.bucket(), options.prefix()));
  }

  private S3Sink(Options options, BucketLocation place) {
    super(
        new Namespace(
            new Namespace.Spelling(
                place.url(place.prefix()),
                '/',
                LONGEST_KEY,
                place.url("").length(),
                url -> options.connection().store() + " " + url),
            new NameRules("S3", Pattern.compile("(?!)"), LONGEST_KEY, options.unsafeNames()),
            0));
    this.options = options;
    this.place = place;
    // Without a condition, an upload would overwrite what has appeared since the listing.
    taken =
        new TakenNames(options.connection().options().conditionalWrites() ? MOST_PAGES_LISTED : 0);
  }

  @Override
  protected Store store(Context context) throws IOException {
    return new S3Store(options, place.open(context), taken, settings, context);
  }

  @Override
  protected Layout layout(Write write, Context context) {
    return new ObjectLayout(options, write, context);
  }

  @Override
  protected Template path() {
    return options.path();
  }

  @Override
  public void validate(Validation validation) {
    place.validate(validation);
    if (validation.source().orElse(null) instanceof S3Source source && source.covers(place)) {
      validation.error(
          "prefix",
          "It lies in the source, so each run would copy the last one's copies. Choose another bucket, or prefixes that do not overlap.");
    }
    if (options.kmsKeyId() != null && options.encryption() != Encryption.KMS) {
      validation.error("kmsKeyId", "kmsKeyId needs encryption to be \"kms\".");
    }
  }

  @Override
  public List<String> diagnose(Context context) throws IOException {
    return place.open(context).list(null, 1).objects().isEmpty()
        ? List.of()
        : List.of(
            place.url(place.prefix())
                + " already holds objects. Identical ones are adopted, and none is overwritten.");
  }

  @Override
  public String location() {
    return place.location(place.prefix());
  }

  @Override
  public void prepare(Context context) throws IOException {
    // A missing bucket stops the run before the source is read.
    place.open(context).list(null, 1);
  }

  @Override
  public Receipt rehearse(Write write, Context context) throws IOException {
    context.warn(
        "A dry run cannot tell whether the key may write to %s."
            .formatted(place.url(place.prefix())));
    return super.rehearse(write, context);
  }

  @Override
  public boolean keepsMetadata() {
    return options.sidecar() == Layout.Sidecars.JSON;
  }

  @Override
  public int batchSize() {
    return 16;
  }

  @Override
  public String proof() {
    return "objects read back and compared by SHA-256, and their metadata, headers, tags, locks and encryption compared";
  }
}
