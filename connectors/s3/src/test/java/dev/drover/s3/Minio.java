package dev.drover.s3;

import dev.drover.api.Digest;
import dev.drover.testkit.Programs;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** Gives each test an empty bucket, on one MinIO server that ends with the test run. */
final class Minio implements BeforeEachCallback {
  static final String KEY = "test-access-key";
  static final String SECRET = "test-secret-key";
  static final String KMS_KEY = "test-kms-key";
  private static final StaticCredentialsProvider ROOT =
      StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET));

  private Server server;
  private String bucket;

  @Override
  public void beforeEach(ExtensionContext context) {
    Path program = Programs.require("minio");
    server =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Server.class, any -> new Server(program), Server.class);
    bucket = "b" + UUID.randomUUID();
    client().createBucket(request -> request.bucket(bucket));
  }

  String bucket() {
    return bucket;
  }

  int port() {
    return server.port;
  }

  S3Client client() {
    return server.client;
  }

  /** A map's connections: {@code s3}, with these options changed. */
  Map<String, Object> connections(Object... options) {
    Map<String, Object> connection =
        TestMap.type(
            "S3Connection",
            "endpoint",
            server.endpoint,
            "accessKey",
            KEY,
            "secretKey",
            SECRET,
            "pathStyle",
            true);
    connection.putAll(TestMap.type("S3Connection", options));
    return Map.of("s3", connection);
  }

  /** An S3Sink or S3Source on the bucket. */
  Map<String, Object> step(String type, Object... options) {
    Map<String, Object> step = TestMap.type(type, "connection", "s3", "bucket", bucket);
    step.putAll(TestMap.type(type, options));
    return step;
  }

  /** Temporary credentials that may do anything but write under a prefix. */
  Credentials keptOutOf(String prefix) {
    String policy =
        """
        {"Version": "2012-10-17", "Statement": [
          {"Effect": "Allow", "Action": ["s3:*"], "Resource": ["arn:aws:s3:::*"]},
          {"Effect": "Deny", "Action": ["s3:PutObject"], "Resource": ["arn:aws:s3:::%s/%s*"]}]}
        """
            .formatted(bucket, prefix);
    try (StsClient sts =
        StsClient.builder()
            .endpointOverride(server.endpoint)
            .region(Region.US_EAST_1)
            .credentialsProvider(ROOT)
            .build()) {
      return sts.assumeRole(
              request ->
                  request
                      .policy(policy)
                      .roleSessionName("test")
                      .roleArn("arn:minio:iam:::role/none"))
          .credentials();
    }
  }

  List<String> keys() {
    return client()
        .listObjectsV2Paginator(request -> request.bucket(bucket).encodingType(EncodingType.URL))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  List<MultipartUpload> uploads(String key) {
    return client().listMultipartUploads(request -> request.bucket(bucket).prefix(key)).uploads();
  }

  HeadObjectResponse head(String key) {
    return client().headObject(request -> request.bucket(bucket).key(key));
  }

  String text(String key) {
    return client().getObjectAsBytes(request -> request.bucket(bucket).key(key)).asUtf8String();
  }

  Digest digest(String key) throws IOException {
    try (InputStream in = client().getObject(request -> request.bucket(bucket).key(key))) {
      return Digest.of(in);
    }
  }

  void put(String key, RequestBody body) {
    client().putObject(request -> request.bucket(bucket).key(key), body);
  }

  void put(String key, String text) {
    put(key, RequestBody.fromString(text));
  }

  void delete(String key) {
    client().deleteObject(request -> request.bucket(bucket).key(key));
  }

  private static final class Server implements AutoCloseable {
    private final int port = Programs.freePort();
    private final URI endpoint = URI.create("http://127.0.0.1:" + port);
    private final S3Client client =
        S3Client.builder()
            .endpointOverride(endpoint)
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(ROOT)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(config -> config.chunkedEncodingEnabled(false))
            .build();
    private final Path home;
    private final Process process;

    Server(Path program) {
      try {
        home = Files.createTempDirectory("minio");
        ProcessBuilder builder =
            new ProcessBuilder(
                    program.toString(),
                    "server",
                    "--address",
                    "127.0.0.1:" + port,
                    home.resolve("data").toString())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile());
        builder
            .environment()
            .putAll(
                Map.of(
                    "HOME",
                    home.toString(),
                    "MINIO_ROOT_USER",
                    KEY,
                    "MINIO_ROOT_PASSWORD",
                    SECRET,
                    "MINIO_UPDATE",
                    "off",
                    "MINIO_BROWSER",
                    "off",
                    "MINIO_KMS_SECRET_KEY",
                    KMS_KEY + ":" + Base64.getEncoder().encodeToString(new byte[32])));
        process = builder.start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Programs.await(
          "MinIO", Duration.ofSeconds(60), () -> client.listBuckets().buckets().isEmpty());
    }

    @Override
    public void close() throws IOException {
      client.close();
      process.destroyForcibly().onExit().join();
      FileUtils.deleteDirectory(home.toFile());
    }
  }
}
