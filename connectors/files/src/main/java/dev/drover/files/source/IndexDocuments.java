package dev.drover.files.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Access;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FilenameUtils;

/** Makes the documents of one batch of a {@link CsvSource}. */
final class IndexDocuments {
  private final CsvSource.Options options;
  private final IndexRows rows;
  private final Access ofIndex;
  private final SourceAccess places;

  IndexDocuments(CsvSource.Options options, IndexRows rows, Context context) throws IOException {
    this.options = options;
    this.rows = rows;
    Path index = options.file().toRealPath();
    Path beside = requireNonNull(index.getParent());
    ofIndex = new SourceAccess(List.of(beside), context).ofFile(index, beside);
    List<Path> named =
        new ArrayList<>(List.of(requireNonNull(options.file().normalize().getParent())));
    named.addAll(options.pathPrefixes().values());
    named.addAll(options.alsoRead());
    places = new SourceAccess(named, context);
  }

  Document of(Item item, ListedRow row) {
    if (row.values() == null) {
      throw IndexRows.badRow(String.valueOf(row.problem()));
    }
    Map<String, Object> values = PagedRows.properties(row.pages());
    if (options.contentColumn() == null) {
      return Document.of(item.key(), item.key()).withProperties(values).withAccess(ofIndex);
    }
    Document first = page(item, row.values()).withProperties(values);
    List<Content> contents = new ArrayList<>(first.contents());
    Access access = first.access();
    for (Map<String, String> cells :
        requireNonNullElse(row.further(), List.<Map<String, String>>of())) {
      Document page = page(item, cells);
      Content content = page.contents().get(0);
      contents.add(
          new Content(
              Content.Role.PAGE,
              content.mimeType(),
              content.size(),
              Map.of(
                  "page",
                  String.valueOf(cells.get(options.pageColumn())),
                  "extension",
                  FilenameUtils.getExtension(page.name())),
              content.bytes()));
      if (!page.access().equals(first.access())) {
        access = SourceAccess.describedIn(page.access(), access);
      }
    }
    return first.withContents(contents).withAccess(access);
  }

  private Document page(Item item, Map<String, String> cells) {
    IndexPathResolver.Found found =
        rows.paths().find(String.valueOf(cells.get(options.contentColumn())), item.label());
    Path path = found.file().path();
    try {
      // The row is still there, so its item has not vanished.
      return found
          .file()
          .document(
              item.key(),
              found.root(),
              () ->
                  new ItemException(
                      "missing-file",
                      "%s names %s, which has just been deleted. Put it back, or correct the row."
                          .formatted(item.label(), path)))
          .withAccess(SourceAccess.describedIn(ofIndex, places.ofFile(path, found.root())));
    } catch (IOException e) {
      throw LocalFile.unreadable(path, e);
    }
  }
}
