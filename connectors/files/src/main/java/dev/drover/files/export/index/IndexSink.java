package dev.drover.files.export.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Claims;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Digest;
import dev.drover.api.Finding;
import dev.drover.api.ItemException;
import dev.drover.api.Option;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.Template;
import dev.drover.api.Validation;
import dev.drover.api.Verdict;
import dev.drover.api.Write;
import dev.drover.builtin.BatchWrite;
import dev.drover.builtin.RunContext;
import dev.drover.builtin.SinkHooks;
import dev.drover.files.export.common.GeneratedContent;
import dev.drover.files.export.common.GeneratedFile;
import dev.drover.files.export.common.SharedFileCheck;
import dev.drover.files.sink.DurableWrites;
import dev.drover.files.sink.ModeOption;
import dev.drover.files.source.TextHashes;
import dev.drover.support.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Keeps each row in its receipt, and makes the file from those when a run ends. */
@Description("Writes one CSV or JSON Lines file with a row for each document that was delivered.")
public final class IndexSink implements Sink, SinkHooks {
  record Options(
      @Option("The index file. It is rebuilt whenever a run ends.") Path file,
      @Option("Default: jsonl if the file's name ends in .jsonl or .ndjson, or else csv.")
          @Nullable Format format,
      @Option(
              value = "What each row starts with. sha256 and target are the previous sink's.",
              fallback = "key,parent,name,folder,version,mimeType,size,sha256,target")
          List<Field> fields,
      @Option("The properties to write, by heading. Default: all of the document's own.")
          Map<String, Template> properties,
      @Option(
              value = "Read each content for its sha256 and size, where no earlier sink has.",
              fallback = "false")
          boolean hashContent,
      @Option(value = "What separates a CSV file's cells.", fallback = ",") String delimiter,
      @Option(value = "What separates the values of a list in a CSV cell.", fallback = "|")
          String listSeparator,
      @Option(
              value = "Start a CSV file with a byte order mark, which Excel needs to read UTF-8.",
              fallback = "true")
          boolean byteOrderMark,
      @Option(
              value =
                  "Replace the file even if Drover did not write it, or it has been edited. It is set aside first.",
              fallback = "false",
              role = Option.Role.TUNING)
          boolean overwrite,
      @Option("The file's mode, such as \"644\". By default it is its owner's alone.")
          @Nullable String mode) {}

  enum Format {
    CSV,
    JSONL
  }

  enum Field {
    KEY,
    PARENT,
    NAME,
    FOLDER,
    VERSION,
    MIME_TYPE,
    SIZE,
    SHA256,
    TARGET
  }

  /** The hashes that the file may have if no one else has touched it. */
  private static final String OURS = "written";

  private final Options options;
  private final Path file;
  private final SharedFileCheck inspection = new SharedFileCheck(this::inspect);

  IndexSink(Options options) {
    this.options = options;
    this.file = options.file();
  }

  @Override
  public String location() {
    return file.toString();
  }

  @Override
  public void validate(Validation validation) {
    ModeOption.validate(options.mode(), validation);
    if (!options.delimiter().matches("[,;|\\t]")) {
      validation.error(
          "delimiter", "The delimiter is a comma, a semicolon, a bar or a tab (\"\\t\").");
    }
    if (options.listSeparator().isEmpty()) {
      validation.error("listSeparator", "listSeparator cannot be empty.");
    }
    if (options.format() == null && location().matches("(?i).*\\.(xlsx?|ods|json)")) {
      validation.error(
          "file", "An index is CSV or JSON Lines. End its name in .csv or .jsonl, or set format.");
    }
  }

  @Override
  public void prepare(Context context) throws IOException {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      if (Files.isDirectory(file)) {
        throw new FileAlreadyExistsException(file.toString());
      }
    } catch (IOException e) {
      throw DurableWrites.failure(file, e);
    }
  }

  @Override
  public Batch open(Context context) {
    Map<Write, IndexRow> staged = new LinkedHashMap<>();
    return new Batch() {
      @Override
      public Receipt stage(Write write) throws IOException {
        IndexRow row = row(write);
        if (write.previous().isPresent()) {
          Receipt earlier = write.previous().get();
          write.displace(
              earlier.target() + ".json",
              Write.Found.OWN,
              out -> out.write(earlier.detail().getBytes(UTF_8)));
        }
        staged.put(write, row);
        return receipt(write, row);
      }

      @Override
      public void publish() {
        staged.forEach(
            (write, row) -> {
              try {
                write.delivered(
                    receipt(
                        write, BatchWrite.of(write).upstream().map(row::deliveredAs).orElse(row)));
              } catch (ItemException e) {
                write.failed(e);
              }
            });
        staged.clear();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Receipt rehearse(Write write, Context context) throws IOException {
    if (write.previous().isEmpty()) {
      return receipt(write, IndexRow.of(write.document(), options));
    }
    IndexRow row = row(write);
    return receipt(write, BatchWrite.of(write).upstream().map(row::deliveredAs).orElse(row));
  }

  @Override
  public Finding find(Receipt intent, Claims claims, Context context) {
    return new Finding.Absent();
  }

  @Override
  public Verdict verify(Receipt receipt, Context context) {
    return inspection.check(context).of(receipt);
  }

  /** The ledger holds the row, whether or not a run has lived to write the file. */
  @Override
  public boolean exists(Receipt receipt, Context context) {
    return true;
  }

  @Override
  public void remove(Receipt receipt, Context context) {
    // The row goes with its receipt.
  }

  @Override
  public void finish(boolean complete, Context context) throws IOException {
    prepare(context);
    GeneratedFile.IfForeign ifForeign =
        options.overwrite() || RunContext.of(context).replacesEdits()
            ? GeneratedFile.IfForeign.SET_ASIDE
            : GeneratedFile.IfForeign.REFUSE;
    if (!new GeneratedFile(file, OURS, ModeOption.parse(options.mode()), context)
        .save(text(lines(context), context), ifForeign, any -> false)) {
      RunContext.of(context)
          .discrepancy(
              file
                  + " is not as Drover left it, so the index was not written. Move it away, or set overwrite, and run again.");
    }
  }

  @Override
  public boolean exclusive() {
    return true;
  }

  @Override
  public boolean guardsReplacements() {
    return true;
  }

  /** It has no place for permissions, and the documents that have those get sidecars anyway. */
  @Override
  public boolean keepsMetadata() {
    return options.properties().isEmpty();
  }

  @Override
  public boolean readsContent() {
    return options.hashContent();
  }

  @Override
  public boolean repeatable() {
    return true;
  }

  @Override
  public String proof() {
    return "the index read back and compared with the ledger, row by row";
  }

  private IndexRow row(Write write) throws IOException {
    IndexRow row = IndexRow.of(write.document(), options);
    Optional<Content> content = write.document().primary();
    if (!options.hashContent() || content.isEmpty()) {
      return row;
    }
    Optional<Digest> known =
        write
            .previous()
            .filter(any -> !write.contentChanged())
            .flatMap(before -> IndexRow.of(before).digest());
    return row.with(
        known.isPresent()
            ? known.get()
            : content.get().bytes().copyTo(OutputStream.nullOutputStream()));
  }

  private Receipt receipt(Write write, IndexRow row) {
    return Receipt.of(file + "#" + write.document().key()).withDetail(Json.write(row));
  }

  private IndexFormat lines(Context context) {
    Format format =
        requireNonNullElse(
            options.format(),
            location().matches("(?i).*\\.(jsonl|ndjson)") ? Format.JSONL : Format.CSV);
    return format == Format.CSV
        ? CsvIndexFormat.of(options, context)
        : new IndexFormat.JsonLines(options.fields());
  }

  private static GeneratedContent text(IndexFormat lines, Context context) {
    return out -> {
      out.write(lines.heading());
      RunContext.of(context)
          .receipts(
              (key, receipt) -> Uncheck.run(() -> out.write(lines.line(IndexRow.of(receipt)))));
    };
  }

  private SharedFileCheck.Check inspect(Context context) throws IOException {
    if (Files.notExists(file)) {
      return receipt -> Verdict.missing(file.getFileName() + " is not there");
    }
    IndexFormat lines = lines(context);
    if (text(lines, context).isIn(file)) {
      return receipt -> Verdict.same();
    }
    TextHashes present = TextHashes.of(add -> Uncheck.run(() -> lines.read(file, add)));
    Predicate<Receipt> isPresent =
        receipt -> present.contains(lines.line(IndexRow.of(receipt)).strip());
    AtomicBoolean allPresent = new AtomicBoolean(true);
    RunContext.of(context)
        .receipts((key, receipt) -> allPresent.compareAndSet(true, isPresent.test(receipt)));
    return allPresent.get()
        ? SharedFileCheck.Check.once(
            file.getFileName() + " has other rows or headings besides Drover's, or another order")
        : receipt ->
            isPresent.test(receipt)
                ? Verdict.same()
                : Verdict.missing(file.getFileName() + " lacks its row, or has it changed");
  }
}
