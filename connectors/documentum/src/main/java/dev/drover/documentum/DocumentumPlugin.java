package dev.drover.documentum;

import dev.drover.api.Connector;
import dev.drover.api.Plugin;
import java.util.List;

/** The Documentum connectors. */
public final class DocumentumPlugin implements Plugin {
  @Override
  public List<Class<? extends Connector>> connectors() {
    return List.of(DctmConnectionProvider.class, DctmSource.class, DctmContentExtractor.class);
  }
}
