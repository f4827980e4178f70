package dev.drover.engine.map;

import dev.drover.support.Regex;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.jexl3.JexlArithmetic;
import org.apache.commons.jexl3.JexlOperator;

/** JEXL's operators, less the guesses that give a wrong value, and with bounded patterns. */
final class Arithmetic extends JexlArithmetic {
  /** An index gives its dates as text. */
  private static final Pattern DATE =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d\\S*)?");

  Arithmetic() {
    super(true);
  }

  @Override
  public Object add(Object left, Object right) {
    if (!(left instanceof String || right instanceof String)) {
      requireNoDate(left, right);
    }
    if (left instanceof String text && right instanceof Number && DATE.matcher(text).matches()) {
      throw dateSum();
    }
    if (Expression.plain(left) instanceof List || Expression.plain(right) instanceof List) {
      throw new BadValue(
          "A list cannot be added to. Use join(list, ', ') to make text of it, or first(list).");
    }
    return super.add(left, right);
  }

  @Override
  public Object subtract(Object left, Object right) {
    requireNoDate(left, right);
    return super.subtract(left, right);
  }

  @Override
  public Boolean contains(Object container, Object value) {
    if (value != null && (container instanceof CharSequence || container instanceof Pattern)) {
      Pattern pattern =
          container instanceof Pattern given ? given : Pattern.compile(container.toString());
      List<?> texts = Expression.plain(value) instanceof List<?> list ? list : List.of(value);
      return texts.stream()
          .anyMatch(text -> text != null && Regex.matcher(pattern, text.toString()).matches());
    }
    return super.contains(container, value);
  }

  @Override
  protected int compare(Object left, Object right, JexlOperator operator) {
    return areUnlikeDates(left, right)
        ? Functions.instant(left).compareTo(Functions.instant(right))
        : super.compare(left, right, operator);
  }

  @Override
  public boolean equals(Object left, Object right) {
    // A list that is written out is an array, which JEXL finds equal to nothing.
    if (Expression.plain(left) instanceof List<?> one
        && Expression.plain(right) instanceof List<?> other) {
      return one.size() == other.size()
          && IntStream.range(0, one.size()).allMatch(at -> equals(one.get(at), other.get(at)));
    }
    if (isListAndValue(left, right) || isListAndValue(right, left)) {
      // People compare with empty text to ask whether there is any value.
      if ("".equals(left) || "".equals(right)) {
        return List.of().equals(Expression.plain("".equals(left) ? right : left));
      }
      throw new BadValue(
          "A list never equals one value. Use contains(list, value), or compare join(list, '/') with it.");
    }
    return areUnlikeDates(left, right)
        ? Functions.instant(left).equals(Functions.instant(right))
        : super.equals(left, right);
  }

  private static boolean isListAndValue(Object list, Object value) {
    return Expression.plain(list) instanceof List && value != null;
  }

  /** Such as a day and a time, which JEXL would refuse to order and would never find equal. */
  private static boolean areUnlikeDates(Object left, Object right) {
    return left instanceof Temporal
        && right instanceof Temporal
        && !left.getClass().equals(right.getClass());
  }

  private static void requireNoDate(Object left, Object right) {
    if (left instanceof Temporal || right instanceof Temporal) {
      throw dateSum();
    }
  }

  private static BadValue dateSum() {
    return new BadValue(
        "A sum of a date and a bare number has no meaning. Use addDays(date, 10), or formatDate to make text of it.");
  }
}
