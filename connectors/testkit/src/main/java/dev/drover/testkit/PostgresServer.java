package dev.drover.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;

/** A throwaway PostgreSQL server on a free loopback port. */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = "drover";
  public static final String PASSWORD = "test-only-password";

  private final Path programs;
  private final Path folder;
  private final int port = Programs.freePort();
  private final AtomicInteger databases = new AtomicInteger();

  private PostgresServer(Path programs, Path folder) {
    this.programs = programs;
    this.folder = folder;
  }

  /** Skips the test if PostgreSQL is not installed: see {@link Programs#require}. */
  public static PostgresServer start() throws IOException {
    File[] versions = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    Path[] folders =
        Arrays.stream(versions)
            .map(version -> version.toPath().resolve("bin"))
            .sorted(Comparator.reverseOrder())
            .toArray(Path[]::new);
    Path programs = requireNonNull(Programs.require("pg_ctl", folders).toRealPath().getParent());
    PostgresServer server = new PostgresServer(programs, Files.createTempDirectory("postgres"));
    Path password = Files.writeString(server.folder.resolve("password"), PASSWORD);
    if (Programs.isRoot()) {
      Programs.run(List.of("chown", "-R", "nobody", server.folder.toString()));
    }
    server.call(
        "initdb",
        "--no-sync",
        "--encoding=UTF8",
        "--locale=C",
        "--auth=scram-sha-256",
        "--username=" + USER,
        "--pwfile=" + password);
    server.resume();
    return server;
  }

  public int port() {
    return port;
  }

  /** The JDBC URL of a database, without the user and password. */
  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  /** Makes an empty database, and gives its URL. The test needs the JDBC driver. */
  public String newDatabase() throws SQLException {
    String name = "test" + databases.incrementAndGet();
    try (java.sql.Connection connection =
            DriverManager.getConnection(url("postgres"), USER, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return url(name);
  }

  /** The whole URL of a ledger that nobody has used yet. */
  public String newLedger() {
    return "%s?user=%s&password=%s&currentSchema=ledger%d"
        .formatted(url("postgres"), USER, PASSWORD, databases.incrementAndGet());
  }

  /** Stops it as a crash would. */
  public void crash() {
    call("pg_ctl", "stop", "--mode=immediate");
  }

  /** Starts it on the same data and port. */
  public void resume() {
    call(
        "pg_ctl",
        "start",
        "--wait",
        "--log=" + folder.resolve("log"),
        "--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
            .formatted(port));
  }

  private void call(String program, String... arguments) {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(Programs.isRoot() ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.addAll(
        List.of(programs.resolve(program).toString(), "--pgdata=" + folder.resolve("data")));
    command.addAll(List.of(arguments));
    Programs.run(command);
  }

  @Override
  public void close() {
    if (Files.exists(folder.resolve("data/postmaster.pid"))) {
      crash();
    }
    FileUtils.deleteQuietly(folder.toFile());
  }
}
