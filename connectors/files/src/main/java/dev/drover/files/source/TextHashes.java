package dev.drover.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Many texts, in eight bytes each. It tells how often it holds one. */
public final class TextHashes {
  private final long[] sorted;

  private TextHashes(long[] sorted) {
    this.sorted = sorted;
  }

  /** Of all that {@code texts} hands on. */
  public static TextHashes of(Consumer<Consumer<String>> texts) {
    Builder builder = new Builder();
    texts.accept(builder::add);
    return builder.build();
  }

  /** Collects the texts. */
  static final class Builder {
    private final LongStream.Builder hashes = LongStream.builder();

    void add(String text) {
      hashes.add(hash(text));
    }

    TextHashes build() {
      return new TextHashes(hashes.build().sorted().toArray());
    }
  }

  public boolean contains(String text) {
    return Arrays.binarySearch(sorted, hash(text)) >= 0;
  }

  int count(String text) {
    long hash = hash(text);
    int found = Arrays.binarySearch(sorted, hash);
    if (found < 0) {
      return 0;
    }
    int first = found;
    int last = found;
    while (first > 0 && sorted[first - 1] == hash) {
      first--;
    }
    while (last + 1 < sorted.length && sorted[last + 1] == hash) {
      last++;
    }
    return last - first + 1;
  }

  private static long hash(String text) {
    UUID hash = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
  }
}
