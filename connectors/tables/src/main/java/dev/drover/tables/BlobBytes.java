package dev.drover.tables;

import dev.drover.api.Bytes;
import dev.drover.api.Context;
import dev.drover.api.ItemException;
import dev.drover.api.VanishedException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** One row's BLOB, fetched in slices within one transaction, so that it may exceed the heap. */
final class BlobBytes implements Bytes, AutoCloseable {
  /** Some servers read the whole value for every slice, so slices are as large as can be. */
  private static final int SLICE = (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32);

  private final JdbcSession session;
  private final Column column;
  private final String rest;
  private final Context context;

  BlobBytes(
      JdbcSession session, Table table, Column key, String cursor, Column column, Context context) {
    this.session = session;
    this.column = column;
    this.context = context;
    Dialect sql = session.dialect();
    rest =
        "%s WHERE %s = %s"
            .formatted(table.from(), sql.quote(key.name()), sql.literal(cursor, key.type()));
  }

  @Override
  public InputStream open() {
    session.rollback();
    session.begin();
    session.dialect().beginReading(session, null);
    return new InputStream() {
      private byte[] slice = fetch(0);
      private long start;
      private int position;

      @Override
      public int read() {
        return isAtEnd() ? -1 : Byte.toUnsignedInt(slice[position++]);
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        if (length > 0 && isAtEnd()) {
          return -1;
        }
        int count = Math.min(length, slice.length - position);
        System.arraycopy(slice, position, into, offset, count);
        position += count;
        return count;
      }

      private boolean isAtEnd() {
        if (position == SLICE && sliceAt(start).isPresent()) {
          start += SLICE;
          slice = fetch(start);
          position = 0;
        }
        return position == slice.length;
      }
    };
  }

  /** Text is cut by characters, not bytes, so it comes whole. */
  private Optional<String> sliceAt(long position) {
    return column.kind() == Kind.BINARY
        ? session.dialect().slice(column, position + 1, SLICE)
        : Optional.empty();
  }

  private byte[] fetch(long position) {
    context.checkStop();
    Dialect sql = session.dialect();
    RowReader rows =
        sql.read(session, sliceAt(position).orElse(sql.selected(column)), rest, List.of(column));
    Row row = rows.next();
    if (row == null) {
      throw new VanishedException("The row was deleted before its content could be read.");
    }
    byte[] slice = row.isNull(0) ? new byte[0] : row.bytes(0);
    if (rows.next() != null) {
      session.discard();
      throw new ItemException(
          "repeated-key", "Several rows have this key. Choose a keyColumn that is unique.");
    }
    return slice;
  }

  @Override
  public void close() {
    session.rollback();
  }
}
