package dev.drover.engine.map;

import static java.util.Objects.requireNonNull;

import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What stands inside {@code ${…}}, or in a {@code when}. */
interface Expression {
  Pattern PLAIN =
      Pattern.compile("(key|name|folder|mimeType|size)|(param|env|prop)\\.([A-Za-z_]\\w*)");

  /** The names it uses, each with the constant keys that follow it: {@code [param, user]}. */
  Set<List<String>> references();

  /** Whether it may cope with a missing value. */
  boolean hasDefault();

  /** Whether it reads the environment or a file. */
  default boolean looksOutside() {
    return references().stream().anyMatch(path -> path.get(0).equals("env"));
  }

  /** The value, or a {@link BadValue} or {@link ItemException} that says why there is none. */
  @Nullable Object evaluate(Variables variables, @Nullable Document document);

  static Expression parse(String source) {
    Matcher plain = PLAIN.matcher(source.strip());
    if (source.isBlank()) {
      throw new BadValue("The expression is empty.");
    }
    if (!plain.matches()) {
      return new Jexl(source.strip());
    }
    return new Plain(
        plain.group(1) != null ? List.of(plain.group(1)) : List.of(plain.group(2), plain.group(3)));
  }

  /** A bare name such as {@code param.user}. Most maps have no other kind. */
  record Plain(List<String> path) implements Expression {
    @Override
    public Set<List<String>> references() {
      return Set.of(path);
    }

    @Override
    public boolean hasDefault() {
      return false;
    }

    @Override
    public @Nullable Object evaluate(Variables variables, @Nullable Document document) {
      if (path.size() == 1) {
        return field(requireNonNull(document), path.get(0));
      }
      Map<String, ?> entries =
          switch (path.get(0)) {
            case "param" -> variables.parameters();
            case "env" -> variables.environment();
            default -> requireNonNull(document).properties();
          };
      String name = path.get(1);
      Object value =
          entries.get(path.get(0).equals("prop") ? requireNonNull(document).spelling(name) : name);
      if (value == null) {
        throw missing(path.get(0), path.get(1));
      }
      return value;
    }
  }

  static @Nullable Object field(Document document, String name) {
    return switch (name) {
      case "key" -> document.key();
      case "parent" -> document.parent();
      case "name" -> document.name();
      case "folder" -> document.folder();
      case "modified" -> document.modified();
      case "mimeType" -> document.primary().map(Content::mimeType).orElse("");
      case "size" -> document.primary().map(Content::size).orElse(0L);
      default -> null;
    };
  }

  static RuntimeException missing(String root, String name) {
    return switch (root) {
      case "env" -> new BadValue("The environment variable " + name + " is not set. Set it.");
      case "param" -> new BadValue("There is no parameter " + name + ".");
      default ->
          new ItemException(
              "missing-property",
              "It has no property \"%s\". Give a default, as in prop['%s'] ?? 'none', or ask exists()."
                  .formatted(name, name));
    };
  }

  /** JEXL's list literals are arrays; everything else here takes lists. */
  static @Nullable Object plain(@Nullable Object value) {
    if (value == null || !value.getClass().isArray()) {
      return value;
    }
    return IntStream.range(0, java.lang.reflect.Array.getLength(value))
        .mapToObj(index -> plain(java.lang.reflect.Array.get(value, index)))
        .toList();
  }

  static String text(Object value) {
    if (value instanceof Collection<?> values) {
      return values.stream()
          .filter(Objects::nonNull)
          .map(Expression::text)
          .collect(Collectors.joining(", "));
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
