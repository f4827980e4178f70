package dev.drover.files.sink;

import dev.drover.api.Connector;
import dev.drover.api.Plugin;
import java.util.List;

/** The sink that writes plain files. */
public final class FileSinkPlugin implements Plugin {
  @Override
  public List<Class<? extends Connector>> connectors() {
    return List.of(FileSink.class);
  }
}
