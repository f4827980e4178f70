package dev.drover.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the ledger's SQL and text into PostgreSQL's.
 *
 * <p>An index entry there holds about 2,700 bytes, and a key can be longer. So keys are indexed and
 * looked up through the functions in {@code postgresql.sql}. One of them also takes in the job, so
 * that the planner cannot prefer another index for a job that it has no statistics on yet.
 */
final class PostgresDialect {
  private record Rule(Pattern pattern, String replacement) {}

  private static final List<Rule> RULES =
      List.of(
          rule("SERIAL_KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
          rule(" WITHOUT ROWID", ""),
          rule(" TEXT\\b", " TEXT COLLATE \"C\""),
          rule("lower\\(\\?\\)", "lower(? COLLATE \"C\")"),
          rule("\\(job, key\\) (\\S+) \\(\\?, \\?\\)", "item_key(job, key) $1 item_key(?, ?)"),
          rule(" \\(job, key\\)", " (item_key(job, key))"),
          rule("\\bjob = \\? AND key = \\?", "item_key(job, key) = item_key(?, ?)"),
          rule(
              "((?:\\w+\\.)?)job = \\? AND \\1key IN \\?",
              "item_key($1job, $1key) = ANY (ARRAY(SELECT item_key(?, unnest(?))))"),
          rule(" IN \\?", " = ANY (?)"),
          rule("\\((item, sink|sink, item), document\\)", "($1, abridged(document))"),
          rule("AND document = \\?", "AND abridged(document) = abridged(?)"));

  private PostgresDialect() {}

  private static Rule rule(String pattern, String replacement) {
    return new Rule(Pattern.compile(pattern), replacement);
  }

  static String translate(String statement) {
    String sql = statement;
    for (Rule rule : RULES) {
      sql = rule.pattern().matcher(sql).replaceAll(rule.replacement());
    }
    return sql;
  }

  /** Text cannot hold NUL, so that is escaped, in a way that keeps the order of texts. */
  static @Nullable Object store(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.get(0) instanceof Long
          ? list.stream().mapToLong(Long.class::cast).toArray()
          : list.stream().map(text -> escape((String) text)).toArray(String[]::new);
    }
    return value instanceof String text ? escape(text) : value;
  }

  static ResultSet restore(ResultSet rows) {
    return (ResultSet)
        Proxy.newProxyInstance(
            PostgresDialect.class.getClassLoader(),
            new Class<?>[] {ResultSet.class},
            (proxy, method, arguments) -> {
              try {
                Object value = method.invoke(rows, arguments);
                return value instanceof String text ? unescape(text) : value;
              } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
              }
            });
  }

  private static String escape(String text) {
    return text.replace("\1", "\1\3").replace("\0", "\1\2");
  }

  private static String unescape(String text) {
    return text.replace("\1\2", "\0").replace("\1\3", "\1");
  }
}
