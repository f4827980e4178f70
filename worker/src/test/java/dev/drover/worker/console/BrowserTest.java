package dev.drover.worker.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.testkit.PostgresServer;
import dev.drover.testkit.Programs;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The console in headless Chromium. Given both programs' paths, Selenium downloads nothing. */
class BrowserTest {
  private static ChromeDriver browser;

  @TempDir Path folder;
  private TestServer worker;

  @BeforeAll
  static void openBrowser() {
    System.setProperty("SE_OFFLINE", "true");
    System.setProperty("SE_AVOID_STATS", "true");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Programs.require("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,800");
    if (Programs.isRoot()) {
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.require("chromedriver").toFile())
                .build(),
            options);
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  private void logInByKeyboard(String... flags) throws IOException {
    System.setProperty("drover.home", "..");
    worker = TestServer.in(folder, flags);
    browser.get(worker.url());
    browser.findElement(By.name("token")).sendKeys(TestClient.TOKEN, Keys.ENTER);
    see("main", "There is no map yet");
  }

  @AfterEach
  void stop() {
    System.clearProperty("drover.home");
    browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    List<String> complaints =
        browser.manage().logs().get("browser").getAll().stream()
            .map(Object::toString)
            .filter(line -> line.contains("Content Security Policy") || line.contains("Uncaught"))
            .toList();
    browser.get("about:blank");
    worker.close();
    assertThat(complaints).isEmpty();
  }

  private Path write(String name) throws IOException {
    return TestMaps.write(folder, name, name);
  }

  @Test
  void aMigrationWithAWrongRuleAndADamagedCopyReachesSignOff() throws IOException {
    for (String name : List.of("a.pdf", "b.pdf", "c.pdf", "litter.tmp")) {
      write(name);
    }
    Path out = folder.resolve("out");
    logInByKeyboard();
    press("#begin");
    press("#starter-share-to-files");
    press("#add-steps-0");
    press("#pick-Filter");
    see("#status", "1 problem");
    type("#field-steps-0-keep", "name != 'c.pdf'" + Keys.ENTER);
    see("#status", "Valid");
    press("#preview");
    type("#try-out", out.toString());
    type("#try-share", folder.resolve("share").toString() + Keys.ENTER);
    see("#trial-result", out.resolve("a.pdf").toString());
    press("#trial-close");
    press("#save");
    press("#to-map");
    type("#param-out", out.toString());
    type("#param-share", folder.resolve("share").toString() + Keys.ENTER);
    press("#scan");
    see("#see-inventory", "4 items");
    type("#pilot-size", "1" + Keys.ENTER);
    see("#count-pending", "3");
    press("#load");
    see("#count-inTarget", "3");
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.pdf", "b.pdf", "litter.tmp");

    press("#edit");
    press("#node-steps-0");
    type("#field-steps-0-keep", "name != 'litter.tmp'");
    press("#save");
    see("#message", "Saved");
    assertThat(folder.resolve("maps/share-to-files.json"))
        .content()
        .startsWith("// Copies a file share");
    browser.navigate().back();
    press("#remedy-olderRules");
    press("#remedy-leftOut");
    see("#removal", "litter.tmp");
    assertThat(out.resolve("litter.tmp")).exists();
    press("#confirm");
    see("#outcome", "Removed 1 document");

    Files.writeString(out.resolve("b.pdf"), "damaged");
    press("#signoff");
    press("#review-different");
    see("#findings", "b.pdf");
    press("#repair");
    see("#verdict", "Complete and verified");
    assertThat(worker.get(browser.findElement(By.id("certificate")).getDomAttribute("href")).body())
        .contains("Complete and verified");
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.pdf", "b.pdf", "c.pdf");
    assertThat(out.resolve("b.pdf")).hasContent("b.pdf");
  }

  @Test
  void onPostgresAndAPhoneAWaveIsSignedOffAndMarkupStaysText() throws IOException {
    write("ada/Résumé " + TestMaps.MARKUP + ".txt");
    Path csv = Files.writeString(folder.resolve("users.csv"), "user\nada\nbob\n");
    try (PostgresServer postgres = PostgresServer.start()) {
      browser.executeCdpCommand(
          "Emulation.setDeviceMetricsOverride",
          Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", false));
      logInByKeyboard("--ledger", postgres.newLedger());
      new TestMaps(folder)
          .map(
              "homes",
              Map.of(
                  "description",
                  TestMaps.MARKUP,
                  "parameters",
                  TestMaps.required("user"),
                  "source",
                  TestMap.type("FileSource", "directory", folder + "/share/${param.user}"),
                  "steps",
                  List.of(
                      TestMap.type(
                          "FileSink",
                          "id",
                          TestMaps.MARKUP,
                          "directory",
                          folder + "/out/${param.user}"))));
      browser.get(worker.url() + "/editor?file=homes.json");
      see("#flow", TestMaps.MARKUP);
      browser.get(worker.url() + "/maps/homes");
      see("main", TestMaps.MARKUP);
      press("#new-wave");
      type("#name", TestMaps.MARKUP);
      browser.findElement(By.id("file")).sendKeys(csv.toString());
      press("#make");
      press("#run");
      see("#count-inProgress", "1");
      see("#jobs tbody tr", "Needs attention");
      write("bob/letter.txt");
      press("#jobs a");
      press("#resume");
      see("#count-inTarget", "1");
      press("#up");
      press("a[id^=wave-]");
      press("#signoff");
      see("#verdict", "Every job is complete and verified");
      assertThat(
              worker.get(browser.findElement(By.id("certificate")).getDomAttribute("href")).body())
          .contains("Every job is signed off")
          .doesNotContain("<img");
      type("#find", "RESUME" + Keys.ENTER);
      press("#hits a");
      see(".receipt", TestMaps.MARKUP);
      press(".receipt a");
      see(".flow", TestMaps.MARKUP);
      press("#log-out");
      see("main", "Token");
      worker.close();
    }
  }

  /**
   * Waits for a text, and checks that the page holds no element of a user's making and fits the
   * window.
   */
  private static void see(String selector, String text) {
    TestClient.await(
        selector + " to show " + text,
        () -> browser.findElement(By.cssSelector(selector)).getText().contains(text));
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
  }

  private static void press(String selector) {
    TestClient.await(
        selector,
        () -> {
          browser.findElement(By.cssSelector(selector)).sendKeys(Keys.ENTER);
          return true;
        });
  }

  private static void type(String selector, String text) {
    TestClient.await(
        selector,
        () -> {
          browser
              .findElement(By.cssSelector(selector))
              .sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
          return true;
        });
  }
}
