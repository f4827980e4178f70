package dev.drover.api;

import java.util.List;

/** A jar's connectors. Drover finds implementations with {@link java.util.ServiceLoader}. */
public interface Plugin {
  /** The connector classes. A map names each by its simple name. */
  List<Class<? extends Connector>> connectors();
}
