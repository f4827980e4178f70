package dev.drover.tables.database.mysql;

import dev.drover.tables.database.Catalog;
import dev.drover.tables.database.Dialect;
import dev.drover.tables.database.QueryRunner;
import dev.drover.tables.model.Table;
import dev.drover.tables.row.ResultRow;
import java.util.List;

/** Finds the triggers that a load would fire, and how to do without them meanwhile. */
record MysqlTriggers(QueryRunner db, Dialect dialect) {
  /** Writing to a view fires those of the tables that its definition names. */
  List<String> firedBy(Table table, boolean deleting) {
    String view =
        db.first(
                "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
                table.schema(),
                table.name())
            .map(row -> row.text(0))
            .orElse(null);
    String query =
        "SELECT CONCAT('the trigger ', trigger_name) FROM information_schema.triggers WHERE event_manipulation IN ('INSERT', ?) AND ";
    String event = deleting ? "DELETE" : "";
    return view == null
        ? db.texts(
            query + "event_object_schema = ? AND event_object_table = ?",
            event,
            table.schema(),
            table.name())
        : db.texts(
            query
                + "LOCATE(CONCAT('`', event_object_schema, '`.`', event_object_table, '`'), ?) > 0",
            event,
            view);
  }

  /** A trigger cannot be disabled, only dropped. One of another definer could not be made again. */
  List<Catalog.TriggerSwitch> switches(Table table) {
    return db
        .texts(
"""
SELECT trigger_name FROM information_schema.triggers
WHERE event_object_schema = ? AND event_object_table = ? AND event_manipulation IN ('INSERT', 'DELETE')
  AND CAST(definer AS BINARY) = CAST(CURRENT_USER() AS BINARY) ORDER BY action_order
""",
            table.schema(),
            table.name())
        .stream()
        .map(
            name -> {
              String trigger = dialect.qualified(table.schema(), name);
              ResultRow shown = db.query("SHOW CREATE TRIGGER " + trigger).get(0);
              return new Catalog.TriggerSwitch(
                  "the trigger " + name,
                  "trigger " + name,
                  List.of("DROP TRIGGER " + trigger),
                  List.of(
                      "USE " + dialect.quote(table.schema()),
                      MysqlDump.settings(dialect, shown.text(1), shown.text(4)),
                      shown.text(2)));
            })
        .toList();
  }
}
