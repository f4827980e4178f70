package dev.drover.files.export;

import dev.drover.api.Document;
import dev.drover.api.Template;
import java.util.LinkedHashMap;
import java.util.Map;

/** A sink's {@code properties} option. */
final class Chosen {
  private Chosen() {}

  /** The values of the templates, or the document's own properties if there are none. */
  static Map<String, Object> properties(Map<String, Template> templates, Document document) {
    if (templates.isEmpty()) {
      return document.properties();
    }
    Map<String, Object> properties = new LinkedHashMap<>();
    templates.forEach(
        (name, template) -> properties.compute(name, (any, none) -> template.value(document)));
    return properties;
  }
}
