package dev.drover.s3.bucket;

import dev.drover.api.Context;
import dev.drover.api.Validation;
import dev.drover.s3.connection.S3Connection;
import dev.drover.store.remote.ObjectStore;
import java.io.IOException;

/**
 * A folder in a bucket.
 *
 * @param prefix empty, or ending in a slash
 */
public record BucketLocation(S3Connection connection, String bucket, String prefix) {
  /** Takes the prefix as people type it. */
  public static BucketLocation of(S3Connection connection, String bucket, String prefix) {
    return new BucketLocation(connection, bucket, ObjectStore.folder(prefix));
  }

  public void validate(Validation validation) {
    if (!bucket.matches("[\\w.-]+|arn:.+")) {
      validation.error(
          "bucket",
          "\"%s\" is not a bucket's name. Give the name alone, and any folder as prefix."
              .formatted(bucket));
    }
  }

  /** How people write an object's address. */
  public String url(String key) {
    return "s3://" + bucket + "/" + key;
  }

  /** An object's address, and the store that it is in. */
  public String location(String key) {
    return connection.store() + " " + url(key);
  }

  public Bucket open(Context context) throws IOException {
    return new Bucket(context.session(connection), this);
  }
}
