package dev.drover.engine.map;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The functions that expressions can call. It is public only because JEXL calls it. */
public final class Functions {
  Functions() {}

  public String lower(Object text) {
    return text(text).toLowerCase(Locale.ROOT);
  }

  public String upper(Object text) {
    return text(text).toUpperCase(Locale.ROOT);
  }

  public String trim(Object text) {
    return text(text).strip();
  }

  /** At most so many characters from the start. */
  public String left(Object text, int characters) {
    String whole = text(text);
    int count = Math.min(characters, whole.codePointCount(0, whole.length()));
    return whole.substring(0, whole.offsetByCodePoints(0, count));
  }

  public String pad(Object text, int width, String filler) {
    return filler.repeat(Math.max(0, width - text(text).length())) + text(text);
  }

  public String replace(Object text, String literal, String replacement) {
    return text(text).replace(literal, replacement);
  }

  public String replaceAll(Object text, String regex, String replacement) {
    return text(text).replaceAll(regex, replacement);
  }

  /** Whether a list holds the value, or a text holds the text. */
  public boolean contains(Object whole, Object part) {
    return whole instanceof List<?> list
        ? list.stream().anyMatch(each -> text(each).equals(text(part)))
        : text(whole).contains(text(part));
  }

  public List<String> split(Object text, String separator) {
    return List.of(text(text).split(Pattern.quote(separator), -1));
  }

  public String join(Object values, String separator) {
    return list(values).stream().map(Functions::text).collect(Collectors.joining(separator));
  }

  public @Nullable Object first(Object values) {
    return list(values).stream().findFirst().orElse(null);
  }

  /** A file name without its extension. */
  public String stem(Object name) {
    int dot = text(name).lastIndexOf('.');
    return dot > 0 ? text(name).substring(0, dot) : text(name);
  }

  /** A file name's extension, without the dot. */
  public String extension(Object name) {
    int dot = text(name).lastIndexOf('.');
    return dot > 0 ? text(name).substring(dot + 1) : "";
  }

  /** An ISO date or time. */
  public Instant date(Object value) {
    return value instanceof Instant instant
        ? instant
        : (Instant) Scalars.parse(Instant.class, text(value));
  }

  public String formatDate(Object date, String pattern) {
    return formatDate(date, pattern, "UTC");
  }

  public String formatDate(Object date, String pattern, String zone) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    // A calendar day is the same day in every zone.
    return date instanceof LocalDate day
        ? format.format(day.atStartOfDay(ZoneId.of(zone)))
        : format.format(date(date).atZone(ZoneId.of(zone)));
  }

  private static List<?> list(Object values) {
    return Expression.plain(values) instanceof List<?> list ? list : List.of(values);
  }

  private static String text(@Nullable Object value) {
    if (value == null) {
      throw new BadValue("A function was given null. Give a default with ??.");
    }
    return Expression.text(value);
  }
}
