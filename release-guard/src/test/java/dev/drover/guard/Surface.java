package dev.drover.guard;

import dev.drover.support.Json;
import dev.drover.testkit.Programs;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Asks a product for its commands, flags, options, JSON fields, routes and metrics: a line each.
 */
final class Surface {
  private static final Pattern COMMAND = Pattern.compile("(?m)^  ([a-z]+)  ");
  private static final Pattern FLAG = Pattern.compile("(?m)(?:^ {2,6}|, )(--?[A-Za-z][\\w-]*)");
  private static final Pattern METRIC = Pattern.compile("(?m)^(drover_\\w+)");

  private final Product product;
  private final Path folder;
  private final SortedSet<String> lines = new TreeSet<>();

  private Surface(Product product, Path folder) {
    this.product = product;
    this.folder = folder;
  }

  static SortedSet<String> of(Product product, Path folder) throws Exception {
    Surface surface = new Surface(product, folder);
    surface.commands();
    surface.options();
    surface.results();
    surface.routes();
    return surface.lines;
  }

  private void commands() throws IOException {
    for (String command : found(COMMAND, output("--help"))) {
      lines.add("command " + command);
      found(FLAG, output(command, "--help"))
          .forEach(flag -> lines.add("flag " + command + " " + flag));
    }
  }

  private void options() throws IOException {
    String type = "";
    for (String line : output("describe", "--markdown").lines().toList()) {
      if (line.startsWith("## ")) {
        type = line.substring(3);
        lines.add("type " + type);
      } else if (line.startsWith("| `")) {
        String[] cells = line.split("[|]", -1);
        String option = "option " + type + " " + cells[1].strip().replace("`", "");
        lines.add(option);
        if (cells[2].contains("one of")) {
          for (String choice : cells[2].replaceFirst(".*one of:?", "").split(",| or ", -1)) {
            lines.add(option + " = " + choice.strip().replace("`", ""));
          }
        }
      }
    }
  }

  private void results() throws IOException {
    Path share = Files.createDirectories(folder.resolve("share"));
    Files.writeString(share.resolve("note.txt"), "A note.");
    Path map = Files.createDirectories(folder.resolve("maps")).resolve("notes.json");
    Files.writeString(
        map,
        Json.write(
            Map.of(
                "name",
                "notes",
                "parameters",
                Map.of("out", folder.resolve("out")),
                "source",
                TestMap.type("FileSource", "directory", share),
                "steps",
                List.of(
                    TestMap.type("FileSink", "directory", "${param.out}", "sidecar", "json")))));
    Path rows =
        Files.writeString(folder.resolve("rows.csv"), "out\n" + folder.resolve("out") + "\n");
    fields("describe", Json.object(output("describe", "FileSink", "--json")));
    for (String command :
        List.of(
            "validate",
            "doctor",
            "scan",
            "preview",
            "run --dry-run",
            "run --run-id first",
            "run --each ROWS",
            "status",
            "verify",
            "plan",
            "signoff",
            "withdraw --left-out",
            "where note",
            "retry",
            "rollback --run-id first")) {
      List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
      words.replaceAll(word -> word.equals("ROWS") ? rows.toString() : word);
      words.addAll(1, List.of(map.toString(), "--json", "--state", state()));
      fields(command, product.run(words).succeeded().json());
    }
    fields(
        "report",
        Json.object(output("report", map.toString(), "--format", "jsonl", "--state", state())));
    fields("sidecar", Json.object(Files.readString(folder.resolve("out/note.txt.meta.json"))));
  }

  private void routes() throws Exception {
    int port = Programs.freePort();
    try (Product.Running worker =
        product.start(
            List.of(
                "serve",
                "--port",
                "" + port,
                "--maps",
                folder.resolve("maps").toString(),
                "--state",
                state()))) {
      Programs.await(
          "the worker",
          Duration.ofMinutes(1),
          () -> worker.result().isDone() || !request(port, "GET", "/healthz").isEmpty());
      Map<String, Object> api = Json.object(request(port, "GET", "/api/openapi.json"));
      ((Map<?, ?>) api.get("paths"))
          .forEach(
              (path, methods) ->
                  ((Map<?, ?>) methods)
                      .keySet()
                      .forEach(method -> lines.add("route " + path + " " + method)));
      ((Map<?, ?>) ((Map<?, ?>) api.get("components")).get("schemas"))
          .forEach(
              (name, schema) -> {
                if (((Map<?, ?>) schema).get("properties") instanceof Map<?, ?> properties) {
                  properties
                      .keySet()
                      .forEach(field -> lines.add("field REST " + name + "." + field));
                }
              });
      String run =
          "/api/runs/" + Json.object(request(port, "POST", "/api/maps/notes/runs")).get("runId");
      Programs.await(
          "the run",
          Duration.ofMinutes(1),
          () ->
              request(port, "GET", "/metrics")
                  .matches("(?s).*drover_runs_total[^\n]*complete[^\n]* 1.*"));
      fields("GET run", Json.object(request(port, "GET", run)));
      found(METRIC, request(port, "GET", "/metrics"))
          .forEach(metric -> lines.add("metric " + metric));
    }
  }

  private void fields(String path, Object json) {
    if (json instanceof Map<?, ?> fields) {
      fields.forEach(
          (name, value) -> {
            // Other keys are data, such as a MIME type or a step's label.
            if (name.toString().matches("[a-z][A-Za-z0-9]*")) {
              lines.add("field " + path + " ." + name);
              // A short run may have no bottleneck.
              fields(path + " ." + name, name.equals("bottleneck") ? "" : value);
            }
          });
    } else if (json instanceof List<?> values) {
      values.forEach(value -> fields(path, value));
    }
  }

  private String state() {
    return folder.resolve("state").toString();
  }

  private String output(String... arguments) throws IOException {
    return product.run(List.of(arguments)).succeeded().out();
  }

  private static String request(int port, String method, String path)
      throws IOException, InterruptedException {
    HttpResponse<String> reply =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                    .header("Authorization", "Bearer " + Product.TOKEN)
                    .method(method, HttpRequest.BodyPublishers.noBody())
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() >= 300) {
      throw new IOException(path + ": " + reply.body());
    }
    return reply.body();
  }

  private static List<String> found(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
