package dev.drover.files.source;

import static java.util.Objects.requireNonNull;

import dev.drover.api.ItemException;
import dev.drover.support.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of a {@link CsvSource}'s index mean under its options: their cells, their keys and
 * their files.
 */
final class IndexRows {
  private final CsvSource.Options options;

  /** The columns that no row may leave empty. */
  private final List<String> identifying;

  private @Nullable IndexPathResolver paths;

  IndexRows(CsvSource.Options options) {
    this.options = options;
    identifying =
        Stream.of(options.contentColumn(), options.keyColumn()).filter(Objects::nonNull).toList();
  }

  IndexFile index(@Nullable String sheet) {
    return new IndexFile(
        options.file(),
        options.encoding(),
        sheet,
        Stream.of(
                identifying.stream(),
                Stream.ofNullable(options.pageColumn()),
                options.columns().stream())
            .flatMap(names -> names)
            .toList());
  }

  Map<String, String> values(IndexFile.Row row) {
    Map<String, String> values = new LinkedHashMap<>(row.values());
    values.computeIfPresent(
        options.contentColumn(), (column, cell) -> IndexPathResolver.slashed(cell));
    return values;
  }

  /** Sorted, since moving a column changes nothing. */
  static String text(Map<String, String> values) {
    return Json.write(new TreeMap<>(values));
  }

  @Nullable String problem(IndexFile.Row row) {
    if (row.problem() != null) {
      return row.problem();
    }
    return identifying.stream()
        .filter(column -> !row.values().containsKey(column))
        .map(column -> "%s has nothing in the column %s.".formatted(row.place(), column))
        .findFirst()
        .orElse(null);
  }

  /**
   * Empty if the row's cells may have slipped, or its key is the path of a file that cannot be
   * found.
   */
  Optional<String> key(IndexFile.Row row) {
    if (problem(row) != null) {
      return Optional.empty();
    }
    if (options.keyColumn() != null) {
      return Optional.ofNullable(row.values().get(options.keyColumn()));
    }
    try {
      return Optional.of(
          paths()
              .find(requireNonNull(values(row).get(options.contentColumn())), row.place())
              .spelling());
    } catch (ItemException missing) {
      return Optional.empty();
    }
  }

  synchronized IndexPathResolver paths() {
    if (paths == null) {
      paths =
          new IndexPathResolver(
              requireNonNull(options.file().normalize().getParent()), options.pathPrefixes());
    }
    return paths;
  }

  static ItemException badRow(String problem) {
    return new ItemException("bad-row", problem + " Correct the index, then run the map again.");
  }
}
