package dev.drover.engine.map;

import dev.drover.api.ByteSize;
import dev.drover.api.Connection;
import dev.drover.api.FatalException;
import dev.drover.api.Option;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One component of an options record, as its {@link Option} declares it. */
record OptionSpec(String name, Type type, boolean nullable, Option declared) {

  static List<OptionSpec> of(Class<?> record) {
    return Arrays.stream(record.getRecordComponents()).map(OptionSpec::of).toList();
  }

  private static OptionSpec of(RecordComponent component) {
    Option declared = component.getAnnotation(Option.class);
    if (declared == null) {
      throw new FatalException(
          "%s.%s has no @Option. Tell the connector's author."
              .formatted(component.getDeclaringRecord().getName(), component.getName()));
    }
    boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return new OptionSpec(component.getName(), component.getGenericType(), nullable, declared);
  }

  static Class<?> raw(Type type) {
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  /** The type of a list's entries, or of a map's values. */
  static Type element(Type type) {
    Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
    return arguments[arguments.length - 1];
  }

  /** Whether a map writes the type as a nested object of options. */
  static boolean isOptions(Class<?> type) {
    return type.isRecord()
        && type != ByteSize.class
        && type != Step.class
        && !Connection.class.isAssignableFrom(type);
  }

  Optional<String> fallback() {
    return Optional.of(declared.fallback()).filter(text -> !text.equals(Option.NONE));
  }

  boolean isCollection() {
    return raw(type) == List.class || raw(type) == Map.class;
  }

  boolean required() {
    return !nullable && fallback().isEmpty() && (!isCollection() || declared.min() > 0);
  }
}
