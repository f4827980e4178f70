package dev.drover.tables.database.mysql;

import dev.drover.tables.database.Catalog;
import dev.drover.tables.database.Dialect;
import dev.drover.tables.database.QueryRunner;
import dev.drover.tables.model.Column;
import dev.drover.tables.model.ColumnType;
import dev.drover.tables.model.Index;
import dev.drover.tables.model.Table;
import dev.drover.tables.row.ResultRow;
import dev.drover.tables.row.ValueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a table is made of: its columns, checks, indexes and options. */
record MysqlTables(QueryRunner db, Dialect dialect, boolean mariadb) {
  private static final Pattern ON_UPDATE = Pattern.compile("(?i)on update \\w+(\\(\\d*\\))?");

  private static final Set<String> TRANSACTIONAL = Set.of("", "InnoDB", "ROCKSDB", "ndbcluster");

  Optional<Table> table(String schema, String name) {
    return db.first(
            "SELECT table_rows, data_length, engine FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
            schema,
            name)
        .map(
            table -> {
              Map<String, String> checks = checks(schema, name);
              List<Column> columns = columns(schema, name, checks);
              String storage = TRANSACTIONAL.contains(table.text(2)) ? "" : table.text(2);
              return new Table(
                  schema,
                  name,
                  dialect.qualified(schema, name),
                  columns,
                  indexes(schema, name),
                  checks,
                  table.number(0),
                  table.number(1),
                  storage);
            });
  }

  private Map<String, String> checks(String schema, String table) {
    if (db.number(
            "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'information_schema' AND table_name = 'CHECK_CONSTRAINTS'")
        == 0) {
      return new LinkedHashMap<>();
    }
    return db.pairs(
        mariadb
            ? "SELECT constraint_name, CONCAT('CHECK (', check_clause, ')') FROM information_schema.check_constraints WHERE constraint_schema = ? AND table_name = ?"
            : """
            SELECT constraint_name, CONCAT('CHECK (', REPLACE(check_clause, '\\\\''', ''''), ')')
            FROM information_schema.check_constraints JOIN information_schema.table_constraints
              USING (constraint_schema, constraint_name) WHERE table_schema = ? AND table_name = ?
            """,
        schema,
        table);
  }

  private List<Column> columns(String schema, String table, Map<String, String> checks) {
    List<Column> columns = new ArrayList<>();
    for (ResultRow row :
        db.query(
            """
            SELECT column_name, column_type, is_nullable, column_default, extra, generation_expression,
              character_set_name, collation_name
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position
            """,
            schema,
            table)) {
      // MariaDB's JSON is a LONGTEXT with this check.
      boolean json =
          row.text(1).equals("longtext")
              && checks
                  .values()
                  .remove("CHECK (json_valid(%s))".formatted(dialect.quote(row.text(0))));
      ColumnType type = dialect.ddl().parse(json ? "json" : row.text(1));
      String collation =
          json || row.nullable(6) == null
              ? ""
              : "CHARACTER SET %s COLLATE %s".formatted(row.text(6), row.text(7));
      Matcher onUpdate = ON_UPDATE.matcher(row.text(4));
      // MySQL marks a timestamp default DEFAULT_GENERATED; only an expression makes a column
      // computed.
      String generated =
          row.text(5).isEmpty()
              ? null
              : "GENERATED ALWAYS AS (%s) %s"
                  .formatted(
                      expression(row.text(5)),
                      row.text(4).contains("VIRTUAL") ? "VIRTUAL" : "STORED");
      columns.add(
          new Column(
              row.text(0),
              type,
              row.flag(2),
              generated == null ? defaultValue(row, type) : null,
              generated,
              row.text(4).contains("auto_increment"),
              onUpdate.find() ? onUpdate.group() : collation,
              List.of()));
    }
    return columns;
  }

  /** MariaDB gives a default as SQL; MySQL gives a constant as its bare value. */
  private @Nullable String defaultValue(ResultRow column, ColumnType type) {
    String value = column.nullable(3);
    if (value == null || mariadb) {
      return "NULL".equals(value) ? null : value;
    }
    if (type.kind().hasDate() && value.startsWith("CURRENT_TIMESTAMP")) {
      return value;
    }
    if (column.text(4).contains("DEFAULT_GENERATED")) {
      return "(" + expression(value) + ")";
    }
    boolean bare =
        type.kind().isNumber()
            || type.kind() == ValueKind.BITS
            || (type.kind().isBytes() && value.matches("0x\\p{XDigit}+"));
    return bare ? value : dialect.stringLiteral(value);
  }

  /** MySQL escapes the quotes of an expression once too often. */
  private String expression(String text) {
    return mariadb ? text : text.replaceAll("\\\\(['\\\\])", "$1");
  }

  private List<Index> indexes(String schema, String table) {
    List<ResultRow> rows =
        db.query(
            """
            SELECT index_name, index_name = 'PRIMARY', non_unique = 0, column_name, collation = 'D', sub_part, index_type, %s
            FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? ORDER BY index_name, seq_in_index
            """
                .formatted(mariadb ? "NULL" : "COALESCE(NULL /*!80013 , expression */)"),
            schema,
            table);
    List<Index> indexes = new ArrayList<>();
    for (List<ResultRow> parts : ResultRow.grouped(rows, 1)) {
      String method = parts.get(0).text(6);
      boolean searches = method.equals("FULLTEXT") || method.equals("SPATIAL");
      boolean partial =
          parts.stream().anyMatch(part -> part.nullable(3) == null || part.nullable(5) != null);
      String tail =
          parts.stream()
              .map(part -> part(part, searches))
              .collect(Collectors.joining(", ", "(", ")"));
      String modifier = searches ? method : parts.get(0).flag(2) ? "UNIQUE" : "";
      indexes.add(
          Index.of(
              parts,
              searches || partial
                  ? new Index.NativeDefinition(
                      modifier,
                      tail,
                      searches || parts.stream().anyMatch(part -> part.nullable(3) == null)
                          ? List.of()
                          : parts.stream().map(part -> (int) part.number(5)).toList())
                  : null));
    }
    return indexes;
  }

  private String part(ResultRow part, boolean whole) {
    if (part.nullable(3) == null) {
      return "(" + expression(part.text(7)) + ")";
    }
    return dialect.quote(part.text(3))
        + (whole || part.nullable(5) == null ? "" : "(" + part.text(5) + ")");
  }

  List<Catalog.Property> properties(Table table, Table copy) {
    List<Catalog.Property> properties = new ArrayList<>();
    db.first(
            "SELECT engine, table_collation, create_options FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND engine IS NOT NULL",
            table.schema(),
            table.name())
        .ifPresent(
            row -> {
              String alter = "ALTER TABLE " + dialect.qualified(copy.schema(), copy.name());
              properties.add(
                  new Catalog.Property("", "the storage engine " + row.text(0), "", true));
              properties.add(
                  new Catalog.Property(
                      "",
                      "the default collation " + row.text(1),
                      alter + " DEFAULT COLLATE " + row.text(1),
                      true));
              Arrays.stream(row.text(2).split(" ", -1))
                  .filter(option -> option.contains("=") && TRANSACTIONAL.contains(row.text(0)))
                  .forEach(
                      option ->
                          properties.add(
                              new Catalog.Property(
                                  "", "the option " + option, alter + " " + option, true)));
            });
    db.texts(
            "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND extra LIKE '%INVISIBLE%'",
            table.schema(), table.name())
        .forEach(column -> properties.add(new Catalog.Property(column, "INVISIBLE", "", true)));
    return properties;
  }
}
