package dev.drover.files.source;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An item's data, as the ledger stores it: a row's cells, or else what is wrong with it.
 *
 * @param further the rows of the pages after the first
 * @param unlisted true for a file that has no row
 */
record ListedRow(
    @Nullable Map<String, String> values,
    @Nullable String problem,
    @Nullable List<Map<String, String>> further,
    @Nullable Boolean unlisted) {
  List<Map<String, String>> pages() {
    return Stream.concat(
            Stream.ofNullable(values), further == null ? Stream.empty() : further.stream())
        .toList();
  }

  boolean hasNoRow() {
    return Boolean.TRUE.equals(unlisted);
  }
}
