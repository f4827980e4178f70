package dev.drover.documentum.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import dev.drover.api.Permission;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A repository in memory, served on loopback in the manner of Documentum REST Services. It answers
 * what Drover asks and little else. It is no part of Drover's stable API.
 */
public final class SampleRepository implements AutoCloseable {
  public static final String NAME = "sample";
  public static final String USERNAME = "dmadmin";
  public static final String PASSWORD = "sample-password";

  private final NavigableMap<String, SampleObject> objects = new ConcurrentSkipListMap<>();
  private final Map<String, SampleObject> folders = new HashMap<>();
  private final Map<String, SampleObject> acls = new HashMap<>();
  private final AtomicLong ids = new AtomicLong(0x80000100L);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final SampleService service = new SampleService(this);
  private final HttpServer server;

  private SampleRepository(int port) throws IOException {
    // Without this, headers and body are two packets, and every reply waits 40 ms between them.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext(SampleService.ROOT, service);
    server.setExecutor(threads);
    acl("default", allow("dm_world", "read"), allow("dm_owner", "delete"));
    server.start();
  }

  /** Starts an empty repository on a free port. */
  public static SampleRepository start() throws IOException {
    return start(0);
  }

  public static SampleRepository start(int port) throws IOException {
    return new SampleRepository(port);
  }

  /** The value for a connection's {@code url}. */
  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/dctm-rest";
  }

  /**
   * Fills the cabinet {@code /Legal} with six documents in eight versions: a version tree with a
   * rendition and a restrictive ACL, a document in two folders, a scan of two pages, a virtual
   * document, a relation, and an object with no content.
   */
  public SampleRepository withLegalCabinet() {
    acl(
        "legal",
        allow("dm_world", "browse"),
        allow("dm_owner", "delete"),
        allow("legal_team", "write", "change_location"),
        new Permission(Permission.Kind.RESTRICT, "contractors", List.of("read")),
        new Permission(Permission.Kind.REQUIRED_GROUP, "employees", List.of()));
    SampleObject lease =
        add("/Legal/Leases", "Warehouse lease")
            .page("crtext", text("Warehouse lease, first draft."))
            .set("title", "Lease of the north warehouse")
            .set("keywords", List.of("lease", "warehouse"))
            .set("acl_name", "legal")
            .checkIn("1.1", text("Warehouse lease, with the landlord's changes."))
            .checkIn("2.0", text("Warehouse lease, as signed."))
            .rendition("html", "", text("<p>Warehouse lease, as signed.</p>"));
    SampleObject terms =
        add("/Legal/Templates", "Terms of sale")
            .page("html", text("<h1>Terms of sale</h1>"))
            .link("/Legal/Published");
    SampleObject survey =
        add("/Legal/Leases", "Site survey")
            .page("crtext", text("Site survey, page one."))
            .page("crtext", text("Site survey, page two."));
    add("/Legal/Leases", "Rent schedule").page("csv", text("year,rent\n2024,48000"));
    add("/Legal", "Closing binder")
        .page("crtext", text("Closing binder."))
        .component(lease)
        .component(terms);
    add("/Legal", "Paper original").set("subject", "Kept in the safe");
    lease.relate("annex", survey);
    return this;
  }

  /** Adds a document that has no content yet. */
  public SampleObject add(String folder, String name) {
    SampleObject document = create("09", "dm_document");
    return document
        .set("object_name", name)
        .set("i_chronicle_id", document.id())
        .set("i_antecedent_id", "0".repeat(16))
        .set("r_version_label", List.of("1.0", "CURRENT"))
        .set("r_page_cnt", 0)
        .set("owner_name", USERNAME)
        .set("acl_domain", NAME)
        .set("acl_name", "default")
        .link(folder);
  }

  /** The folder that was first made at this path. */
  public synchronized SampleObject folder(String path) {
    return folders.computeIfAbsent(
        path, unused -> create("0b", "dm_folder").set("r_folder_path", List.of(path)));
  }

  /** Makes or replaces the ACL that documents name in {@code acl_name}. */
  public synchronized void acl(String name, Permission... entries) {
    SampleObject acl = acls.computeIfAbsent(name, unused -> create("45", "dm_acl"));
    acl.entries = List.of(entries);
    acl.set("object_name", name);
  }

  public void delete(SampleObject object) {
    objects.remove(object.id());
  }

  /** Waits this long before each answer. */
  public void latency(Duration latency) {
    service.latency = latency;
  }

  /** How many requests it has been sent. */
  public long requests() {
    return service.requests.get();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  SampleObject create(String tag, String type) {
    SampleObject object =
        new SampleObject(this, "%s00a1b2%08x".formatted(tag, ids.incrementAndGet()), type);
    objects.put(object.id(), object);
    return object;
  }

  NavigableMap<String, SampleObject> objects() {
    return objects;
  }

  synchronized List<Permission> entries(String acl) {
    return requireNonNull(acls.get(acl)).entries;
  }

  private static Permission allow(String principal, String... rights) {
    return new Permission(Permission.Kind.ALLOW, principal, List.of(rights));
  }

  private static byte[] text(String text) {
    return (text + "\n").getBytes(UTF_8);
  }
}
