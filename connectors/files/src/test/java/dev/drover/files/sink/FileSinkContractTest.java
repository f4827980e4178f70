package dev.drover.files.sink;

import dev.drover.api.Digest;
import dev.drover.files.LocalSinkContract;
import dev.drover.files.export.Trees;
import dev.drover.store.Sidecar;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

class FileSinkContractTest extends LocalSinkContract {
  @Override
  protected Map<String, Object> sink() {
    return TestMap.type("FileSink", "directory", payload(), "sidecar", "json");
  }

  @Override
  protected List<Digest> stored() throws IOException {
    List<Digest> digests = new ArrayList<>();
    for (Path file : Trees.files(payload())) {
      if (!file.toString().endsWith(Sidecar.SUFFIX)
          && !file.toString().contains(TargetTree.STAGING)) {
        digests.add(Digest.of(file));
      }
    }
    return digests;
  }
}
