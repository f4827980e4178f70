package dev.drover.worker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginProjectTest {
  @TempDir Path home;

  private void build(String name, int day) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(Files.createFile(file), FileTime.from(day, TimeUnit.DAYS));
  }

  @Test
  void aCheckoutGivesTheTestKitThatWasBuiltLast() throws IOException {
    Files.createFile(home.resolve("pom.xml"));
    build("examples/plugin/src/Example.java", 1);
    build("worker/target/lib/drover-engine-0.10.0.jar", 3);
    // The newest is neither the first nor the last, by name or by creation.
    build("connectors/testkit/target/drover-testkit-0.1.0.jar", 1);
    build("connectors/testkit/target/drover-testkit-0.10.0.jar", 3);
    build("connectors/testkit/target/drover-testkit-0.9.0.jar", 2);

    PluginProject.write(home, home.resolve("project"));

    assertThat(home.resolve("project/pom.xml"))
        .content()
        .contains("drover-testkit-0.10.0.jar")
        .doesNotContain("drover-testkit-0.1.0.jar", "drover-testkit-0.9.0.jar");
  }
}
