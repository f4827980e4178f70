package dev.drover.worker.console.web;

import dev.drover.api.Secret;
import dev.drover.engine.map.Form;
import dev.drover.support.Json;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.edit.Edit;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The REST routes of the map editor. Only an editor gets through to any of them. */
record EditorApi(Console console) {
  private static final int MOST_EDITS = 100;
  private static final int MOST_PREVIEWED = 20;

  /** Gives what is sent as JSON. */
  private interface Answer {
    Object to(Context request) throws IOException;
  }

  void register(RoutesConfig routes) {
    routes.get("/api/editor/starters", answer(request -> console.files().starters()));
    routes.get("/api/editor/forms", answer(request -> Form.of(console.service().maps().catalog())));
    routes.get(
        "/api/editor/files/{file}",
        answer(request -> console.files().read(request.pathParam("file"))));
    routes.put(
        "/api/editor/files/{file}",
        answer(
            request -> {
              RequestFields fields = RequestFields.upload(request, Set.of("text", "version"));
              return console
                  .files()
                  .save(
                      request.pathParam("file"),
                      fields.required("text"),
                      fields.text("version").orElse(null));
            }));
    routes.post(
        "/api/editor/check",
        answer(
            request -> {
              RequestFields fields = RequestFields.upload(request, Set.of("text", "edits"));
              return console.drafts().check(fields.required("text"), edits(fields));
            }));
    routes.post(
        "/api/editor/test",
        answer(
            request -> {
              RequestFields fields = RequestFields.upload(request, Set.of("text", "parameters"));
              return redacted(
                  Json.object(
                      Json.write(
                          console.drafts().test(fields.required("text"), fields.parameters()))));
            }));
    routes.post(
        "/api/editor/preview",
        answer(
            request -> {
              RequestFields fields =
                  RequestFields.upload(request, Set.of("text", "parameters", "limit"));
              return redacted(
                  Json.object(
                      Json.write(
                          console
                              .drafts()
                              .preview(
                                  fields.required("text"),
                                  fields.parameters(),
                                  fields
                                      .number("limit", 1, MOST_PREVIEWED)
                                      .orElse(3L)
                                      .intValue()))));
            }));
  }

  static void requireEditor(Context request) {
    if (!AccessControl.role(request).edits()) {
      throw RefusedException.forbidden(
          AccessControl.role(request).acts()
              ? "Editing is off here, since a map can read files and run programs. To allow it, start the worker with --edit."
              : "This token is read-only, and cannot open the editor.");
    }
  }

  private static Handler answer(Answer answer) {
    return request -> {
      requireEditor(request);
      Api.send(request, answer.to(request));
    };
  }

  private static List<Edit> edits(RequestFields fields) {
    if (fields.list("edits").size() > MOST_EDITS) {
      throw RefusedException.invalid("Send " + MOST_EDITS + " edits at most.");
    }
    return fields.objects("edits").stream()
        .map(
            edit ->
                new Edit(
                    edit.choice("op", Edit.Operation.class)
                        .orElseThrow(() -> RefusedException.invalid("Give each edit an \"op\".")),
                    path(edit, "path"),
                    edit.value("value"),
                    path(edit, "to")))
        .toList();
  }

  private static List<String> path(RequestFields edit, String name) {
    return edit.list(name).stream().map(String::valueOf).toList();
  }

  /** A step can put a secret into any name or property. */
  private static Object redacted(Object json) {
    if (json instanceof Map<?, ?> fields) {
      Map<Object, @Nullable Object> masked = new LinkedHashMap<>();
      fields.forEach(
          (name, value) -> masked.put(redacted(name), value == null ? null : redacted(value)));
      return masked;
    }
    if (json instanceof List<?> entries) {
      return entries.stream().map(entry -> entry == null ? null : redacted(entry)).toList();
    }
    return json instanceof String text ? Secret.redact(text) : json;
  }
}
