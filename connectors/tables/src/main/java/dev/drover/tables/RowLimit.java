package dev.drover.tables;

import dev.drover.api.ByteSize;
import dev.drover.api.ItemException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Enforces {@code maxRowBytes} on some columns of a table. */
record RowLimit(Table table, List<Column> columns, ByteSize limit) {
  static boolean canBeExceeded(List<Column> columns, ByteSize limit) {
    return columns.stream().anyMatch(column -> column.type().mostBytes().isEmpty())
        || columns.stream().mapToLong(column -> column.type().mostBytes().orElse(0)).sum()
            > limit.bytes();
  }

  /**
   * Has the server measure a chunk's rows, so that one that is too large never reaches the heap.
   *
   * @return the bytes in the largest; 0 if the types rule large ones out
   */
  long widest(JdbcSession session, String rest) {
    List<Column> open = columns.stream().filter(column -> column.type().isLarge()).toList();
    if (open.isEmpty() || !canBeExceeded(columns, limit)) {
      return 0;
    }
    Dialect sql = session.dialect();
    List<String> lengths =
        open.stream().map(column -> "COALESCE(%s, 0)".formatted(sql.byteLength(column))).toList();
    String total = String.join(" + ", lengths);
    long widest = session.number("SELECT MAX(%s) FROM %s".formatted(total, rest));
    if (widest <= limit.bytes()) {
      return widest;
    }
    List<Column> key = table.key();
    Stream<String> cursors =
        key.stream().map(column -> sql.cursor(sql.quote(column.name()), column.type()));
    String list = Stream.concat(lengths.stream(), cursors).collect(Collectors.joining(", "));
    Fields row =
        session
            .query(
                "SELECT %s FROM %s ORDER BY %s DESC%s"
                    .formatted(list, rest, total, sql.window(0, 1)))
            .get(0);
    int largest =
        IntStream.range(0, open.size())
            .boxed()
            .max(Comparator.comparingLong(row::number))
            .orElseThrow();
    String which =
        IntStream.range(0, key.size())
            .mapToObj(i -> key.get(i).name() + " = " + row.text(open.size() + i))
            .collect(Collectors.joining(", "));
    throw exceeded(key.isEmpty() ? "A row" : "The row with " + which, widest, open.get(largest));
  }

  /** Measures rows as they arrive. */
  RowReader guard(RowReader rows) {
    RowNames names = new RowNames(table, columns);
    return new RowReader() {
      private long number;

      @Override
      public @Nullable Row next() {
        Row row = rows.next();
        number++;
        if (row != null && row.size() > limit.bytes()) {
          int largest =
              IntStream.range(0, columns.size())
                  .boxed()
                  .max(Comparator.comparingInt(row::length))
                  .orElseThrow();
          throw exceeded("The " + names.of(row, number), row.size(), columns.get(largest));
        }
        return row;
      }
    };
  }

  private ItemException exceeded(String row, long bytes, Column largest) {
    return new ItemException(
            "row-too-large",
            "%s of %s takes %s, most of it in the column %s, and maxRowBytes is %s. The table is paused. Raise maxRowBytes, keep the heap (-Xmx) above eight times that, and run again."
                .formatted(row, table.name(), new ByteSize(bytes), largest.name(), limit))
        .pausingGroup();
  }
}
