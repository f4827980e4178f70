package dev.drover.engine.map;

import static java.util.Objects.requireNonNull;

import dev.drover.support.Regex;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The functions that expressions can call. It is public only because JEXL calls it. */
public final class Functions {
  Functions() {}

  public Object lower(Object text) {
    return each(text, it -> it.toLowerCase(Locale.ROOT));
  }

  public Object upper(Object text) {
    return each(text, it -> it.toUpperCase(Locale.ROOT));
  }

  public Object trim(Object text) {
    return each(text, String::strip);
  }

  /** At most so many characters from the start. */
  public Object left(Object text, int characters) {
    return each(
        text,
        it ->
            it.substring(
                0,
                it.offsetByCodePoints(0, Math.min(characters, it.codePointCount(0, it.length())))));
  }

  public Object pad(Object text, int width, String filler) {
    return each(text, it -> filler.repeat(Math.max(0, width - it.length())) + it);
  }

  public Object replace(Object text, String literal, String replacement) {
    return each(text, it -> it.replace(literal, replacement));
  }

  public Object replaceAll(Object text, String regex, String replacement) {
    Pattern pattern = Pattern.compile(regex);
    return each(text, it -> Regex.matcher(pattern, it).replaceAll(replacement));
  }

  /** Whether a list holds the value, or a text holds the text. */
  public boolean contains(Object whole, Object part) {
    return Expression.plain(whole) instanceof List<?> list
        ? list.stream().anyMatch(each -> text(each).equals(text(part)))
        : text(whole).contains(text(part));
  }

  public List<String> split(Object text, String separator) {
    return list(text).stream()
        .flatMap(it -> Stream.of(text(it).split(Pattern.quote(separator), -1)))
        .toList();
  }

  public String join(Object values, String separator) {
    return list(values).stream().map(Functions::text).collect(Collectors.joining(separator));
  }

  public @Nullable Object first(Object values) {
    return list(values).stream().findFirst().orElse(null);
  }

  public @Nullable Object last(Object values) {
    List<?> all = list(values);
    return all.isEmpty() ? null : all.get(all.size() - 1);
  }

  public List<?> distinct(Object values) {
    return list(values).stream().distinct().toList();
  }

  /** Numbers by their value, and anything else by its text, which suits ISO dates too. */
  public List<?> sort(Object values) {
    boolean numbers = list(values).stream().allMatch(Number.class::isInstance);
    return list(values).stream()
        .sorted(
            numbers
                ? Comparator.comparing(Functions::number)
                : Comparator.comparing(Functions::text))
        .toList();
  }

  /** The entries that hold a match of a regular expression. */
  public List<?> matching(Object values, String regex) {
    Pattern pattern = Pattern.compile(regex);
    return list(values).stream().filter(each -> Regex.matcher(pattern, text(each)).find()).toList();
  }

  public Object stripAccents(Object text) {
    return each(text, StringUtils::stripAccents);
  }

  public Object formatNumber(Object number, String pattern) {
    return formatNumber(number, pattern, "en");
  }

  public Object formatNumber(Object number, String pattern, String locale) {
    DecimalFormat format =
        new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.forLanguageTag(locale)));
    format.setRoundingMode(RoundingMode.HALF_UP);
    return each(number, it -> format.format(number(it)));
  }

  private static BigDecimal number(Object value) {
    String text = text(value).strip();
    if (!text.matches("[-+]?\\d{0,200}\\.?\\d{1,200}([eE][-+]?\\d{1,3})?")) {
      throw new BadValue(
          "\"%s\" is not a number. Convert it with ConvertProperties first.".formatted(text));
    }
    return new BigDecimal(text);
  }

  /** A file name without its extension. */
  public Object stem(Object name) {
    return each(name, it -> it.lastIndexOf('.') > 0 ? it.substring(0, it.lastIndexOf('.')) : it);
  }

  /** A file name's extension, without the dot. */
  public Object extension(Object name) {
    return each(name, it -> it.lastIndexOf('.') > 0 ? it.substring(it.lastIndexOf('.') + 1) : "");
  }

  /** An ISO date or time. */
  public Instant date(Object value) {
    return instant(value);
  }

  static Instant instant(Object value) {
    return value instanceof Instant instant
        ? instant
        : (Instant) Scalars.parse(Instant.class, text(value));
  }

  public Temporal addHours(Object date, long hours) {
    return (date instanceof LocalDate day ? day.atStartOfDay() : temporal(date))
        .plus(hours, ChronoUnit.HOURS);
  }

  public Temporal addDays(Object date, long days) {
    return temporal(date).plus(days, ChronoUnit.DAYS);
  }

  /** A day that the month lacks becomes its last. An instant is taken in UTC. */
  public Temporal addMonths(Object date, long months) {
    Temporal from = temporal(date);
    return from instanceof Instant instant
        ? instant.atOffset(ZoneOffset.UTC).plusMonths(months).toInstant()
        : from.plus(months, ChronoUnit.MONTHS);
  }

  public Temporal addYears(Object date, long years) {
    return addMonths(date, Math.multiplyExact(years, 12));
  }

  /** Whole days, and negative if the second comes first. */
  public long daysBetween(Object from, Object to) {
    return ChronoUnit.DAYS.between(date(from), date(to));
  }

  private Temporal temporal(Object date) {
    return date instanceof Temporal given ? given : date(date);
  }

  public Object formatDate(Object date, String pattern) {
    return formatDate(date, pattern, "UTC");
  }

  public Object formatDate(Object date, String pattern, String zone) {
    if (Expression.plain(date) instanceof List<?> dates) {
      return dates.stream().map(each -> formatDate(each, pattern, zone)).toList();
    }
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    // A calendar day, or a time with no zone, reads the same in every zone.
    if (date instanceof LocalDateTime time) {
      return format.format(time.atZone(ZoneId.of(zone)));
    }
    return date instanceof LocalDate day
        ? format.format(day.atStartOfDay(ZoneId.of(zone)))
        : format.format(date(date).atZone(ZoneId.of(zone)));
  }

  /** A text function's result, or for a list, the list of its results. */
  private static Object each(Object value, UnaryOperator<String> function) {
    return Expression.plain(value) instanceof List<?> list
        ? list.stream().map(it -> function.apply(text(it))).toList()
        : function.apply(text(value));
  }

  private static List<?> list(Object values) {
    return Expression.plain(values) instanceof List<?> list ? list : List.of(values);
  }

  private static String text(@Nullable Object value) {
    if (value == null) {
      throw new BadValue("A function was given null. Give a default with ??.");
    }
    return Expression.text(requireNonNull(Expression.plain(value)));
  }
}
