package dev.drover.cmis;

import dev.drover.api.Context;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Json;
import dev.drover.api.Source;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.chemistry.opencmis.commons.PropertyIds;
import org.jspecify.annotations.Nullable;

/** Lists a folder tree, depth first. The cursor is the stack of folders that are still to do. */
record Walk(Repository repository, Source.Listing listing, Context context) {
  /** Starts the key of an item that stands for a folder which could not be listed. */
  static final String LOCKED_FOLDER = "folder:";

  private static final int PAGE = 200;
  private static final int REQUESTS_PER_CURSOR = 20;

  private record Pending(String id, String path, long skip) {}

  @Nullable String from(String root, @Nullable String cursor) {
    Deque<Pending> stack = new ArrayDeque<>();
    if (cursor == null) {
      stack.add(new Pending(rootId(root), root, 0));
    } else {
      for (Object entry : Json.array(cursor)) {
        Map<?, ?> fields = (Map<?, ?>) entry;
        stack.add(
            new Pending(
                String.valueOf(fields.get("id")),
                String.valueOf(fields.get("path")),
                Long.parseLong(String.valueOf(fields.get("skip")))));
      }
    }
    for (int requests = 0; requests < REQUESTS_PER_CURSOR && !stack.isEmpty(); requests++) {
      visit(stack.pop(), stack);
    }
    return stack.isEmpty() ? null : Json.write(stack);
  }

  private String rootId(String root) {
    try {
      return repository
          .byPath(root)
          .filter(Node::isFolder)
          .orElseThrow(
              () ->
                  new FatalException(
                      "%s sees no folder %s. Check the source's folder."
                          .formatted(repository.session().connection().account(), root)))
          .id();
    } catch (ItemException e) {
      throw new FatalException(String.valueOf(e.getMessage()), e);
    }
  }

  private void visit(Pending folder, Deque<Pending> stack) {
    Repository.Page page;
    try {
      page = repository.children(folder.id(), folder.path(), folder.skip(), PAGE);
    } catch (ItemException e) {
      listing.failed(Item.of(LOCKED_FOLDER + folder.id()).withLabel(folder.path()), e);
      return;
    }
    if (page.more()) {
      stack.push(new Pending(folder.id(), folder.path(), folder.skip() + page.children().size()));
    }
    for (Node child : page.children()) {
      if (child.isFolder()) {
        stack.push(new Pending(child.id(), CmisPaths.child(folder.path(), child.name()), 0));
      } else if (child.isDocument()) {
        listing.add(item(child));
      } else {
        context.warn(
            "Objects of type %s are not documents, and are left out.".formatted(child.type()));
      }
    }
  }

  /** Nothing in it names the folder, so a document that is in several is one item. */
  private static Item item(Node document) {
    String series = document.text(PropertyIds.VERSION_SERIES_ID);
    String key = series.isEmpty() ? document.id() : series;
    String changed =
        document.text(PropertyIds.LAST_MODIFICATION_DATE)
            + " "
            + document.text(PropertyIds.CHANGE_TOKEN);
    String hash = document.text(PropertyIds.CONTENT_STREAM_HASH);
    return Item.of(key)
        // A working copy may be listed too, under a name of its own.
        .withLabel(document.isCheckedOut() ? key : document.name() + " (" + key + ")")
        .withVersions(document.id() + " " + (hash.isEmpty() ? changed : hash), changed)
        .withSize(Math.max(0, document.size()))
        .withData(document.id());
  }
}
