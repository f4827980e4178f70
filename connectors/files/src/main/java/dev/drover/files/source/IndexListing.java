package dev.drover.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Context;
import dev.drover.api.Digest;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Source;
import dev.drover.support.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One listing of a {@link CsvSource}. */
final class IndexListing {
  private final CsvSource.Options options;
  private final IndexRows rows;
  private final Source.Listing listing;
  private final Context context;
  private final UnlistedFiles unlisted;

  IndexListing(CsvSource.Options options, IndexRows rows, Source.Listing listing, Context context) {
    this.options = options;
    this.rows = rows;
    this.listing = listing;
    this.context = context;
    unlisted = new UnlistedFiles(options.file(), context);
  }

  /** {@code ownFiles} need no row. */
  void run(Set<Path> ownFiles) throws IOException {
    IndexFile index = rows.index(options.sheet());
    List<String> passedOver =
        options.pageColumn() != null
            ? PagedRows.read(index, requireNonNull(options.keyColumn()), context, this::list)
            : index.read(
                row -> {
                  context.checkStop();
                  list(List.of(row));
                });
    if (options.unlisted() != CsvSource.Unlisted.IGNORE) {
      unlisted.find(
          options.exclude(),
          options.alsoRead(),
          ownFiles,
          options.unlisted() == CsvSource.Unlisted.REPORT ? unlisted::report : this::listUnlisted);
      unlisted.reportTheRest();
    }
    passedOver.forEach(
        sheet ->
            context.notCopied(
                "The sheet '%s' of %s was not read, since no row of it names the columns. To leave it out, name the right one in sheet."
                    .formatted(sheet, options.file().getFileName())));
  }

  /** Lists the rows of one document. */
  private void list(List<IndexFile.Row> group) {
    String pageColumn = options.pageColumn();
    String place = group.get(0).place();
    String problem =
        group.stream()
            .map(rows::problem)
            .filter(Objects::nonNull)
            .findFirst()
            .or(() -> pageColumn == null ? Optional.empty() : PagedRows.problem(group, pageColumn))
            .orElse(null);
    List<IndexFile.Row> ordered =
        problem != null || pageColumn == null
            ? group
            : group.stream()
                .sorted(Comparator.comparingInt(row -> PagedRows.number(row.values(), pageColumn)))
                .toList();
    List<Map<String, String>> pages = ordered.stream().map(rows::values).toList();
    List<IndexPathResolver.Found> files = new ArrayList<>();
    ItemException missing = null;
    for (int page = 0; page < pages.size(); page++) {
      String path = pages.get(page).get(options.contentColumn());
      try {
        if (path != null) {
          files.add(rows.paths().find(path, ordered.get(page).place()));
        }
      } catch (ItemException e) {
        missing = requireNonNullElse(missing, e);
      }
    }
    files.forEach(unlisted::named);
    if (problem != null) {
      // The cells may have slipped, so the key is not trusted either.
      listing.failed(
          Item.of(place).withData(Json.write(Map.of("problem", problem))),
          IndexRows.badRow(problem));
      return;
    }
    Map<String, String> values = pages.get(0);
    String data =
        Json.write(
            pages.size() == 1
                ? Map.of("values", values)
                : Map.of("values", values, "further", pages.subList(1, pages.size())));
    Function<String, Item> item =
        ownPath ->
            Item.of(
                    options.keyColumn() == null
                        ? ownPath
                        : requireNonNull(values.get(options.keyColumn())))
                .withLabel(place)
                .withData(data);
    String cells = hash(pages.stream().map(IndexRows::text));
    if (missing != null) {
      listing.failed(
          item.apply(
              requireNonNull(values.get(options.contentColumn())).replaceFirst("^(\\./)+", "")),
          missing);
    } else if (files.isEmpty()) {
      // A later step may fetch the content that a cell names, so any change may be new content.
      listing.add(item.apply("").withVersions(cells, cells).withSize(data.length()));
    } else {
      String content =
          files.size() == 1
              ? version(files.get(0))
              : hash(files.stream().map(IndexListing::version));
      listing.add(
          item.apply(files.get(0).spelling())
              .withVersions(content, cells)
              .withSize(
                  data.length() + files.stream().mapToLong(found -> found.file().size()).sum()));
    }
  }

  /** Its key is the one that a row would give it, unless rows have keys of their own. */
  private void listUnlisted(String path) {
    Item item =
        Item.of(path)
            .withData(
                Json.write(
                    new ListedRow(
                        Map.of(requireNonNull(options.contentColumn()), path), null, null, true)));
    try {
      IndexPathResolver.Found found = rows.paths().find(path, "The share");
      listing.add(item.withVersions(version(found), "").withSize(found.file().size()));
    } catch (ItemException e) {
      listing.failed(item, e);
    }
  }

  private static String version(IndexPathResolver.Found found) {
    return found.file().version() + " " + found.spelling();
  }

  private static String hash(Stream<String> texts) {
    return Digest.of(texts.collect(Collectors.joining()).getBytes(UTF_8)).sha256().substring(0, 24);
  }
}
