package dev.drover.files.source;

import dev.drover.api.DroverException;
import dev.drover.api.FatalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file or Excel workbook as people save one, read row by row.
 *
 * @param sheet null for every sheet that has the columns
 * @param columns those that it must have. The first row that names them all is the header
 * @param anyColumn whether one of them is enough
 */
record IndexFile(
    Path file, Charset encoding, @Nullable String sheet, List<String> columns, boolean anyColumn) {
  static final int LONGEST_FIELD = 250_000;
  static final int LONGEST_ROW = 1_000_000;
  static final int MOST_COLUMNS = 16_384;

  static final String ENCODING =
      "The CSV file's encoding, unless it starts with a byte order mark.";
  static final String SHEET =
      "In a workbook, the sheet to read. By default, all that have the columns.";

  /** Roughly what the objects that hold one cell take, besides its text. */
  private static final int CELL_OVERHEAD = 120;

  IndexFile(Path file, Charset encoding, @Nullable String sheet, List<String> columns) {
    this(file, encoding, sheet, columns, false);
  }

  /**
   * A row that is not empty.
   *
   * @param place such as {@code index.csv line 17}
   * @param values by column name; an empty cell has none
   * @param problem why the values cannot be trusted, if they cannot
   */
  record Row(String place, Map<String, String> values, @Nullable String problem) {}

  /**
   * Gives the names of the sheets that it passed over, though they hold something.
   *
   * @throws FatalException if the file cannot be read to its end
   */
  List<String> read(Consumer<Row> rows) {
    String name = name().toLowerCase(Locale.ROOT);
    if (name.matches(".*\\.(xls|xlsb|ods|numbers)")) {
      throw refusal("it is neither CSV nor .xlsx. Save it as one of those.");
    }
    try {
      String before = version();
      List<String> passedOver = List.of();
      if (name.matches(".*\\.xls[xm]")) {
        passedOver = new WorkbookReader(this).read(rows);
      } else {
        new CsvFileReader(this).read(rows);
      }
      // One that is cut at a row's end reads like a shorter one.
      if (!version().equals(before)) {
        throw refusal("it changed while it was being read. Run again when it is complete.");
      }
      return passedOver;
    } catch (IOException | UncheckedIOException e) {
      throw refusal(DroverException.reason(e) + ".");
    }
  }

  /** Roughly what it takes to hold some cells in memory. */
  static long heapBytes(Map<String, String> cells) {
    return cells.values().stream().mapToLong(cell -> CELL_OVERHEAD + 2L * cell.length()).sum();
  }

  private String version() throws IOException {
    return LocalFile.at(file).version();
  }

  String name() {
    return String.valueOf(file.getFileName());
  }

  FatalException refusal(String why) {
    return new FatalException("Cannot read " + file + ": " + why);
  }

  FatalException tooLong(String place) {
    return refusal(
        String.format(
            Locale.ROOT,
            "%s is past the limit of %,d characters a field, %,d a row or %,d columns."
                + " In CSV, a quote that is never closed has that effect.",
            place,
            LONGEST_FIELD,
            LONGEST_ROW,
            MOST_COLUMNS));
  }

  FatalException noHeader(List<String> widestRow, String advice) {
    if (anyColumn) {
      // A row of parameters may hold a password, so none is shown.
      return refusal("no row names any of " + columns + ". Put a header above the rows.");
    }
    String found = String.join(" | ", widestRow).replaceAll("\\p{Cntrl}", "?");
    return refusal(
        "no row has the column names %s. %s %s"
            .formatted(
                columns.stream().distinct().toList(),
                found.isEmpty()
                    ? "It is empty."
                    : "The likeliest header is: "
                        + found.substring(0, Math.min(300, found.length()))
                        + ".",
                advice));
  }
}
