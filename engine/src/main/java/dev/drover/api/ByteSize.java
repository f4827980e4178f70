package dev.drover.api;

import java.util.List;
import java.util.Locale;

/** An amount of data. A map writes a number of bytes, or text such as {@code 64MB} (1024-based). */
public record ByteSize(long bytes) {
  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  @Override
  public String toString() {
    double amount = (double) bytes;
    int unit = 0;
    while (amount >= 1024 && unit < UNITS.size() - 1) {
      amount /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", amount, UNITS.get(unit));
  }
}
