package dev.drover.mail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real Dovecot for one test class. Any user name opens a mailbox, which starts empty. */
public final class Dovecot implements BeforeAllCallback, AfterAllCallback {
  public static final String HOST = "127.0.0.1";
  public static final String PASSWORD = "pass-w0rd";

  /** Also opens every mailbox. With XOAUTH2, both serve as tokens. */
  public static final String OTHER_PASSWORD = "pässe \"w0rd\"";

  public static final String SECOND_TOKEN = "second-t0ken";
  public static final String ADMINISTRATOR = "postmaster";
  public static final String ADMINISTRATOR_PASSWORD = "master-k3y";
  public static final String STORE_PASSWORD = "changeit";

  private static final String CONFIGURATION =
      """
      base_dir = ROOT/run
      state_dir = ROOT/state
      log_path = ROOT/log
      protocols = imap
      listen = 127.0.0.1
      ssl = no
      disable_plaintext_auth = no
      auth_mechanisms = plain login xoauth2
      auth_failure_delay = 0
      first_valid_uid = 1
      first_valid_gid = 1
      mail_max_userip_connections = 50
      mail_location = maildir:~/Maildir
      mail_fsync = never
      namespace inbox {
        inbox = yes
        separator = /
      }
      passdb {
        driver = passwd-file
        args = ROOT/masters
        master = yes
      }
      passdb {
        driver = passwd-file
        args = username_format=everyone ROOT/password-0
      }
      passdb {
        driver = passwd-file
        args = username_format=everyone ROOT/password-1
      }
      passdb {
        driver = passwd-file
        args = username_format=everyone ROOT/password-2
      }
      userdb {
        driver = static
        args = uid=OWNER gid=GROUP home=ROOT/home/%u allow_all_users=yes
      }
      service anvil {
        chroot =
        unix_listener anvil-auth-penalty {
          mode = 0
        }
      }
      service imap-login {
        chroot =
        service_count = 0
        inet_listener imap {
          port = PLAIN_PORT
        }
        inet_listener imaps {
          port = TLS_PORT
        }
      }
      """;

  private final String settings;
  private final boolean tls;
  private final AtomicInteger users = new AtomicInteger();
  private final int port = Programs.freePort();
  private final int tlsPort = Programs.freePort();
  private Path root;
  private Process server;
  private String owner;

  private Dovecot(String settings, boolean tls) {
    this.settings = settings;
    this.tls = tls;
  }

  /** With lines that are added to its configuration. */
  public static Dovecot with(String settings) {
    return new Dovecot(settings, false);
  }

  /** With a self-signed certificate for {@code localhost}. */
  public static Dovecot withTls(String settings) {
    return new Dovecot(
        "ssl = yes\nssl_cert = <ROOT/certificate\nssl_key = <ROOT/key\n" + settings, true);
  }

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    Path program = Programs.require("dovecot");
    root = Files.createTempDirectory("dovecot");
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    // Dovecot will not read mail as root.
    String user = Programs.isRoot() ? "nobody" : System.getProperty("user.name");
    String group = Programs.run(List.of("id", "-gn", user)).strip();
    owner = user + ":" + group;
    handOver(Files.createDirectory(root.resolve("home")));
    Files.writeString(root.resolve("masters"), ADMINISTRATOR + ":{PLAIN}" + ADMINISTRATOR_PASSWORD);
    List<String> passwords = List.of(PASSWORD, SECOND_TOKEN, OTHER_PASSWORD);
    for (int index = 0; index < passwords.size(); index++) {
      Files.writeString(
          root.resolve("password-" + index), "everyone:{PLAIN}" + passwords.get(index) + "\n");
    }
    if (tls) {
      writeCertificate();
    }
    String accounts =
        Programs.isRoot()
            ? ""
            : "default_login_user = OWNER\ndefault_internal_user = OWNER\ndefault_internal_group = GROUP\n";
    Path file =
        Files.writeString(
            root.resolve("dovecot.conf"),
            (accounts + CONFIGURATION + settings + "\n")
                .replace("OWNER", user)
                .replace("GROUP", group)
                .replace("PLAIN_PORT", "" + port)
                .replace("TLS_PORT", "" + (tls ? tlsPort : 0))
                .replace("ROOT", root.toString()));
    server =
        new ProcessBuilder(program.toString(), "-F", "-c", file.toString())
            .redirectErrorStream(true)
            .redirectOutput(root.resolve("output").toFile())
            .start();
    Programs.await(
        "Dovecot",
        Duration.ofSeconds(30),
        () -> !server.isAlive() || log().contains("starting up"));
    assertThat(server.isAlive()).as(Files.readString(root.resolve("output"))).isTrue();
    Programs.awaitPort(port);
  }

  private void writeCertificate() throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Programs.run(
        List.of(
            keytool,
            "-genkeypair",
            "-alias",
            "imap",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-ext",
            "san=dns:localhost",
            "-keystore",
            trustStore().toString(),
            "-storepass",
            STORE_PASSWORD));
    KeyStore store = KeyStore.getInstance(trustStore().toFile(), STORE_PASSWORD.toCharArray());
    writePem("certificate", "CERTIFICATE", store.getCertificate("imap").getEncoded());
    writePem("key", "PRIVATE KEY", store.getKey("imap", STORE_PASSWORD.toCharArray()).getEncoded());
  }

  private void writePem(String file, String kind, byte[] der) throws IOException {
    Files.writeString(
        root.resolve(file),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(der)));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (server != null) {
      List<ProcessHandle> children = server.descendants().toList();
      server.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
      // Some of its files are pipes, on which deleting through a library hangs.
      Programs.run(List.of("rm", "-rf", root.toString()));
    }
  }

  public Account newAccount() {
    return new Account("user" + users.incrementAndGet(), port);
  }

  public int tlsPort() {
    return tlsPort;
  }

  public Path trustStore() {
    return root.resolve("keys.p12");
  }

  public Path maildir(Account account) {
    return root.resolve("home").resolve(account.user()).resolve("Maildir");
  }

  /** Gives files that a test has written to the user that Dovecot reads mail as. */
  public void handOver(Path directory) {
    Programs.run(List.of("chown", "-R", owner, directory.toString()));
  }

  private String log() throws IOException {
    return Files.readString(root.resolve("log"));
  }
}
