package dev.drover.tables.database.mysql;

import dev.drover.api.ItemException;
import dev.drover.tables.database.Catalog;
import dev.drover.tables.database.Dialect;
import dev.drover.tables.database.QueryRunner;
import dev.drover.tables.model.Column;
import dev.drover.tables.model.ForeignKey;
import dev.drover.tables.model.Table;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads {@code information_schema}, in which a schema is a database. */
final class MysqlCatalog implements Catalog {

  /** The errors for a table and for a column that the account may not read. */
  private static final Set<Integer> DENIED = Set.of(1142, 1143);

  private final QueryRunner db;
  private final Dialect dialect;
  private final MysqlTables tables;
  private final MysqlTriggers triggers;

  MysqlCatalog(QueryRunner db, Dialect dialect, boolean mariadb) {
    this.db = db;
    this.dialect = dialect;
    tables = new MysqlTables(db, dialect, mariadb);
    triggers = new MysqlTriggers(db, dialect);
  }

  @Override
  public String defaultSchema() {
    return db.texts("SELECT DATABASE()").get(0);
  }

  @Override
  public List<String> schemas() {
    return db.texts("SELECT schema_name FROM information_schema.schemata");
  }

  @Override
  public List<String> tables(String schema) {
    return db.texts(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') ORDER BY 1",
        schema);
  }

  @Override
  public Optional<Table> table(String schema, String name) {
    return tables.table(schema, name);
  }

  @Override
  public List<Property> properties(Table table, Table copy) {
    return tables.properties(table, copy);
  }

  @Override
  public List<ForeignKey> foreignKeys(String schema) {
    return ForeignKey.of(
        db.query(
            """
            SELECT k.constraint_name, k.table_schema, k.table_name, k.column_name, k.referenced_table_schema,
              k.referenced_table_name, k.referenced_column_name, delete_rule, update_rule, '', 'TRUSTED'
            FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
              ON r.constraint_schema = k.constraint_schema AND r.constraint_name = k.constraint_name AND r.table_name = k.table_name
            WHERE k.referenced_table_name IS NOT NULL AND ? IN (k.table_schema, k.referenced_table_schema)
            ORDER BY 2, 3, 1, k.ordinal_position
            """,
            schema));
  }

  @Override
  public List<String> otherObjects(String schema) {
    return Stream.of(
            "SELECT CONCAT(IF(table_type = 'SYSTEM VERSIONED', 'the versioning of', LOWER(table_type)), ' ', table_name) FROM information_schema.tables WHERE table_schema = ? AND table_type <> 'BASE TABLE'",
            "SELECT CONCAT('the partitioning of ', table_name) FROM information_schema.tables WHERE table_schema = ? AND create_options LIKE '%partitioned%'",
            "SELECT CONCAT('trigger ', trigger_name) FROM information_schema.triggers WHERE trigger_schema = ?",
            "SELECT CONCAT('routine ', routine_name) FROM information_schema.routines WHERE routine_schema = ?",
            "SELECT CONCAT('event ', event_name) FROM information_schema.events WHERE event_schema = ?")
        .flatMap(query -> db.texts(query, schema).stream())
        .toList();
  }

  @Override
  public List<String> triggers(Table table, boolean deleting) {
    return triggers.firedBy(table, deleting);
  }

  @Override
  public List<TriggerSwitch> triggerSwitches(Table table) {
    return triggers.switches(table);
  }

  @Override
  public List<String> tablesWithHistory(String schema) {
    return db.texts(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = 'SYSTEM VERSIONED'",
        schema);
  }

  @Override
  public boolean hidesColumns(Table table) {
    return isDenied("SELECT * FROM %s LIMIT 0".formatted(table.from()));
  }

  /** Only an account that may read every table is told that one does not exist. */
  @Override
  public boolean hidesTables(String schema) {
    return isDenied(
        "SELECT 1 FROM %s LIMIT 0".formatted(dialect.qualified(schema, "drover_absent")));
  }

  private boolean isDenied(String query) {
    try {
      db.query(query);
      return false;
    } catch (ItemException e) {
      return e.getCause() instanceof SQLException cause && DENIED.contains(cause.getErrorCode());
    }
  }

  @Override
  public BigInteger nextAutoIncrement(Table table, Column column) {
    return new BigInteger(
        db.texts(
                "SELECT COALESCE(auto_increment, 1) FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                table.schema(),
                table.name())
            .get(0));
  }

  /**
   * Outside strict mode, a wrong label is stored as an empty one that the type does not declare.
   */
  @Override
  public List<String> labelsInUse(Table table, Column column) {
    List<String> labels = new ArrayList<>(column.type().labels());
    if (!labels.contains("")
        && db.first(
                "SELECT 1 FROM %s WHERE %s + 0 = 0 LIMIT 1"
                    .formatted(table.from(), dialect.quote(column.name())))
            .isPresent()) {
      labels.add("");
    }
    return labels;
  }

  @Override
  public List<String> advice() {
    Map<String, String> status =
        db.pairs(
            "SHOW GLOBAL STATUS WHERE variable_name IN ('Threads_running', 'Threads_connected')");
    long running = Long.parseLong(status.getOrDefault("Threads_running", "1")) - 1;
    long connected = Long.parseLong(status.getOrDefault("Threads_connected", "1"));
    long most = db.number("SELECT @@max_connections");
    String load =
        "The source's load: %d other threads are running, and %d of %d connections are in use."
            .formatted(running, connected, most);
    return List.of(
        running > 16 || connected > most * 0.8
            ? load + " It is busy: lower threads and degree, or read from a replica."
            : load);
  }

  @Override
  public List<String> exactDefinition(Table table, String schema) {
    List<String> counters =
        table.columns().stream()
            .filter(Column::autoIncrement)
            .map(column -> dialect.quote(column.name()))
            .toList();
    MysqlTableText text =
        MysqlTableText.of(db, dialect, table.schema(), table.name())
            .withoutForeignKeys()
            .withoutPlainKeys(counters)
            .withTransactions();
    return List.of(
        new MysqlTableText(
                "CREATE TABLE %s (".formatted(dialect.qualified(schema, table.name())),
                text.lines(),
                text.tail())
            .statement()
            .replace("nextval(`", "nextval(" + dialect.quote(schema) + ".`"));
  }

  /** Numbers that the server has cached count as given. */
  @Override
  public List<Sequence> sequences(String schema) {
    return db
        .texts(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = 'SEQUENCE'",
            schema)
        .stream()
        .map(
            name ->
                Sequence.of(
                    db.query(
"""
SELECT ?, next_not_cached_value, IF(increment = 0, 1, increment), minimum_value, maximum_value, cycle_option + 0,
  CONCAT('START WITH ', start_value, ' MINVALUE ', minimum_value, ' MAXVALUE ', maximum_value,
  ' INCREMENT BY ', increment, ' CACHE ', cache_size, IF(cycle_option, ' CYCLE', ' NOCYCLE')) FROM %s
"""
                                .formatted(dialect.qualified(schema, name)),
                            name)
                        .get(0)))
        .toList();
  }
}
