package dev.drover.engine.map;

import dev.drover.api.ByteSize;
import dev.drover.api.FatalException;
import dev.drover.support.Json;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the option types that a map writes as one string, number or boolean. */
public final class Scalars {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) *([kmgt]?)(?:i?b)?");
  private static final Pattern SPAN =
      Pattern.compile(
          "(?i) *(\\d+(?:\\.\\d+)?) *(ms|s|m|h|d)"
              + "(?:ec(?:ond)?s?|in(?:ute)?s?|(?:ou)?rs?|ays?)?(?![a-z])");

  /** What each type is called, and how its text is read. */
  private record Reading(String expected, Function<String, Object> parse) {}

  private Scalars() {}

  /** What a value of the type looks like, in a few words. */
  static String expected(Class<?> type) {
    return reading(type).expected();
  }

  static boolean reads(Class<?> type) {
    try {
      return reading(type) != null;
    } catch (FatalException unknown) {
      return false;
    }
  }

  static Object parse(Class<?> type, String text) {
    return parse(type, text, Path.of(""));
  }

  /** A relative path starts at the directory. */
  static Object parse(Class<?> type, String text, Path directory) {
    Reading reading = reading(type);
    try {
      Object value =
          reading
              .parse()
              .apply(type == String.class || type == Pattern.class ? text : text.strip());
      return value instanceof Path path
          ? directory.resolve(path).toAbsolutePath().normalize()
          : value;
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      // A URL can hold a password.
      String shown = type == URI.class ? "This" : "\"" + text + "\"";
      throw new BadValue(shown + " is not " + reading.expected() + ".");
    }
  }

  static List<String> constants(Class<?> type) {
    return Arrays.stream(type.getEnumConstants()).map(each -> Json.name((Enum<?>) each)).toList();
  }

  /** Reads {@code 90s}, {@code 2h30m} or {@code PT2H}. */
  public static Duration duration(String text) {
    if (text.regionMatches(true, 0, "P", 0, 1)) {
      return Duration.parse(text);
    }
    Matcher span = SPAN.matcher(text);
    Duration total = Duration.ZERO;
    int end = 0;
    do {
      if (!span.region(end, text.length()).lookingAt()) {
        throw new IllegalArgumentException("write a duration such as 90s, 45m or 2h30m");
      }
      long millis =
          switch (span.group(2).toLowerCase(Locale.ROOT)) {
            case "d" -> 86_400_000;
            case "h" -> 3_600_000;
            case "m" -> 60_000;
            case "s" -> 1000;
            default -> 1;
          };
      total = total.plusMillis(times(span.group(1), millis));
      end = span.end();
    } while (end < text.length());
    return total;
  }

  /** Reads an ISO 8601 date or time, in UTC unless it gives an offset. */
  static Instant instant(String text) {
    String iso = text.replace(' ', 'T');
    if (!iso.contains("T")) {
      return LocalDate.parse(iso).atStartOfDay(ZoneOffset.UTC).toInstant();
    }
    return DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC).parse(iso, Instant::from);
  }

  private static Reading reading(Class<?> type) {
    if (type.isEnum()) {
      return new Reading(
          "one of " + String.join(", ", constants(type)), text -> constant(type, text));
    }
    return switch (type.getSimpleName()) {
      case "String" -> new Reading("text", text -> text);
      case "int", "Integer" ->
          new Reading("a whole number", text -> new BigDecimal(text).intValueExact());
      case "long", "Long" ->
          new Reading("a whole number", text -> new BigDecimal(text).longValueExact());
      case "double", "Double" ->
          new Reading("a number", text -> new BigDecimal(text).doubleValue());
      case "boolean", "Boolean" -> new Reading("true or false", Scalars::truth);
      case "Duration" -> new Reading("a duration such as 90s or 2h30m", Scalars::duration);
      case "ByteSize" -> new Reading("a size such as 64MB", Scalars::size);
      case "Instant" -> new Reading("an ISO date or time such as 2024-03-31", Scalars::instant);
      case "Path" -> new Reading("a path", Scalars::path);
      case "URI" -> new Reading("an http or https URL with no password in it", Scalars::url);
      case "Charset" -> new Reading("an encoding such as UTF-8 or windows-1252", Charset::forName);
      case "ZoneId" -> new Reading("a time zone such as Europe/Paris", ZoneId::of);
      case "Schedule" -> new Reading("a cron expression", Schedule::parse);
      case "ByteRate" ->
          new Reading(
              "a size such as 10MB, or a timetable such as 08:00,512KB 19:00,off", ByteRate::parse);
      case "Window" ->
          new Reading("days and hours such as MON-FRI 19:00-07:00 Europe/Paris", Window::parse);
      case "Pattern" -> new Reading("a regular expression", Pattern::compile);
      default -> throw new FatalException("An option cannot be a " + type.getName() + ".");
    };
  }

  private static Object constant(Class<?> type, String text) {
    String letters = text.replaceAll("[-_ ]", "");
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().replace("_", "").equalsIgnoreCase(letters)) {
        return constant;
      }
    }
    throw new BadValue(
        "\"" + text + "\" is not a choice. " + Suggestions.hint(text, constants(type)));
  }

  private static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes" -> true;
      case "false", "no" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  static ByteSize size(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new IllegalArgumentException();
    }
    String unit = size.group(2).toLowerCase(Locale.ROOT);
    int power = unit.isEmpty() ? 0 : "kmgt".indexOf(unit) + 1;
    return new ByteSize(times(size.group(1), 1L << (10 * power)));
  }

  private static long times(String amount, long unit) {
    return new BigDecimal(amount)
        .multiply(BigDecimal.valueOf(unit))
        .toBigInteger()
        .longValueExact();
  }

  private static Path path(String text) {
    // No shell stands between a map and Drover, and a folder really called ~ is never meant.
    boolean home = text.equals("~") || text.startsWith("~/");
    String path = home ? System.getProperty("user.home") + text.substring(1) : text;
    return Path.of(path);
  }

  private static URI url(String text) {
    URI url = URI.create(text);
    if (!String.valueOf(url.getScheme()).matches("(?i)https?")
        || url.getHost() == null
        || url.getUserInfo() != null) {
      throw new IllegalArgumentException();
    }
    return url;
  }
}
