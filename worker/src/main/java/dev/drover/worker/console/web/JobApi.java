package dev.drover.worker.console.web;

import dev.drover.engine.correct.PlanRow;
import dev.drover.engine.ledger.Job;
import dev.drover.engine.rehearsal.Inventory;
import dev.drover.support.Json;
import dev.drover.worker.console.ConsoleService;
import dev.drover.worker.console.ItemFinder;
import dev.drover.worker.console.JobAction;
import dev.drover.worker.console.JobActions;
import dev.drover.worker.console.JobFiles;
import dev.drover.worker.console.JobReader;
import dev.drover.worker.console.RefusedException;
import dev.drover.worker.console.RunRequest;
import dev.drover.worker.console.SavedPlan;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The REST routes of jobs. */
record JobApi(ConsoleService service) {
  void register(RoutesConfig routes) {
    routes.post("/api/maps/{name}/jobs", Api.json(this::open));
    routes.get("/api/jobs", Api.json(this::all));
    routes.get(
        "/api/jobs/{job}", Api.json(request -> service.standings().details(job(request)).json()));
    routes.post("/api/jobs/{job}/actions/{action}", Api.json(this::perform));
    routes.get(
        "/api/jobs/{job}/items",
        Api.json(request -> RequestFields.query(request).items(service.items(), job(request))));
    routes.get("/api/jobs/{job}/items/{item}", Api.json(this::item));
    routes.get("/api/jobs/{job}/findings/{kind}", Api.json(this::findings));
    routes.get("/api/jobs/{job}/inventory", Api.json(this::inventory));
    routes.get("/api/jobs/{job}/lists/{list}", this::list);
    routes.get(
        "/api/jobs/{job}/runs/{runId}",
        Api.json(request -> service.history().details(Api.runId(request), job(request)).json()));
    routes.get(
        "/api/jobs/{job}/report",
        request -> Downloads.report(request, service.standings().reported(job(request))));
  }

  Job job(Context request) {
    return service.jobs().named(request.pathParam("job"));
  }

  Job open(Context request, RequestFields fields) {
    return service
        .jobs()
        .open(
            service
                .jobs()
                .candidate(
                    request.pathParam("name"),
                    RunRequest.plain()
                        .withParameters(fields.parameters(), AccessControl.role(request))));
  }

  private Object open(Context request) {
    return service
        .standings()
        .details(open(request, RequestFields.json(request, Set.of("parameters"))))
        .json();
  }

  private Object all(Context request) {
    RequestFields query = RequestFields.query(request);
    return service.jobs().all().stream()
        .filter(job -> query.text("map").map(job.map()::equals).orElse(true))
        .skip(query.offset())
        .limit(query.pageSize())
        .map(job -> service.standings().standing(job).json())
        .toList();
  }

  private Object perform(Context request) {
    JobAction action = RequestFields.inPath(request, "action", JobAction.class);
    JobActions.Begun begun =
        service
            .actions()
            .perform(
                job(request),
                RequestFields.json(request, action.fields())
                    .order(action, AccessControl.role(request)));
    Map<String, @Nullable Object> json = service.standings().details(begun.job()).json();
    json.put("runId", begun.run() == null ? null : begun.run().id());
    return json;
  }

  ItemFinder.ItemDetails item(Context request) {
    RequestFields query = RequestFields.query(request);
    return service
        .items()
        .item(job(request), RequestFields.itemId(request), query.offset(), query.pageSize());
  }

  JobReader.Findings findings(Context request) {
    RequestFields query = RequestFields.query(request);
    return service
        .standings()
        .findings(job(request), request.pathParam("kind"), query.offset(), query.pageSize());
  }

  Inventory inventory(Context request) {
    return service.files().inventory(job(request)).orElseThrow(() -> absent("inventory"));
  }

  /**
   * A page of a plan or a proposed removal. {@code total} counts the rows with the action that was
   * asked for.
   */
  record Rows(SavedPlan summary, long total, List<PlanRow> rows) {}

  Rows rows(Context request) throws IOException {
    RequestFields query = RequestFields.query(request);
    PlanRow.Action action = query.choice("action", PlanRow.Action.class).orElse(null);
    SavedPlan plan = plan(request);
    try (Stream<PlanRow> rows = service.files().rows(job(request), kind(request), action)) {
      return new Rows(
          plan,
          action == null ? plan.rows() : plan.count(action),
          rows.skip(query.offset()).limit(query.pageSize()).toList());
    }
  }

  private void list(Context request) throws IOException {
    Downloads.Sheet sheet =
        RequestFields.query(request).choice("format", Downloads.Sheet.class).orElse(null);
    if (sheet == null) {
      Api.send(request, rows(request));
      return;
    }
    String name = job(request).map() + "-" + Json.name(plan(request).action());
    try (Stream<PlanRow> rows = service.files().rows(job(request), kind(request), null)) {
      Downloads.plan(request, name, sheet, rows);
    }
  }

  private SavedPlan plan(Context request) {
    return service
        .files()
        .plan(job(request), kind(request))
        .orElseThrow(() -> absent(Json.name(kind(request))));
  }

  static JobFiles.Kind kind(Context request) {
    return RequestFields.inPath(request, "list", JobFiles.Kind.class);
  }

  private static RefusedException absent(String what) {
    return RefusedException.unknown(
        "This worker holds no " + what + " of the job. Ask for one first.");
  }
}
