package dev.drover.files.export.alfresco;

import dev.drover.api.Digest;
import dev.drover.files.LocalSinkContract;
import dev.drover.files.export.Trees;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;

class AlfrescoBulkContractTest extends LocalSinkContract {
  @Override
  protected Map<String, Object> sink() {
    return TestMap.type("AlfrescoBulkSink", "directory", payload());
  }

  @Override
  protected List<Digest> stored() throws IOException {
    return Trees.digests(payload(), NodeLayout.METADATA);
  }
}
