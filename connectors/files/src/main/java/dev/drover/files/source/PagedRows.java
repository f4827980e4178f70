package dev.drover.files.source;

import dev.drover.api.Context;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Gathers the rows of an index that share a key, wherever they stand, as the pages of one document.
 */
final class PagedRows {

  private PagedRows() {}

  /**
   * Reads the index twice, so that only documents whose last row is still to come are held. Gives
   * what {@link IndexFile#read} does.
   */
  static List<String> read(
      IndexFile index, String keyColumn, Context context, Consumer<List<IndexFile.Row>> documents) {
    TextHashes.Builder keys = new TextHashes.Builder();
    index.read(
        row -> {
          context.checkStop();
          keys.add(row.values().getOrDefault(keyColumn, ""));
        });
    TextHashes counts = keys.build();
    record Open(int pages, List<IndexFile.Row> rows) {}
    Map<String, Open> open = new HashMap<>();
    AtomicLong room = new AtomicLong(Runtime.getRuntime().maxMemory() / 4);
    List<String> passedOver =
        index.read(
            row -> {
              context.checkStop();
              String key = row.values().get(keyColumn);
              if (key == null) {
                documents.accept(List.of(row));
                return;
              }
              if (room.addAndGet(-IndexFile.heapBytes(row.values())) < 0) {
                throw index.refusal(
                    "at %s, the rows of unfinished documents are past the limit of a quarter of the heap. Sort it by %s."
                        .formatted(row.place(), keyColumn));
              }
              Open document =
                  open.computeIfAbsent(key, any -> new Open(counts.count(key), new ArrayList<>()));
              document.rows().add(row);
              if (document.rows().size() == document.pages()) {
                open.remove(key);
                room.addAndGet(
                    document.rows().stream()
                        .mapToLong(page -> IndexFile.heapBytes(page.values()))
                        .sum());
                documents.accept(document.rows());
              }
            });
    if (!open.isEmpty()) {
      throw index.refusal("it changed while it was being read. Run again when it is complete.");
    }
    return passedOver;
  }

  /** Why the rows cannot be put in order, if they cannot. */
  static Optional<String> problem(List<IndexFile.Row> rows, String pageColumn) {
    Map<Integer, String> places = new HashMap<>();
    for (IndexFile.Row row : rows) {
      if (!plain(row.values().getOrDefault(pageColumn, rows.size() == 1 ? "1" : ""))
          .matches("\\d{1,9}")) {
        return Optional.of(
            "%s has no page number in the column %s.".formatted(row.place(), pageColumn));
      }
      int page = number(row.values(), pageColumn);
      String earlier = places.put(page, row.place());
      if (earlier != null) {
        return Optional.of(
            "%s and %s are both page %d of one document.".formatted(earlier, row.place(), page));
      }
    }
    return Optional.empty();
  }

  static int number(Map<String, String> row, String pageColumn) {
    return Integer.parseInt(plain(row.getOrDefault(pageColumn, "1")));
  }

  /** Exports write 2 as 2.0, and some keyboards give wide digits. */
  private static String plain(String number) {
    return Normalizer.normalize(number, Normalizer.Form.NFKC).replaceFirst("[.,]0{1,2}$", "");
  }

  /** Whether the numbers of pages that are in order skip any, counting from 0 or 1. */
  static boolean hasGap(List<Map<String, String>> pages, String pageColumn) {
    int first = number(pages.get(0), pageColumn);
    return first > 1 || number(pages.get(pages.size() - 1), pageColumn) - first >= pages.size();
  }

  /** A column in which the rows disagree becomes a list, with an entry for each page. */
  static Map<String, Object> properties(List<Map<String, String>> pages) {
    Map<String, Object> properties = new LinkedHashMap<>();
    pages.stream()
        .flatMap(page -> page.keySet().stream())
        .distinct()
        .forEach(
            column -> {
              List<String> cells =
                  pages.stream().map(page -> page.getOrDefault(column, "")).toList();
              List<String> given =
                  cells.stream().filter(cell -> !cell.isEmpty()).distinct().toList();
              properties.put(column, given.size() == 1 ? given.get(0) : cells);
            });
    return properties;
  }
}
