package dev.drover.files.sink;

import dev.drover.api.Description;
import dev.drover.api.Option;
import dev.drover.api.Template;
import java.nio.file.Path;

@Description("Writes each document as a file. It alters only names that are unsafe or taken.")
final class FileSink extends TreeSink {
  record Options(
      @Option("The folder to write into. It is made if it is missing.") Path directory,
      @Option(value = "Each document's path within the folder.", fallback = "${folder}/${name}")
          Template path,
      @Option(
              value = "Whether a JSON file beside each document holds its properties.",
              fallback = "none")
          Layout.Sidecars sidecar) {}

  FileSink(Options options) {
    super(options.directory(), Layout.plain(options.path(), options.sidecar()));
  }
}
