package dev.drover.files;

import dev.drover.testkit.SinkContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The contract for a sink whose targets are files in a local folder. */
public abstract class LocalSinkContract extends SinkContract {
  /** Where the documents' folders begin. */
  protected Path payload() {
    return folder().resolve("out");
  }

  @Override
  protected void lose(String target) throws IOException {
    Files.delete(Path.of(target));
  }

  @Override
  protected void alter(String target) throws IOException {
    Files.writeString(Path.of(target), "An edit of " + target);
  }

  @Override
  protected Map<String, Object> movedSink() throws Exception {
    Map<String, Object> moved = new HashMap<>(sink());
    moved.put("path", "moved/${name}");
    return moved;
  }

  @Override
  protected void addStray() throws IOException {
    Files.writeString(payload().resolve("inbox/stray"), "theirs");
  }

  @Override
  protected boolean targetsArePaths() {
    return true;
  }
}
