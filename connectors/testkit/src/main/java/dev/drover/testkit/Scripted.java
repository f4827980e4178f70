package dev.drover.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Document;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.Option;
import dev.drover.api.Source;
import dev.drover.api.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * A source of whatever documents a test hands it, in this process. For what a {@link Sample} cannot
 * be: versions, renditions, typed properties and permissions.
 */
public final class Scripted {
  private static final Map<String, Scripted> BY_NAME = new ConcurrentHashMap<>();

  private record Held(int content, int metadata, List<Document> documents) {}

  private final String name = UUID.randomUUID().toString();
  private final Map<String, Held> items = new ConcurrentSkipListMap<>();
  private int changes;

  private Scripted() {}

  public static Scripted create() {
    Scripted scripted = new Scripted();
    BY_NAME.put(scripted.name, scripted);
    return scripted;
  }

  /** A document that is named as it is keyed, and holds a text. */
  public static Document text(String key, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Document.of(key, key)
        .withContent(Content.primary("text/plain", bytes.length, Bytes.of(bytes)));
  }

  /**
   * A series with a version for each label, which is also its text. The last is the current one.
   */
  public static List<Document> series(String key, String... labels) {
    List<Document> versions = new ArrayList<>();
    for (String label : labels) {
      String previous = versions.isEmpty() ? null : versions.get(versions.size() - 1).key();
      versions.add(
          text(key + "@" + label, label)
              .withName(key)
              .withVersion(
                  new Version(
                      key, List.of(label), previous, versions.size() == labels.length - 1)));
    }
    return versions;
  }

  public Map<String, Object> source() {
    return TestMap.type("ScriptedSource", "name", name);
  }

  /** Adds or replaces an item of one document. */
  public void put(Document document) {
    put(document.key(), List.of(document));
  }

  public void put(String item, List<Document> documents) {
    changes++;
    items.put(item, new Held(changes, changes, documents));
  }

  /** Replaces a document as if only its metadata had changed. Reading its content then fails. */
  public void describe(Document document) {
    Bytes unwanted =
        () -> {
          throw new FatalException("The unchanged content of " + document.key() + " was read.");
        };
    Document unreadable =
        document.withContents(
            document.contents().stream().map(content -> content.withBytes(unwanted)).toList());
    changes++;
    items.put(
        document.key(),
        new Held(
            requireNonNull(items.get(document.key())).content(), changes, List.of(unreadable)));
  }

  @Description("Documents that a test has made.")
  record ScriptedSource(@Option("Which script it follows.") String name) implements Source {
    private Map<String, Held> items() {
      return requireNonNull(BY_NAME.get(name)).items;
    }

    @Override
    public String location() {
      return name;
    }

    @Override
    public @Nullable String list(@Nullable String cursor, Listing listing, Context context) {
      items()
          .forEach(
              (key, held) ->
                  listing.add(
                      Item.of(key).withVersions("" + held.content(), "" + held.metadata())));
      return null;
    }

    @Override
    public void read(List<Item> items, Reading reading, Context context) {
      items.forEach(
          item -> reading.accept(item, requireNonNull(items().get(item.key())).documents()));
    }
  }
}
