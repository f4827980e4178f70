package dev.drover.documentum.plugin;

import dev.drover.api.Permission;
import dev.drover.documentum.Repository;
import dev.drover.documentum.RepositoryProvider;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A repository in the manner of DFC: dates are text, and renditions are handed over whole. */
public final class WholeContents implements RepositoryProvider {
  static final int OBJECTS = 24;
  static final List<Session> SESSIONS = new CopyOnWriteArrayList<>();
  static final AtomicInteger MOST_OPEN = new AtomicInteger();

  private static final int RENDITION = 20 << 20;
  private static final AtomicInteger OPEN = new AtomicInteger();

  @Override
  public String name() {
    return "whole";
  }

  @Override
  public Repository open(Login login) {
    MOST_OPEN.accumulateAndGet(OPEN.incrementAndGet(), Math::max);
    Session session = new Session(login);
    SESSIONS.add(session);
    return session;
  }

  static final class Session implements Repository {
    final Login login;
    final Set<Thread> users = new CopyOnWriteArraySet<>(Set.of(Thread.currentThread()));
    volatile boolean closed;

    Session(Login login) {
      this.login = login;
    }

    private void use() {
      users.add(Thread.currentThread());
      LockSupport.parkNanos(5_000_000);
    }

    private static Map<String, Object> attributesOf(String id) {
      return Map.of(
          "r_object_id",
          id,
          "i_chronicle_id",
          id,
          "object_name",
          id,
          "r_page_cnt",
          1,
          "r_modify_date",
          "01/02/2024 14:30:00",
          "a_content_type",
          "pdf");
    }

    @Override
    public Page query(String dql, int rows) {
      use();

      List<Map<String, Object>> found =
          IntStream.range(0, OBJECTS)
              .mapToObj("09%014x"::formatted)
              .filter(
                  id ->
                      dql.contains("dm_document")
                          || (dql.contains("dm_sysobject") && dql.contains(id)))
              .map(Session::attributesOf)
              .toList();
      // One page, so that every thread has work at once.
      return new Page(found, false);
    }

    @Override
    public Optional<Map<String, Object>> object(String id) {
      use();
      return Optional.of(attributesOf(id));
    }

    @Override
    public List<Map<String, Object>> versions(String id) {
      return object(id).stream().toList();
    }

    @Override
    public List<StoredContent> contents(String id) {
      use();
      return List.of(
          new StoredContent("pdf", 0, "", false, "application/pdf", "pdf", 3),
          new StoredContent("tiff", 0, "", true, "image/tiff", "tif", RENDITION));
    }

    @Override
    public InputStream open(String id, StoredContent content) {
      InputStream whole = new ByteArrayInputStream(new byte[content.rendition() ? RENDITION : 3]);
      use();
      return whole;
    }

    @Override
    public Map<String, DataType> attributes(String type) {
      return Map.of("r_modify_date", DataType.TIME);
    }

    @Override
    public List<Permission> permissions(String id) {
      return List.of();
    }

    @Override
    public List<Component> components(String id) {
      return List.of();
    }

    @Override
    public boolean superuser() {
      use();
      return true;
    }

    @Override
    public void close() {
      users.add(Thread.currentThread());
      closed = true;
      OPEN.decrementAndGet();
    }
  }
}
