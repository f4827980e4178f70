package dev.drover.files.export;

import dev.drover.api.Connector;
import dev.drover.api.Plugin;
import java.util.List;

/** The sinks that write for another tool. */
public final class ExportPlugin implements Plugin {
  @Override
  public List<Class<? extends Connector>> connectors() {
    return List.of(AlfrescoBulkSink.class, BagItSink.class, IndexSink.class);
  }
}
