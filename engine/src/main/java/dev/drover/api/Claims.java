package dev.drover.api;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;

/**
 * Reserves names in a target for one document, across threads, runs, jobs and workers that share
 * the ledger. Names are compared exactly: include the target's location, and {@link #fold} them if
 * the target may confuse similar ones.
 */
public interface Claims {
  /** Takes all the names or none. True also if this document already holds them. */
  boolean claim(List<String> names);

  /** Gives up names that this document holds. */
  void release(List<String> names);

  /** Takes a name that any number of documents may share, and none may own, such as a folder's. */
  boolean share(String name);

  /** The one spelling of all names that differ only in letter case or Unicode normal form. */
  static String fold(String name) {
    // Nearly every name is ASCII, and each is folded several times.
    if (name.getBytes(StandardCharsets.UTF_8).length == name.length()) {
      return name.toLowerCase(Locale.ROOT);
    }
    String decomposed = Normalizer.normalize(name, Normalizer.Form.NFD);
    String caseless =
        decomposed.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    return Normalizer.normalize(caseless, Normalizer.Form.NFC);
  }
}
