package dev.drover.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.support.Json;
import dev.drover.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The zip, unpacked in a read-only folder with a space in its path, and run as users run it. */
class DistributionIT {
  @TempDir static Path machine;
  private static Path home;

  @TempDir Path desk;

  private record Ended(int exit, String out, String err) {}

  @BeforeAll
  static void unpack() throws IOException {
    Path programs = machine.resolve("program files");
    Programs.run(
        List.of(
            Programs.require("unzip").toString(),
            "-q",
            System.getProperty("distribution"),
            "-d",
            programs.toString()));
    try (Stream<Path> folders = Files.list(programs)) {
      home = folders.findFirst().orElseThrow();
    }
    Programs.run(List.of("chmod", "-R", "a-w", home.toString()));
    Files.createSymbolicLink(
        Files.createDirectory(machine.resolve("bin")).resolve("drover"),
        home.resolve("bin/drover"));
  }

  private Process start(String command) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", command)
            .directory(desk.toFile())
            .redirectOutput(machine.resolve("out").toFile())
            .redirectError(machine.resolve("err").toFile());
    shell
        .environment()
        .putAll(
            Map.of(
                "PATH",
                machine.resolve("bin") + ":" + System.getenv("PATH"),
                "DROVER",
                home.toString(),
                "XDG_CACHE_HOME",
                machine.resolve("cache").toString(),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "LC_ALL",
                "C"));
    return shell.start();
  }

  private Ended sh(String command) throws IOException {
    int exit = start(command).onExit().join().exitValue();
    return new Ended(
        exit, Files.readString(machine.resolve("out")), Files.readString(machine.resolve("err")));
  }

  private String succeed(String command) throws IOException {
    Ended ended = sh(command);
    assertThat(ended.exit()).as("%s: %s", command, ended).isZero();
    return ended.out();
  }

  @Test
  void holdsWhatIsPromised() throws IOException {
    assertThat(
            Stream.of(
                    "startup-worker.sh",
                    "startup-worker.bat",
                    "plugins",
                    "maps/map.schema.json",
                    "LICENSE")
                .map(home::resolve))
        .allMatch(Files::exists);

    assertThat(succeed("drover --version")).matches("Drover \\d+\\.\\d+\\.\\d+ on Java .*\n");
    assertThat(
            succeed(
                "drover completion > script && bash -c 'source ./script && complete -p drover'"))
        .contains("_complete_drover");
  }

  @Test
  void theLicencesAreThoseOfTheJarsThatShip() throws IOException {
    List<String> listed =
        Pattern.compile("\\([\\w.-]+:([\\w.-]+):([\\w.+-]+) - ")
            .matcher(Files.readString(home.resolve("THIRD-PARTY.txt")))
            .results()
            .map(library -> library.group(1) + "-" + library.group(2))
            .toList();
    try (Stream<Path> lib = Files.list(home.resolve("lib"))) {
      List<String> jars =
          lib.map(jar -> String.valueOf(jar.getFileName()))
              .filter(jar -> !jar.startsWith("drover-"))
              .toList();
      // A jar's name may end in a classifier.
      assertThat(jars).isNotEmpty().allMatch(jar -> listed.stream().anyMatch(jar::startsWith));
      assertThat(listed)
          .allMatch(library -> jars.stream().anyMatch(jar -> jar.startsWith(library)));
    }
  }

  @Test
  void theDemoLeavesVerifiedMailInTheWorkingDirectory() throws IOException {
    assertThat(succeed("drover demo"))
        .contains(
            "200 same, 0 different",
            desk.toRealPath().resolve("drover-demo/mail/archive").toString());
    assertThat(succeed("find . -name '*.eml' | wc -l").strip()).isEqualTo("200");
  }

  @Test
  void everyCommandOfTheGuideWorks() throws IOException {
    List<String> commands =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(home.resolve("docs/start/migrating.md")))
            .results()
            .flatMap(block -> block.group(1).lines())
            .toList();
    assertThat(commands).hasSizeGreaterThan(20);
    for (String command : commands) {
      Ended ended = sh(command);
      assertThat(ended.exit())
          .as("%s: %s", command, ended)
          .isEqualTo(command.contains("# exits 1") ? 1 : 0);
    }
  }

  @Test
  void theReferenceAndTheSchemaAreCurrent() throws IOException {
    assertThat(Path.of("../docs/reference/options.md"))
        .as("Run: ./startup-worker.sh describe --markdown > docs/reference/options.md")
        .hasContent(succeed("drover describe --markdown"));
    assertThat(Path.of("../maps/map.schema.json"))
        .as("Run: ./startup-worker.sh describe --schema > maps/map.schema.json")
        .hasContent(succeed("drover describe --schema"));
  }

  @Test
  void aJarInPluginsAddsItsConnectors() throws IOException {
    Path plugin = home.resolve("plugins/example.jar");
    Programs.run(List.of("chmod", "u+w", plugin.getParent().toString()));
    Files.copy(Path.of("../examples/plugin/target/example-plugin.jar"), plugin);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(desk.resolve("in.zip")))) {
      zip.putNextEntry(new ZipEntry("poems/été.txt"));
      zip.write("one\ntwo\n".getBytes(UTF_8));
    }
    Files.writeString(
        desk.resolve("map.json"),
        """
        {"name": "zip", "source": {"type": "ZipSource", "file": "in.zip"},
         "steps": [{"type": "CountLines"}, {"type": "FileSink", "directory": "out", "path": "${prop.lines}/${name}"}]}""");
    try {
      assertThat(succeed("drover describe CountLines")).contains("property: text, default lines");
      assertThat(succeed("drover run map.json > /dev/null && find out -type f"))
          .isEqualTo("out/2/été.txt\n");
    } finally {
      Files.delete(plugin);
    }
  }

  @Test
  void aSignalStopsARunAndTheSameCommandResumesIt() throws IOException {
    Path share = Files.createDirectory(desk.resolve("share"));
    for (int number = 0; number < 1500; number++) {
      Files.writeString(share.resolve(number + ".txt"), "file " + number);
    }
    String run = "exec drover run \"$DROVER/maps/share-to-files.json\" --param share=share --json";
    Process process = start(run + " --batch-size 1 --threads 1");
    Programs.await(
        "the first files",
        Duration.ofMinutes(2),
        () -> desk.resolve("copy").toFile().list().length > 10);
    process.destroy();
    assertThat(process.onExit().join().exitValue()).isEqualTo(143);
    assertThat(succeed("drover status")).contains("stopped");
    assertThat(Json.object(succeed(run)))
        .containsEntry("status", "complete")
        .doesNotContainEntry("unchanged", 0);
    assertThat(succeed("diff -r share copy")).isEmpty();
  }

  @Test
  void aNewPluginProjectBuildsAndLoadsFromOutside() throws IOException {
    assertThat(home.resolve("sdk/javadoc/index.html")).exists();
    succeed("drover init plugin && cd my-plugin && mvn -B -q package -Dtest=ZipSourceTest");
    assertThat(succeed("DROVER_PLUGINS=my-plugin/target drover describe HashSink"))
        .contains("directory");
  }
}
