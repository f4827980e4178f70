package dev.drover.worker.console.web;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Optional;
import java.util.regex.Pattern;

/** Logging in and out. */
final class LoginPages {
  /** A path of this server. A browser takes two slashes, or a backslash, to lead to another. */
  private static final Pattern LOCAL = Pattern.compile("/(?!/)[\\p{Graph}&&[^\\\\]]*");

  private final Guard guard;

  LoginPages(Guard guard) {
    this.guard = guard;
  }

  void register(RoutesConfig routes) {
    routes.get("/login", request -> logIn(request, Requests.query(request)));
    routes.post("/login", request -> logIn(request, Requests.form(request)));
    routes.post(
        "/logout",
        request -> {
          guard.logOut(request);
          request.redirect("/login", HttpStatus.SEE_OTHER);
        });
  }

  private void logIn(Context request, Requests fields) {
    String next = fields.text("next").filter(LOCAL.asMatchPredicate()).orElse("/");
    Optional<String> token = fields.text("token");
    if (token.isPresent() ? guard.logIn(request, token.get()) : guard.admits(request)) {
      request.redirect(next, HttpStatus.SEE_OTHER);
    } else {
      Views.render(
          request.status(token.isPresent() ? 403 : 200),
          "login",
          new Views.Login(next, token.isPresent()));
    }
  }
}
