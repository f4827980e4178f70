package dev.drover.tables;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** What a database says about itself. */
interface Catalog {
  /** The schema that a name without one is looked up in; empty if there is none. */
  String defaultSchema();

  List<String> schemas();

  /** The schema's tables, without views and partitions. */
  List<String> tables(String schema);

  /** A table or view of exactly this name. */
  Optional<Table> table(String schema, String name);

  /** The foreign keys of the schema's tables, and those that refer to them. */
  List<ForeignKey> foreignKeys(String schema);

  /** What else the schema holds, such as {@code view totals}. */
  List<String> otherObjects(String schema);

  /** The number that a counting column would give its next row. */
  BigInteger nextNumber(Table table, Column column);

  /** The sequences that belong to no column. */
  default List<Sequence> sequences(String schema) {
    return List.of();
  }

  /** The labels that an enumeration's rows really use, if they can be more than it declares. */
  default List<String> labelsInUse(Table table, Column column) {
    return column.type().labels();
  }

  /**
   * Cuts a table by where its rows are stored.
   *
   * @param pinned whether to hide later changes, where that is done chunk by chunk
   * @return nothing if the engine or the account's rights do not allow it
   */
  default List<Chunk> physicalChunks(Table table, int count, boolean pinned) {
    return List.of();
  }

  /** Fails if a row has no parent, on an engine that adds foreign keys without looking. */
  default void requireParents(Table table) {}

  /** How the server is doing, where that bears on reading from it. */
  default List<String> advice() {
    return List.of();
  }

  /** A sequence, and the number that it would give next. */
  record Sequence(String name, BigInteger next, long increment) {
    static Sequence of(Fields row) {
      return new Sequence(row.text(0), new BigInteger(row.text(1)), row.number(2));
    }
  }
}
