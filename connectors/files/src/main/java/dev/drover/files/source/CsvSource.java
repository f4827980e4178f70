package dev.drover.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Digest;
import dev.drover.api.DroverException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Json;
import dev.drover.api.Option;
import dev.drover.api.Source;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

@Description("Reads the files that a CSV or .xlsx index lists. Its columns become text properties.")
record CsvSource(
    @Option("The index: a CSV file or an .xlsx workbook.") Path file,
    @Option("The column with each file's path, starting at the index's folder.")
        String contentColumn,
    @Option("The column that identifies a row from run to run. By default, the path does.")
        @Nullable String keyColumn,
    @Option("Further columns that it must have, spelt as their properties should be.")
        List<String> columns,
    @Option(value = Index.ENCODING, fallback = "UTF-8") Charset encoding,
    @Option(Index.SHEET) @Nullable String sheet)
    implements Source {

  private static final String VALUES = "values";
  private static final String PROBLEM = "problem";

  @Override
  public String location() {
    return file.toString();
  }

  @Override
  public @Nullable String list(@Nullable String cursor, Listing listing, Context context) {
    List<String> required = new ArrayList<>(List.of(contentColumn));
    if (keyColumn != null) {
      required.add(keyColumn);
    }
    required.addAll(columns);
    new Index(file, encoding, sheet, required)
        .read(
            row -> {
              context.checkStop();
              list(row, listing);
            });
    return null;
  }

  private void list(Index.Row row, Listing listing) {
    Map<String, String> values = new LinkedHashMap<>(row.values());
    values.computeIfPresent(contentColumn, (column, path) -> path.replace('\\', '/'));
    String key =
        keyColumn == null
            ? values.getOrDefault(contentColumn, "").replaceFirst("^(\\./)+", "")
            : values.getOrDefault(keyColumn, "");
    String problem = row.problem();
    if (problem == null && (key.isEmpty() || !values.containsKey(contentColumn))) {
      String column = values.containsKey(contentColumn) ? keyColumn : contentColumn;
      problem = "%s has nothing in the column %s.".formatted(row.place(), column);
    }
    if (problem != null) {
      // The cells may have slipped, so the key is not trusted either.
      Item item = Item.of(row.place()).withData(Json.write(Map.of(PROBLEM, problem)));
      listing.failed(item, badRow(problem));
      return;
    }
    String data = Json.write(Map.of(VALUES, values));
    Item item = Item.of(key).withLabel(row.place()).withData(data);
    String path = values.getOrDefault(contentColumn, "");
    LocalFile content;
    try {
      content = content(item, path);
    } catch (ItemException missing) {
      listing.failed(item, missing);
      return;
    }
    // Sorted, since moving a column changes nothing.
    String metadata = Digest.of(Json.write(new TreeMap<>(values)).getBytes(UTF_8)).sha256();
    listing.add(
        item.withVersions(content.version() + " " + path, metadata.substring(0, 24))
            .withSize(content.attributes().size() + data.length()));
  }

  @Override
  public void read(List<Item> items, Reading reading, Context context) {
    for (Item item : items) {
      Map<String, Object> data = Json.object(item.data());
      if (!(data.get(VALUES) instanceof Map<?, ?> row)) {
        reading.failed(item, badRow(String.valueOf(data.get(PROBLEM))));
        continue;
      }
      Map<String, Object> values = new LinkedHashMap<>();
      row.forEach((column, value) -> values.put(column.toString(), value));
      LocalFile content;
      try {
        content = content(item, String.valueOf(values.get(contentColumn)));
      } catch (ItemException missing) {
        reading.failed(item, missing);
        continue;
      }
      reading.accept(item, content.document(item.key(), folder()).withProperties(values));
    }
  }

  private Path folder() {
    return requireNonNull(file.normalize().getParent());
  }

  private LocalFile content(Item item, String path) {
    try {
      return LocalFile.at(folder().resolve(path).normalize());
    } catch (IOException | InvalidPathException e) {
      throw new ItemException(
          e instanceof AccessDeniedException ? "unreadable-file" : "missing-file",
          "%s names the file %s: %s. Paths start at %s. Put the file there, or correct the row."
              .formatted(item.label(), path, DroverException.reason(e), folder()),
          e);
    }
  }

  private static ItemException badRow(String problem) {
    return new ItemException("bad-row", problem + " Correct the index, then run the map again.");
  }
}
