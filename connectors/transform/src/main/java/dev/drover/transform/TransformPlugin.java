package dev.drover.transform;

import dev.drover.api.Connector;
import dev.drover.api.Plugin;
import java.util.List;

/** The general transformers. */
public final class TransformPlugin implements Plugin {
  @Override
  public List<Class<? extends Connector>> connectors() {
    return List.of(
        SetProperties.class,
        RenameProperties.class,
        RemoveProperties.class,
        ConvertProperties.class,
        ValidateProperties.class,
        SetName.class,
        SetFolder.class,
        DetectMimeType.class,
        ExtractText.class,
        Deduplicate.class,
        Unzip.class);
  }
}
