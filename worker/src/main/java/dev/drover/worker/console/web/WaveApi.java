package dev.drover.worker.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.worker.console.JobAction;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.wave.Wave;
import dev.drover.worker.console.wave.WaveUpload;
import dev.drover.worker.console.wave.Waves;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The REST routes of waves. */
record WaveApi(Waves waves) {
  static final Set<String> CREATE =
      Set.of("name", "fileName", "csv", "base64", "encoding", "parameters");

  private static final int DEFAULT_PARALLEL = 4;
  private static final int MOST_PARALLEL = 32;

  void register(RoutesConfig routes) {
    routes.post("/api/maps/{name}/waves", request -> Api.send(request, create(request)));
    routes.get("/api/waves", Api.json(request -> waves.all()));
    routes.get("/api/waves/{wave}", Api.json(request -> waves.standing(wave(request)).json()));
    routes.delete(
        "/api/waves/{wave}",
        Api.json(
            request -> {
              waves.forget(wave(request));
              return Map.of("forgotten", true);
            }));
    routes.post(
        "/api/waves/{wave}/actions/{action}",
        Api.json(
            request -> {
              Set<String> known = new HashSet<>(action(request).fields());
              known.removeAll(Set.of("parameters", "dryRun", "cause"));
              known.add("parallel");
              perform(request, RequestFields.json(request, known));
              return waves.standing(wave(request)).json();
            }));
    routes.get(
        "/api/waves/{wave}/report",
        request -> {
          Wave wave = wave(request);
          Downloads.report(request, wave.name(), report -> waves.report(wave, report));
        });
  }

  Wave wave(Context request) {
    return waves.named(request.pathParam("wave"));
  }

  void perform(Context request, RequestFields fields) {
    waves.perform(
        wave(request),
        fields.order(action(request), AccessControl.role(request)),
        fields.number("parallel", 1, MOST_PARALLEL).map(Long::intValue).orElse(DEFAULT_PARALLEL));
  }

  private static JobAction action(Context request) {
    return RequestFields.inPath(request, "action", JobAction.class);
  }

  private Wave create(Context request) throws IOException {
    RequestFields fields = RequestFields.upload(request, CREATE);
    WaveUpload upload;
    try {
      String fileName = fields.text("fileName").orElse("wave.csv");
      upload =
          fields
              .text("base64")
              .map(
                  bytes ->
                      new WaveUpload(
                          fileName,
                          Base64.getDecoder().decode(bytes),
                          Charset.forName(fields.text("encoding").orElse("UTF-8"))))
              .orElseGet(
                  () -> new WaveUpload(fileName, fields.required("csv").getBytes(UTF_8), UTF_8));
    } catch (IllegalArgumentException e) {
      throw RefusedException.invalid(
          "base64 must hold the file's bytes, and encoding a name such as windows-1252.");
    }
    return waves.create(
        request.pathParam("name"),
        fields.text("name").orElse(""),
        upload,
        fields.parameters(),
        AccessControl.role(request));
  }
}
