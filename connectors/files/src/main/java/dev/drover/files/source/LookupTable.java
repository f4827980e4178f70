package dev.drover.files.source;

import dev.drover.api.Claims;
import dev.drover.api.ItemException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A table's rows by key. It is read when it is first asked, and then held in memory. */
final class LookupTable {

  private final IndexFile file;
  private final List<String> keyColumns;
  private final List<String> valueColumns;
  private final boolean ignoreCase;
  private @Nullable Map<List<String>, IndexFile.Row> rows;

  LookupTable(
      IndexFile file, List<String> keyColumns, List<String> valueColumns, boolean ignoreCase) {
    this.file = file;
    this.keyColumns = keyColumns;
    this.valueColumns = valueColumns;
    this.ignoreCase = ignoreCase;
  }

  /** Fails the item if the key's row cannot be trusted. */
  Optional<IndexFile.Row> row(List<String> key) {
    IndexFile.Row row = rows().get(normal(key));
    if (row != null && row.problem() != null) {
      throw new ItemException("bad-lookup-row", row.problem() + " Correct it, then retry.");
    }
    return Optional.ofNullable(row);
  }

  private List<String> normal(List<String> key) {
    return key.stream()
        .map(String::strip)
        .map(
            text ->
                ignoreCase ? Claims.fold(text) : Normalizer.normalize(text, Normalizer.Form.NFC))
        .toList();
  }

  private synchronized Map<List<String>, IndexFile.Row> rows() {
    if (rows == null) {
      rows = load();
    }
    return rows;
  }

  private Map<List<String>, IndexFile.Row> load() {
    Map<List<String>, IndexFile.Row> loaded = new HashMap<>();
    AtomicLong room = new AtomicLong(Runtime.getRuntime().maxMemory() / 3);
    file.read(
        row -> {
          Map<String, String> values = new HashMap<>(row.values());
          values.keySet().retainAll(file.columns());

          if (room.addAndGet(-IndexFile.heapBytes(values)) < 0) {
            throw file.refusal(
                "a lookup table may take a third of the heap, and %s is past that limit. Raise -Xmx in JAVA_OPTS."
                    .formatted(row.place()));
          }
          List<String> key =
              keyColumns.stream().map(column -> values.getOrDefault(column, "")).toList();
          if (!key.stream().allMatch(String::isEmpty)) {
            values.keySet().retainAll(valueColumns);
            IndexFile.Row kept = new IndexFile.Row(row.place(), Map.copyOf(values), row.problem());
            loaded.merge(normal(key), kept, LookupTable::repeated);
          }
        });
    return loaded;
  }

  /** Rows that disagree fail only the documents that ask for them. */
  private static IndexFile.Row repeated(IndexFile.Row first, IndexFile.Row second) {
    if (first.problem() != null
        || (second.problem() == null && first.values().equals(second.values()))) {
      return first;
    }
    String problem =
        "%s and %s give one key different values.".formatted(first.place(), second.place());
    return new IndexFile.Row(first.place(), Map.of(), problem);
  }
}
