package dev.drover.transform;

import static dev.drover.testkit.TestMap.type;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.drover.api.Document;
import dev.drover.engine.ledger.RunSummary;
import dev.drover.engine.report.ReportLine;
import dev.drover.testkit.TestMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnzipTest extends SourceFolder {
  private static final byte[] TEXT = "some text".getBytes(UTF_8);

  /** Changes a field of the last entry in the archive's list of entries. */
  private static byte[] declaring(byte[] zip, int offset, int value) {
    int entry = new String(zip, ISO_8859_1).lastIndexOf("PK\1\2");
    return ByteBuffer.wrap(zip.clone())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(entry + offset, value)
        .array();
  }

  private static Map<String, String> errors(TestMap map) {
    map.run();
    return map.report().stream()
        .filter(line -> line.error() != null)
        .collect(Collectors.toMap(ReportLine::key, ReportLine::error));
  }

  @Test
  void entriesBecomeChildrenBelowTheArchivesName() throws IOException {
    put(
        "Box.ZIP",
        zip(
            Map.of(
                "empty/",
                new byte[0],
                "a\\b.txt",
                TEXT,
                "../../up.txt",
                TEXT,
                "inner.zip",
                zip(Map.of("c.txt", TEXT)))));
    put("plain.docx", zip(Map.of("word/document.xml", TEXT)));
    TestMap map = map(type("Unzip"));
    map.complete();
    assertThat(captured.documents())
        .extracting(Document::parent, each -> String.join("/", each.folder()), Document::name)
        .containsExactly(
            tuple(null, "", "Box.ZIP"),
            tuple("Box.ZIP", "Box", "up.txt"),
            tuple("Box.ZIP", "Box/a", "b.txt"),
            tuple("Box.ZIP", "Box", "inner.zip"),
            tuple("Box.ZIP#inner.zip", "Box/inner", "c.txt"),
            tuple(null, "", "plain.docx"));
    assertThat(text(document("Box.ZIP#inner.zip#c.txt").contents().get(0))).isEqualTo("some text");
    assertThat(map.complete().unchanged()).isEqualTo(2);
  }

  @Test
  void eachLimitIsNamed() throws IOException {
    put("within.zip", zip(Map.of("a", new byte[512], "b", new byte[512])));
    put("many.zip", zip(Map.of("a", TEXT, "b", TEXT, "c", TEXT)));
    put("large.zip", zip(Map.of("a", new byte[1025])));
    put("deep.zip", zip(Map.of("a.zip", zip(Map.of("b", TEXT)))));
    Map<String, String> errors =
        errors(
            map(
                type(
                    "Unzip",
                    "keepArchive",
                    false,
                    "maxEntries",
                    2,
                    "maxSize",
                    "1KB",
                    "maxDepth",
                    1)));
    assertThat(errors.get("many.zip")).contains("maxEntries, 2");
    assertThat(errors.get("large.zip")).contains("maxSize, 1.0 KiB");
    assertThat(errors.get("deep.zip")).contains("maxDepth, 1");
    assertThat(captured.documents())
        .map(Document::key)
        .containsExactly("within.zip#a", "within.zip#b");
  }

  @Test
  void aDamagedOrLyingArchiveDeliversNothingOfTheEntry() throws IOException {
    byte[] zip = zip(Map.of("a", new byte[100_000]));
    put("cut.zip", Arrays.copyOf(zip, 60));
    put("locked.zip", declaring(zip, 8, 0x0008_0001));
    put("checksum.zip", declaring(zip, 16, 7));
    put("understated.zip", declaring(zip, 24, 10));
    put("bomb.zip", declaring(zip, 24, 2_000_000_000));
    Map<String, String> errors = errors(map(type("Unzip", "keepArchive", false)));
    assertThat(errors.get("cut.zip")).contains("Cannot unpack cut.zip");
    assertThat(errors.get("locked.zip")).contains("password");
    assertThat(errors.get("checksum.zip")).contains("does not match its checksum");
    assertThat(errors.get("understated.zip")).contains("longer than the archive says");
    assertThat(errors.get("bomb.zip")).contains("maxRatio, 200");
    assertThat(captured.documents()).isEmpty();
  }

  @Test
  void namesInAnotherEncodingNameTheOption() throws IOException {
    put("old.zip", zip(Charset.forName("IBM437"), Map.of("Größe.txt", TEXT)));
    assertThat(errors(map(type("Unzip"))).get("old.zip")).contains("option encoding");
    map(type("Unzip", "keepArchive", false, "encoding", "IBM437")).complete();
    assertThat(captured.documents()).map(Document::name).containsExactly("Größe.txt");
  }

  @Test
  void zip64PlaceholdersAreNotTakenForTheSizeOfTheList() throws IOException {
    byte[] plain = zip(Map.of("a", TEXT));
    int end = plain.length - 22;
    ByteBuffer old = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer zip =
        ByteBuffer.allocate(end + 56 + 20 + 22).order(ByteOrder.LITTLE_ENDIAN).put(plain, 0, end);
    zip.putInt(0x06064b50).putLong(44).putInt(0x002d002d).putLong(0).putLong(1).putLong(1);
    zip.putLong(old.getInt(end + 12)).putLong(old.getInt(end + 16));
    zip.putInt(0x07064b50).putInt(0).putLong(end).putInt(1);
    zip.putInt(0x06054b50).putInt(0).putInt(-1).putInt(-1).putInt(-1);
    put("wide.zip", zip.array());
    assertThat(map(type("Unzip")).complete().documents()).isEqualTo(2);
  }

  @Test
  void aBatchOfArchivesIsCommittedBeforeItsEntriesFillTheHeap() throws IOException {
    byte[] wide =
        zip(
            IntStream.range(0, 2600)
                .boxed()
                .collect(Collectors.toMap(String::valueOf, any -> TEXT)));
    put("a.zip", wide);
    put("b.zip", wide);
    put("c.txt", TEXT);
    put("d.txt", TEXT);
    // The last item stops the run, which discards whatever is only staged.
    Map<String, Object> fatal =
        type(
            "CsvLookup",
            "when",
            "name == 'd.txt'",
            "file",
            folder.resolve("none.csv"),
            "key",
            "a",
            "keyColumn",
            "a",
            "properties",
            Map.of("b", "b"));
    RunSummary run = map(type("Unzip"), fatal).run();
    assertThat(run.error()).contains("none.csv");
    assertThat(List.of(run.delivered(), run.pending(), run.documents()))
        .containsExactly(2L, 2L, 5202L);
  }

  @Test
  void aLimitThatInnerArchivesPassFailsTheOuterOneBeforeAnythingIsWritten() throws IOException {
    byte[] inner = zip(Map.of("a", new byte[4000]));
    put("outer.zip", zip(Map.of("1.zip", inner, "2.zip", inner, "3.zip", inner)));
    put("deep.zip", zip(Map.of("a", TEXT, "b/".repeat(20_000) + "c", TEXT)));
    put("holder.zip", zip(Map.of("a", TEXT, "cut.zip", Arrays.copyOf(inner, 40))));
    Map<String, String> errors = errors(map(type("Unzip", "maxSize", "10KB")));
    assertThat(errors.get("outer.zip")).contains("The archive outer.zip expands");
    assertThat(errors.get("deep.zip")).contains("limit of 100 folders");
    assertThat(errors.get("holder.zip")).contains("cut.zip in holder.zip");
    assertThat(captured.documents()).isEmpty();
  }

  @Test
  void anArchiveThatCannotBeOpenedCanBeDeliveredWhole() throws IOException {
    byte[] zip = zip(Map.of("a", TEXT, "b", TEXT));
    put("checksum.zip", declaring(zip, 16, 7));
    put("deep.zip", zip(Map.of("1.zip", zip(Map.of("2.zip", zip)))));
    put("outer.zip", zip(Map.of("good", TEXT, "locked.zip", declaring(zip, 8, 0x0008_0001))));
    TestMap map = map(type("Unzip", "keepArchive", false, "maxDepth", 2, "onFailure", "flag"));
    map.complete();
    assertThat(captured.documents())
        .map(Document::key)
        .containsExactly("checksum.zip", "deep.zip", "outer.zip#good", "outer.zip#locked.zip");
    assertThat(map.report())
        .isNotEmpty()
        .allMatch(line -> line.warning().contains("was not unpacked"));
  }

  @Test
  void anEntryWithNoDateHasItsArchives() throws IOException {
    put("box.zip", declaring(zip(Map.of("a", TEXT)), 12, 0));
    map(type("Unzip")).complete();
    assertThat(document("box.zip#a").modified()).isEqualTo(document("box.zip").modified());
  }

  @Test
  void emptyFoldersThatNoCopyHoldsBlockSignOff() throws IOException {
    put(
        "box.zip",
        zip(
            Map.of(
                "full/",
                new byte[0],
                "full/a.txt",
                TEXT,
                "top/",
                new byte[0],
                "top/empty/",
                new byte[0])));
    TestMap map = map(type("Unzip", "keepArchive", false));
    map.run();
    assertThat(map.signOff().reservations())
        .singleElement()
        .satisfies(
            each -> {
              assertThat(each.kind()).isEqualTo("notCopied");
              assertThat(each.message()).contains("box.zip: 1, such as top/empty/");
            });

    map = map(type("Unzip"));
    map.redeliver();
    assertThat(map.signOff().reservations()).isEmpty();
  }
}
