package dev.drover.tables.documents;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.ByteSize;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Digest;
import dev.drover.api.Document;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Option;
import dev.drover.api.Source;
import dev.drover.api.Validation;
import dev.drover.support.Json;
import dev.drover.support.MimeTypes;
import dev.drover.tables.database.Dialect;
import dev.drover.tables.database.JdbcConnection;
import dev.drover.tables.database.JdbcSession;
import dev.drover.tables.model.Column;
import dev.drover.tables.model.ColumnType;
import dev.drover.tables.model.ShortNames;
import dev.drover.tables.model.Table;
import dev.drover.tables.row.DateTimeValue;
import dev.drover.tables.row.Row;
import dev.drover.tables.row.RowReader;
import dev.drover.tables.row.ValueKind;
import dev.drover.tables.source.RowSizeLimit;
import dev.drover.tables.source.TableSelection;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

@Description(
    "Turns each row of a query into a document. Its content is a BLOB column, or the file that a column names; the other columns become properties.")
public final class SqlSource implements Source {
  record Options(
      @Option("The database to read.") JdbcConnection connection,
      @Option("The query.") String query,
      @Option(
              "The column that identifies a row in every run. With a contentColumn, it should be indexed.")
          String keyColumn,
      @Option("The binary or text column that holds the content.") @Nullable String contentColumn,
      @Option("The column that holds the path of the content's file.") @Nullable String pathColumn,
      @Option("Where the paths start. No file outside it is read.") @Nullable Path directory,
      @Option("The column that names the document. If unset, the file's name, or else the key.")
          @Nullable String nameColumn,
      @Option("The column that holds the document's folder, with / or \\ between its parts.")
          @Nullable String folderColumn,
      @Option(
              "The column that holds the content's MIME type. If unset, it is guessed from the name.")
          @Nullable String mimeTypeColumn,
      @Option(
              "A column that changes whenever the content does. If unset, every run has each BLOB hashed.")
          @Nullable String versionColumn) {}

  /** What an item keeps of its row. The size is -1 for NULL. */
  private record ListedRow(String cursor, Map<String, String> values, long size) {}

  private final Options options;
  private volatile @Nullable Table described;

  SqlSource(Options options) {
    this.options = options;
  }

  @Override
  public void validate(Validation validation) {
    if (options.contentColumn() != null && options.pathColumn() != null) {
      validation.error("pathColumn", "Give either contentColumn or pathColumn, not both.");
    }
    if ((options.pathColumn() == null) != (options.directory() == null)) {
      validation.error(
          "pathColumn", "pathColumn and directory go together: the paths start at the directory.");
    }
  }

  @Override
  public String location() {
    return options.connection().account();
  }

  @Override
  public void prepare(Context context) {
    options.connection().engine().caveat().ifPresent(context::warn);
  }

  private Table table(JdbcSession session) {
    Table table = described;
    if (table == null) {
      table = TableSelection.query(session, "the query", options.query());
      for (String name :
          Arrays.asList(
              options.keyColumn(),
              options.contentColumn(),
              options.pathColumn(),
              options.nameColumn(),
              options.folderColumn(),
              options.mimeTypeColumn(),
              options.versionColumn())) {
        if (name != null && table.column(name).isEmpty()) {
          throw new FatalException(
              "The query has no column %s. Its columns are %s."
                  .formatted(
                      name,
                      table.columns().stream()
                          .map(Column::name)
                          .collect(Collectors.joining(", "))));
        }
      }
      described = table;
    }
    return table;
  }

  @Override
  public @Nullable String list(@Nullable String cursor, Listing listing, Context context) {
    JdbcSession session = options.connection().sessionIfExists(context);
    Table table = table(session);
    Dialect dialect = session.dialect();
    Column key = table.column(options.keyColumn()).orElseThrow();
    Optional<Column> content = Optional.ofNullable(options.contentColumn()).flatMap(table::column);
    List<Column> columns = new ArrayList<>(table.columns());
    content.ifPresent(columns::remove);
    int width = columns.size();
    List<String> list = new ArrayList<>(columns.stream().map(dialect::selectExpression).toList());
    // After the properties come the key as a cursor, the content's length, and its version.
    Column text = Column.of("", ColumnType.text(0), true);
    Column version =
        Optional.ofNullable(options.versionColumn())
            .flatMap(table::column)
            .or(() -> content)
            .orElse(key);
    String versionSql =
        content.equals(Optional.of(version))
            ? dialect.digest(version)
            : dialect.selectExpression(version);
    // Where the server cannot hash it, the content itself comes here, unless it would fill the
    // heap.
    boolean whole =
        content.equals(Optional.of(version))
            && versionSql.equals(dialect.selectExpression(version));
    String bounded =
        whole
            ? "CASE WHEN %s <= %d THEN %s END"
                .formatted(dialect.byteLength(version), RowSizeLimit.HEAP_SHARE, versionSql)
            : versionSql;
    list.addAll(
        List.of(
            dialect.keyAsText(dialect.quote(key.name()), key.type()),
            content.map(dialect::byteLength).orElse("NULL"),
            bounded));
    columns.addAll(
        List.of(text, text, versionSql.equals(dialect.selectExpression(version)) ? version : text));
    return session
        .reading(
            null,
            () -> {
              RowReader rows =
                  dialect.read(session, String.join(", ", list), table.from(), columns);
              long number = 0;
              for (Row row; (row = rows.next()) != null; ) {
                Map<String, String> values = new LinkedHashMap<>();
                for (int i = 0; i < width; i++) {
                  if (!row.isNull(i)) {
                    values.put(columns.get(i).name(), row.display(i, columns.get(i).kind()));
                  }
                }
                add(listing, table, values, row, width, ++number);
              }
              return Optional.<String>empty();
            })
        .orElse(null);
  }

  private void add(
      Listing listing, Table table, Map<String, String> values, Row row, int extras, long number) {
    String key = value(table, values, options.keyColumn());
    // The label differs for every row, so that a repeated key fails instead of being passed over.
    String label = "row %d of the query, %s = %s".formatted(number, options.keyColumn(), key);
    if (key == null) {
      listing.failed(Item.of("row " + number + " without a key").withLabel(label), noKey());
      return;
    }
    long size = row.isNull(extras + 1) ? -1 : new BigDecimal(row.text(extras + 1)).longValue();
    String version = row.isNull(extras + 2) ? "" : Digest.of(row.bytes(extras + 2)).sha256();
    String path = value(table, values, options.pathColumn());
    if (path != null) {
      Optional<ReferencedFile> file =
          ReferencedFile.look(requireNonNull(options.directory()), path);
      size = file.map(ReferencedFile::size).orElse(0L);
      version = ShortNames.hash(version + path) + file.map(ReferencedFile::version).orElse("");
    }
    String data = Json.write(new ListedRow(row.text(extras), values, size));
    listing.add(
        new Item(
            key,
            label,
            version + "/" + size,
            ShortNames.hash(Json.write(values)),
            Math.max(0, size),
            Item.Group.NONE,
            data));
  }

  private ItemException noKey() {
    return new ItemException(
        "no-key",
        "Its %s is NULL. Choose a keyColumn that every row has.".formatted(options.keyColumn()));
  }

  private static @Nullable String value(
      Table table, Map<String, String> values, @Nullable String column) {
    return column == null ? null : values.get(table.column(column).orElseThrow().name());
  }

  @Override
  public void read(List<Item> items, Reading reading, Context context) {
    JdbcSession session = options.connection().sessionIfExists(context);
    Table table = table(session);
    for (Item item : items) {
      try {
        if (item.data().isEmpty()) {
          throw noKey();
        }
        read(item, table, session, reading, context);
      } catch (ItemException e) {
        reading.failed(item, e);
      }
    }
  }

  private void read(Item item, Table table, JdbcSession session, Reading reading, Context context) {
    ListedRow data = Json.read(item.data(), ListedRow.class);
    Map<String, String> values = data.values();
    String path = value(table, values, options.pathColumn());
    Optional<ReferencedFile> file =
        Optional.ofNullable(path)
            .filter(given -> !given.isBlank())
            .map(given -> ReferencedFile.require(requireNonNull(options.directory()), given));
    String name =
        requireNonNullElse(
            value(table, values, options.nameColumn()),
            file.map(ReferencedFile::name).orElse(item.key()));
    String folder = requireNonNullElse(value(table, values, options.folderColumn()), "");
    Map<String, Object> properties = new LinkedHashMap<>();
    values.forEach(
        (column, value) ->
            table
                .column(column)
                .ifPresent(found -> properties.put(found.name(), property(value, found.kind()))));
    Document document =
        Document.of(item.key(), name)
            .withFolder(
                Arrays.stream(folder.split("[/\\\\]", -1)).filter(part -> !part.isEmpty()).toList())
            .withProperties(properties)
            .asCatalogued();
    String type =
        requireNonNullElse(value(table, values, options.mimeTypeColumn()), MimeTypes.ofName(name))
            .replaceFirst("(?s);.*", "")
            .strip();
    if (file.isPresent()) {
      reading.accept(
          item,
          document
              .withModified(file.get().modified())
              .withContent(Content.primary(type, file.get().size(), file.get().bytes())));
    } else if (options.contentColumn() == null || data.size() < 0) {
      reading.accept(item, document);
    } else {
      requireRoom(item, table.column(options.contentColumn()).orElseThrow(), session.dialect());
      try (BlobBytes blob =
          new BlobBytes(
              session,
              table,
              table.column(options.keyColumn()).orElseThrow(),
              data.cursor(),
              table.column(options.contentColumn()).orElseThrow(),
              context)) {
        reading.accept(item, document.withContent(Content.primary(type, item.size(), blob)));
      }
    }
  }

  private void requireRoom(Item item, Column content, Dialect dialect) {
    boolean sliced =
        content.kind() == ValueKind.BINARY && dialect.substring(content, 1, 1).isPresent();
    boolean versioned =
        options.versionColumn() != null
            || !dialect.digest(content).equals(dialect.selectExpression(content));
    if (item.size() > RowSizeLimit.HEAP_SHARE && !(sliced && versioned)) {
      throw new ItemException(
          "too-large",
          "Its %s takes %s, and the heap has no room to read it whole. Raise -Xmx to eight times that%s."
              .formatted(
                  content.name(),
                  new ByteSize(item.size()),
                  sliced ? ", or name a versionColumn" : ""));
    }
  }

  /** A value that is not what its column says, such as a zero date, stays text. */
  private static Object property(String value, ValueKind kind) {
    try {
      return switch (kind) {
        case BOOLEAN -> !value.equals("0");
        case INTEGER, UNSIGNED -> Long.valueOf(value);
        case DECIMAL -> new BigDecimal(value);
        case REAL, DOUBLE -> Double.valueOf(value);
        case DATE, TIMESTAMP, INSTANT ->
            DateTimeValue.parse(value)
                .<Object>map(
                    dateTime ->
                        kind == ValueKind.DATE && value.length() == 10
                            ? dateTime.local().toLocalDate()
                            : kind == ValueKind.INSTANT || dateTime.offset() != null
                                ? dateTime.withOffset().toInstant()
                                : dateTime.local())
                .orElse(value);
        default -> value;
      };
    } catch (NumberFormatException e) {
      return value;
    }
  }
}
