package dev.drover.api;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A password, key or token. Once revealed, its text is masked in every log, error and record. */
public final class Secret {
  private static final String MASK = "***";

  /** Masking anything shorter would garble ordinary words, and give the secret away by it. */
  private static final int SHORTEST_MASKED = 4;

  /** Tokens are renewed for as long as a worker lives; the ones unused for longest are dropped. */
  private static final int MOST_REMEMBERED = 2000;

  private static final Set<String> revealed = new LinkedHashSet<>();

  private final Supplier<String> value;

  private Secret(Supplier<String> value) {
    this.value = value;
  }

  /** A secret that is at hand, such as a token that a server has just issued. */
  public static Secret of(String value) {
    remember(value);
    return new Secret(() -> value);
  }

  /** A secret that is looked up only if it is needed. */
  public static Secret lazy(Supplier<String> value) {
    return new Secret(value);
  }

  /** The text, for handing to a server and for nothing else. */
  public String reveal() {
    String text = value.get();
    remember(text);
    return text;
  }

  /** The text with every known secret masked. */
  public static synchronized String redact(String text) {
    List<String> found =
        revealed.stream()
            .filter(text::contains)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    String masked = text;
    for (String secret : found) {
      masked = masked.replace(secret, MASK);
    }
    return masked;
  }

  private static synchronized void remember(String text) {
    if (text.length() >= SHORTEST_MASKED) {
      revealed.remove(text);
      revealed.add(text);
      if (revealed.size() > MOST_REMEMBERED) {
        revealed.remove(revealed.iterator().next());
      }
    }
  }

  @Override
  public String toString() {
    return MASK;
  }
}
