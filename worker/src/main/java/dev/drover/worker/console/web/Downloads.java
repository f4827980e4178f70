package dev.drover.worker.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.drover.api.DroverException;
import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.report.PlanWorkbook;
import dev.drover.engine.report.Report;
import dev.drover.engine.report.ReportedJob;
import dev.drover.engine.report.RowWriter;
import dev.drover.support.Json;
import dev.drover.worker.console.RefusedException;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The answers that are files. No request names one: each is fixed, or follows from a run. */
final class Downloads {
  private static final Logger log = LoggerFactory.getLogger(Downloads.class);
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String CSV = "text/csv; charset=utf-8";

  private Downloads() {}

  /** A file that is packed with the program. */
  static Handler resource(String name, String type) {
    byte[] bytes = packed(name);
    return request -> request.contentType(type).result(bytes);
  }

  static byte[] packed(String name) {
    try (InputStream in = requireNonNull(Downloads.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void log(Context request, Optional<Path> file) throws IOException {
    request
        .contentType(TEXT)
        .result(
            file.isPresent() ? Files.newInputStream(file.get()) : InputStream.nullInputStream());
  }

  /** The forms in which a plan can be taken away. */
  enum Sheet {
    CSV,
    XLSX
  }

  /** Adds jobs to a report. */
  interface Jobs {
    void addTo(Report report) throws IOException;
  }

  private interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  static void plan(Context request, String name, Sheet sheet, Stream<PlanRow> rows) {
    request.contentType(
        sheet == Sheet.CSV
            ? CSV
            : "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");
    attach(
        request,
        name,
        Json.name(sheet),
        out -> {
          Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
          RowWriter writer =
              sheet == Sheet.CSV ? RowWriter.csv(text, PlanRow.COLUMNS) : new PlanWorkbook(out);
          for (Iterator<PlanRow> each = rows.iterator(); each.hasNext(); ) {
            writer.add(each.next().cells());
          }
          writer.end();
          text.flush();
        });
  }

  static void report(Context request, ReportedJob job) {
    report(request, job.job().map(), report -> report.add(job));
  }

  /** It is streamed, so a million items take no more memory than a few. */
  static void report(Context request, String name, Jobs jobs) {
    RequestFields query = RequestFields.query(request);
    Report.Format format = query.choice("format", Report.Format.class).orElse(Report.Format.JSONL);
    Set<String> states = among(query, "state", Report.STATES);
    Set<String> kinds = among(query, "findings", Report.KINDS);
    if (!kinds.isEmpty()
        && (!states.isEmpty() || (format != Report.Format.CSV && format != Report.Format.JSONL))) {
      throw RefusedException.invalid("findings are written as jsonl or csv, and take no state.");
    }
    request.contentType(
        switch (format) {
          case JSONL -> "application/x-ndjson";
          case CSV -> CSV;
          case HTML -> "text/html; charset=utf-8";
          case SHA256SUM -> TEXT;
        });
    attach(
        request,
        name + (format == Report.Format.HTML ? "-certificate" : "-report"),
        Json.name(format),
        bytes -> {
          Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
          Report report =
              kinds.isEmpty()
                  ? Report.to(out, format, states)
                  : Report.ofFindings(out, format, kinds);
          jobs.addTo(report);
          report.end();
          out.flush();
        });
  }

  private static Set<String> among(RequestFields query, String name, List<String> known) {
    Set<String> given =
        new LinkedHashSet<>(
            query.text(name).map(text -> List.of(text.split(",", -1))).orElse(List.of()));
    if (!known.containsAll(given)) {
      throw RefusedException.invalid(name + " must be one or more of: " + String.join(",", known));
    }
    return given;
  }

  private static void attach(Context request, String name, String extension, Body body) {
    request.header(
        "Content-Disposition",
        "attachment; filename=\"%s.%s\"".formatted(name.replaceAll("[^\\w-]", "_"), extension));
    try {
      body.writeTo(request.res().getOutputStream());
    } catch (IOException | RuntimeException e) {
      log.info("The download of {} was cut off ({}).", name, DroverException.reason(e));
      // Ending the answer properly would pass half a report off as the whole.
      ServletContextRequest.getServletContextRequest(request.req()).getServletChannel().abort(e);
    }
  }
}
