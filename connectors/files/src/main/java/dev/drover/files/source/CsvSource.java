package dev.drover.files.source;

import dev.drover.api.Connector;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Document;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Option;
import dev.drover.api.Sink;
import dev.drover.api.Source;
import dev.drover.api.Validation;
import dev.drover.builtin.RunContext;
import dev.drover.support.Globs;
import dev.drover.support.Json;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

@Description("Reads the files that a CSV or .xlsx index lists. Its columns become text properties.")
final class CsvSource implements Source {

  enum Unlisted {
    REPORT,
    DELIVER,
    IGNORE
  }

  record Options(
      @Option("The index: a CSV file or an .xlsx workbook.") Path file,
      @Option(
              "The column with each file's path, starting at the index's folder. Without it, documents have no content.")
          @Nullable String contentColumn,
      @Option("The column that identifies a row from run to run. By default, the path does.")
          @Nullable String keyColumn,
      @Option(
              "The column with page numbers. Rows that share a key are then the pages of one document.")
          @Nullable String pageColumn,
      @Option("Further columns that it must have, spelt as their properties should be.")
          List<String> columns,
      @Option("Starts of paths, such as S:/Scans, and the folder that each stands for here.")
          Map<String, Path> pathPrefixes,
      @Option(value = SourceAccess.ALSO_READ, role = Option.Role.SELECTION) List<Path> alsoRead,
      @Option(value = IndexFile.ENCODING, fallback = "UTF-8") Charset encoding,
      @Option(value = IndexFile.SHEET, role = Option.Role.SELECTION) @Nullable String sheet,
      @Option(
              value =
                  "For a file that no row names: report it as not copied, deliver it without metadata, or ignore it.",
              fallback = "report",
              role = Option.Role.SELECTION)
          Unlisted unlisted,
      @Option(value = "Globs of files and folders that need no row.", role = Option.Role.SELECTION)
          List<String> exclude) {}

  private final Options options;
  private final IndexRows rows;

  private @Nullable RowHashes texts;
  private @Nullable RowHashes keys;
  private volatile Set<Path> ownFiles = Set.of();

  CsvSource(Options options) {
    this.options = options;
    rows = new IndexRows(options);
  }

  @Override
  public void validate(Validation validation) {
    if (options.contentColumn() == null && options.keyColumn() == null) {
      validation.error(
          "contentColumn", "Give contentColumn, or keyColumn for rows that have no file.");
    }
    if (options.pageColumn() != null
        && (options.contentColumn() == null || options.keyColumn() == null)) {
      validation.error(
          "pageColumn", "It needs keyColumn, which names the document, and contentColumn.");
    }
    Globs.validate("exclude", options.exclude(), validation);
  }

  /** What the map writes or looks up beside the index is no file that lacks a row. */
  @Override
  public void validate(List<Connector> steps, Validation validation) {
    Set<Path> own = new HashSet<>();
    for (Connector step : steps) {
      if (step instanceof Sink sink && new File(sink.location()).isAbsolute()) {
        own.add(Path.of(sink.location()).normalize());
      } else if (step instanceof CsvLookup lookup) {
        own.add(lookup.file().normalize());
      } else if (step instanceof MapPrincipals mapping) {
        own.add(mapping.file().normalize());
      }
    }
    ownFiles = own;
  }

  @Override
  public String location() {
    return options.file().toString();
  }

  @Override
  public @Nullable String list(@Nullable String cursor, Listing listing, Context context)
      throws IOException {
    new IndexListing(options, rows, listing, context).run(ownFiles);
    return null;
  }

  @Override
  public void read(List<Item> items, Reading reading, Context context) throws IOException {
    IndexDocuments documents = new IndexDocuments(options, rows, context);
    for (Item item : items) {
      ListedRow row = Json.read(item.data(), ListedRow.class);
      Document document;
      try {
        requireCurrent(item, row, context);
        document = documents.of(item, row).asCatalogued();
      } catch (ItemException e) {
        reading.failed(item, e);
        continue;
      }
      if (row.hasNoRow()) {
        reading.accept(item, FlaggedDocument.of(document, "It has no row in the index.", context));
      } else if (options.pageColumn() != null
          && PagedRows.hasGap(row.pages(), options.pageColumn())) {
        reading.accept(
            item,
            FlaggedDocument.of(document, "The index skips some of its page numbers.", context));
      } else {
        reading.accept(item, document);
      }
    }
  }

  /** A retry or a repair goes by an old listing. */
  private void requireCurrent(Item item, ListedRow row, Context context) {
    if (RunContext.of(context).purpose() != RunContext.Purpose.RUN
        && !row.hasNoRow()
        && row.pages().stream()
            .map(IndexRows::text)
            .anyMatch(text -> !todaysRows(context).contains(text))) {
      throw new ItemException(
          "row-changed",
          "The row that was %s has been changed or removed since it was listed. Use run, which reads the index again."
              .formatted(item.label()));
    }
  }

  private synchronized RowHashes todaysRows(Context context) {
    if (texts == null || !texts.isFor(context)) {
      texts =
          new RowHashes(
              context,
              each ->
                  rows.index(options.sheet())
                      .read(
                          row -> {
                            context.checkStop();
                            each.accept(IndexRows.text(rows.values(row)));
                          })
                      .isEmpty());
    }
    return texts;
  }

  /** It looks in every sheet, and knows a row by the key that today's options give it. */
  @Override
  public List<Presence> presence(List<Item> items, Context context) {
    RowHashes today = todaysKeys(context);
    return items.stream()
        .map(
            item -> {
              ListedRow listed = Json.read(item.data(), ListedRow.class);
              if (listed.hasNoRow()) {
                return presenceOfFile(item.key());
              }
              Map<String, String> values = listed.values();
              String key =
                  values == null
                      ? null
                      : rows.key(new IndexFile.Row(item.label(), values, null)).orElse(null);
              if (key != null && today.contains(key)) {
                return Presence.PRESENT;
              }
              return item.key().equals(key) && today.isWhole() ? Presence.GONE : Presence.UNKNOWN;
            })
        .toList();
  }

  private Presence presenceOfFile(String path) {
    try {
      var unused = rows.paths().find(path, path);
      return Presence.PRESENT;
    } catch (ItemException missing) {
      return Presence.UNKNOWN;
    }
  }

  private synchronized RowHashes todaysKeys(Context context) {
    if (keys == null || !keys.isFor(context)) {
      keys =
          new RowHashes(
              context,
              each -> {
                AtomicBoolean whole = new AtomicBoolean(true);
                try {
                  return rows.index(null)
                          .read(row -> rows.key(row).ifPresentOrElse(each, () -> whole.set(false)))
                          .isEmpty()
                      && whole.get();
                } catch (FatalException otherSheetUnreadable) {
                  return false;
                }
              });
    }
    return keys;
  }
}
