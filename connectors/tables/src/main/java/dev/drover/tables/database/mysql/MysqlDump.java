package dev.drover.tables.database.mysql;

import dev.drover.api.ItemException;
import dev.drover.tables.database.Definition;
import dev.drover.tables.database.Dialect;
import dev.drover.tables.database.DumpRequest;
import dev.drover.tables.database.JdbcSession;
import dev.drover.tables.row.ResultRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks {@code SHOW CREATE} of each object, as the engine's own dump tool does. Definers are left
 * out, since accounts belong to a server.
 */
final class MysqlDump {
  private static final Pattern DEFINER =
      Pattern.compile("DEFINER=`(?:[^`]|``)*`(@`(?:[^`]|``)*`)? ");
  private static final Pattern GRANT =
      Pattern.compile("GRANT (.*?) ON (\\*|`(?:[^`]|``)+`)\\.\\* TO .*");

  private final JdbcSession session;
  private final DumpRequest request;
  private final Dialect dialect;
  private final String schema;
  private final List<Definition> definitions = new ArrayList<>();

  MysqlDump(JdbcSession session, DumpRequest request) {
    this.session = session;
    this.request = request;
    dialect = session.dialect();
    schema = request.schema();
  }

  List<Definition> read() {
    try {
      // From elsewhere, every name in a view has its schema.
      session.execute("USE information_schema");
      named("SEQUENCE")
          .forEach(
              name ->
                  attempt(
                      "sequence " + name,
                      () ->
                          definitions.add(
                              Definition.of(
                                  "sequence " + name, false, show("SEQUENCE", name).text(1)))));
      session.catalog().tables(schema).stream()
          .filter(request.tables()::contains)
          .forEach(name -> attempt("table " + name, () -> addTable(name)));
      session
          .query(
              "SELECT routine_type, routine_name FROM information_schema.routines WHERE routine_schema = ? ORDER BY 1, 2",
              schema)
          .forEach(row -> addProgram(row.text(0), row.text(1), false));
      named("VIEW").forEach(name -> attempt("view " + name, () -> addView(name)));
      session
          .query(
              "SELECT trigger_name, event_object_table FROM information_schema.triggers WHERE trigger_schema = ? ORDER BY action_order, 1",
              schema)
          .stream()
          .filter(row -> request.tables().contains(row.text(1)))
          .forEach(row -> addProgram("TRIGGER", row.text(0), true));
      session
          .texts(
              "SELECT event_name FROM information_schema.events WHERE event_schema = ? ORDER BY 1",
              schema)
          .forEach(name -> attempt("event " + name, () -> addEvent(name)));
      if (request.destination() != null) {
        addHidden();
      }
      return definitions;
    } finally {
      session.discard();
    }
  }

  private List<String> named(String type) {
    return session.texts(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = ? ORDER BY 1",
        schema,
        type);
  }

  private ResultRow show(String kind, String name) {
    return session
        .query("SHOW CREATE %s %s".formatted(kind, dialect.qualified(schema, name)))
        .get(0);
  }

  private void attempt(String name, Runnable adding) {
    try {
      adding.run();
    } catch (ItemException e) {
      unavailable(name, "", String.valueOf(e.getMessage()));
    }
  }

  private void unavailable(String name, String text, String why) {
    definitions.add(new Definition(name, true, text, List.of(), why));
  }

  private void addTable(String name) {
    MysqlTableText whole = MysqlTableText.of(session, dialect, schema, name);
    MysqlTableText table = whole.withoutForeignKeys();
    MysqlTableText made = table.withTransactions();
    definitions.add(
        new Definition(
            "table " + name,
            false,
            table.text(),
            List.of(made.statement()),
            made.equals(table)
                ? null
                : "It is stored by InnoDB there, since a load needs transactions."));
    for (String key : whole.foreignKeys()) {
      String local = MysqlTableText.unqualified(key, "REFERENCES ", dialect, schema);
      definitions.add(
          Definition.of(
              "foreign key %s of %s"
                  .formatted(
                      key.substring("CONSTRAINT ".length(), key.indexOf(" FOREIGN KEY ")), name),
              true,
              "ALTER TABLE %s ADD %s".formatted(dialect.quote(name), local)));
    }
  }

  private void addView(String name) {
    ResultRow view = show("VIEW", name);
    String text = MysqlTableText.unqualified(withoutDefiner(view.text(1)), "", dialect, schema);
    add(
        "view " + name,
        true,
        text,
        "SET collation_connection = " + dialect.stringLiteral(view.text(3)),
        text,
        null);
  }

  private void addProgram(String kind, String name, boolean afterRows) {
    String label = kind.toLowerCase(Locale.ROOT) + " " + name;
    attempt(
        label,
        () -> {
          ResultRow program = show(kind, name);
          String text = withoutDefiner(program.text(2));
          int body =
              kind.equals("TRIGGER")
                  ? Math.max(0, text.toUpperCase(Locale.ROOT).indexOf("EACH"))
                  : 0;
          text = qualifier().matcher(text.substring(0, body)).replaceAll("") + text.substring(body);
          if (text.isEmpty()) {
            unavailable(label, "", "The account may not read its text.");
          } else if (!namesItsSchema(label, text)) {
            add(
                label,
                afterRows,
                text,
                settings(dialect, program.text(1), program.text(4)),
                text,
                null);
          }
        });
  }

  private void addEvent(String name) {
    ResultRow event = show("EVENT", name);
    String text = withoutDefiner(event.text(3));
    String idle = text.replaceFirst("PRESERVE ENABLE", "PRESERVE DISABLE");
    if (!namesItsSchema("event " + name, text)) {
      add(
          "event " + name,
          true,
          text,
          settings(dialect, event.text(1), event.text(5))
              + ", time_zone = "
              + dialect.stringLiteral(event.text(2)),
          idle,
          idle.equals(text)
              ? null
              : "It is disabled there, so that it changes no row. Enable it when you switch over.");
    }
  }

  /** Under another schema's name, such a program would go on working on the source. */
  private boolean namesItsSchema(String label, String text) {
    boolean names =
        request.destination() != null
            && !request.destination().equals(schema)
            && qualifier().matcher(text).find();
    if (names) {
      unavailable(label, text, "It names the database %s. Create it by hand.".formatted(schema));
    }
    return names;
  }

  private Pattern qualifier() {
    return Pattern.compile(
        "(?i)(?<![\\w.`$])(?:%s|%s)\\."
            .formatted(Pattern.quote(dialect.quote(schema)), Pattern.quote(schema)));
  }

  private void add(
      String name,
      boolean afterRows,
      String text,
      String settings,
      String statement,
      @Nullable String caveat) {
    definitions.add(new Definition(name, afterRows, text, List.of(settings, statement), caveat));
  }

  private static String withoutDefiner(String text) {
    return DEFINER.matcher(text).replaceFirst("");
  }

  /** The catalog leaves out, with no error, what an account has no privilege for. */
  private void addHidden() {
    Set<String> held = new HashSet<>();
    for (String line : session.texts("SHOW GRANTS")) {
      Matcher grant = GRANT.matcher(line);
      if (grant.matches()
          && (grant.group(2).equals("*")
              || session.number("SELECT ? LIKE ?", dialect.quote(schema), grant.group(2)) == 1)) {
        Arrays.stream(grant.group(1).split(", ?", -1))
            .forEach(
                privilege ->
                    held.add(
                        privilege.equals("SELECT") && grant.group(2).equals("*")
                            ? "EXECUTE"
                            : privilege));
      }
    }
    List<String> lacking =
        Stream.of("TRIGGER", "EVENT", "EXECUTE")
            .filter(privilege -> !held.contains(privilege) && !held.contains("ALL PRIVILEGES"))
            .toList();
    if (!lacking.isEmpty()) {
      unavailable(
          "triggers, events and routines that the account is not told of",
          "",
          "Grant it %s on the database.".formatted(String.join(", ", lacking)));
    }
  }

  /** A stored program keeps the settings that it was created under. */
  static String settings(Dialect dialect, String mode, String collation) {
    return "SET collation_connection = %s, sql_mode = %s"
        .formatted(dialect.stringLiteral(collation), dialect.stringLiteral(mode));
  }
}
