package dev.drover.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.api.Bytes;
import dev.drover.api.Content;
import dev.drover.api.Document;
import dev.drover.api.ItemException;
import dev.drover.api.Template;
import dev.drover.engine.map.InvalidMapException;
import dev.drover.testkit.TestMap;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest extends EngineCase {
  private static final Document DOCUMENT =
      Document.of("k", "Q1/report.PDF")
          .withFolder(List.of("a/b", "c"))
          .withProperties(
              Map.of(
                  "subject",
                  "${env.HOME}",
                  "cm:title",
                  "Title",
                  "sent",
                  Instant.parse("2021-12-31T23:30:00Z"),
                  "to",
                  List.of("x", "y"),
                  "pages",
                  12))
          .withContent(Content.primary("application/pdf", 2048, Bytes.of(new byte[0])));

  private Template template(String text) {
    TestMap map =
        map(List.of(TestMap.type("Compute", "value", text), SINK))
            .with("parameters", Map.of("site", "north"));
    return ((Fakes.Compute) map.load().steps().get(0).action()).value();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
      ${param.site}-${prop['cm:title']} -> north-Title
      ${prop.subject} -> ${env.HOME}
      $${name} -> ${name}
      ${formatDate(prop.absent ?? prop.sent, 'yyyy/MM')} -> 2021/12
      ${formatDate(prop.sent, 'yyyy', 'Europe/Paris')} -> 2022
      ${size > 2000 && mimeType == 'application/pdf'} -> true
      ${size(prop.to)} ${join(prop.to, '+')} ${first(prop.to)} ${prop.to[1]} -> 2 x+y x y
      ${lower(extension(name))} ${stem(name)} ${left(name, 2)} -> pdf Q1/report Q1
      ${pad(prop.pages, 4, '0')} -> 0012
      ${addMonths(prop.sent, 2)} ${daysBetween('2021-12-01', prop.sent)} -> 2022-02-28T23:30:00Z 30
      ${addYears(addHours(prop.sent, 1), 10)} -> 2032-01-01T00:30:00Z
      ${last(prop.to)} ${join(sort(distinct([10, 9, 10])), '+')} ${first(matching(prop.to, 'y'))} -> y 9+10 y
      ${stripAccents('Été')} ${formatNumber('1234.565', '#,##0.00', 'de')} -> Ete 1.234,57
      ${join(upper(prop.to), '+')} ${size(replace(prop.to, 'x', 'z'))} -> X+Y 2
      ${'5' * 1 + 2} ${'v' + 2} -> 7 v2
      ${addDays(prop.sent, 10)} -> 2022-01-10T23:30:00Z
      ${name.matches('.*PDF')} ${name.replaceAll('[a-z]', '')} -> true Q1/.PDF
      ${exists('absent') ? 'yes' : 'no'} -> no
      ${name.endsWith('.PDF')} ${name =~ '.*report.*'} ${'x' =~ prop.to} -> true true true
      ${prop.sent > date('2021-01-01')} -> true
      ${env.SURELY_UNSET ?? 'size'} -> size
      ${folder.contains('c')} ${folder[0]} -> true a/b
      ${contains(['doc', 'PDF'], extension(name))} ${contains(['doc'], 'String')} -> true false
      ${folder == ['a/b', 'c']} ${folder != ['a/b', 'c']} ${folder == ['a/b']} -> true false false
      ${[prop.pages] == [12]} ${[prop.pages, 1] == [12, 2]} -> true false
      ${folder =~ 'a.*'} ${folder =~ 'c'} ${folder =~ 'b'} ${folder !~ 'c'} -> true true false false
      ${folder == ''} ${folder != null} -> false true
      ${[] == ''} ${'' != []} -> true false
      """)
  void evaluates(String text, String expected) {
    assertThat(template(text).text(DOCUMENT)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"${folder == 'c'}", "${'c' != folder}", "${[12] == prop.pages}"})
  void aListIsNotComparedWithOneValue(String text) {
    Template template = template(text);
    assertThatThrownBy(() -> template.value(DOCUMENT))
        .isInstanceOf(ItemException.class)
        .hasMessageContaining("contains(list, value)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${prop.absent}",
        "x${prop['absent']}",
        "${prop.absent == 'a'}",
        "${lower(prop.absent)}",
        "${prop.absent + 'a'}",
        "${prop.absent.length()}",
        "${prop.absent > 3 ? 1 : 2}"
      })
  void aMissingPropertyFailsTheItemByName(String text) {
    Template template = template(text);
    assertThatThrownBy(() -> template.value(DOCUMENT))
        .isInstanceOf(ItemException.class)
        .hasMessageContaining("\"absent\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${name.getClass()}",
        "${new('java.io.File', 'x')}",
        "${name.class.name}",
        "${name = 'x'}",
        "${while(true) {}}",
        "${java.lang.System.exit(1)}",
        "${(x -> x)(1)}",
        "${name['class']}",
        "${name.'getClass'()}"
      })
  void reachesNothingOutsideTheSandbox(String text) {
    assertThatThrownBy(() -> template(text).value(DOCUMENT))
        .isInstanceOfAny(InvalidMapException.class, ItemException.class);
  }

  @Test
  void onlyListsAndWrittenSlashesMakeFolders() {
    assertThat(template("top/${folder}/x-${name}").segments(DOCUMENT))
        .containsExactly("top", "a/b", "c", "x-Q1/report.PDF");
    assertThat(template("${folder}/${name}").segments(DOCUMENT.withFolder(List.of())))
        .containsExactly("Q1/report.PDF");
  }

  @Test
  void anyValueStaysTextAndOneSegment() {
    Template plain = template("in/${name}");
    Template computed = template("in/${name + ''}");
    List<String> bits =
        List.of("${", "}", "'", "\"", "/", "\\", "env.HOME", "$", "..", "`", "\n", "#{", "é");
    Random random = new Random(3);
    for (int round = 0; round < 500; round++) {
      String name =
          random
              .ints(1 + random.nextInt(8), 0, bits.size())
              .mapToObj(bits::get)
              .collect(Collectors.joining());
      assertThat(List.of(plain, computed))
          .allSatisfy(
              template ->
                  assertThat(template.segments(DOCUMENT.withName(name)))
                      .containsExactly("in", name));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name =~ '(.*a){20}b'",
        "name !~ '(.*a){20}b'",
        "name.matches('(.*a){20}b')",
        "name.replaceAll('(.*a){20}b', '')",
        "replaceAll(name, '(.*a){20}b', '')"
      })
  void aRunawayPatternFailsItsItem(String expression) {
    Template template = template("${" + expression + "}");
    assertThatThrownBy(() -> template.value(DOCUMENT.withName("a".repeat(60))))
        .isInstanceOf(ItemException.class)
        .hasMessageContaining("takes too long");
  }

  @Test
  void aDayComparesWithATime() {
    Document invoice = DOCUMENT.withProperty("due", LocalDate.of(2024, 1, 1));
    assertThat(
            template(
                    "${prop.due == date('2024-01-01')} ${prop.due >= date('2024-01-01')} ${prop.due < prop.sent}")
                .text(invoice))
        .isEqualTo("true true false");
  }

  @ParameterizedTest
  @CsvSource({
    "prop.sent + 10, addDays",
    "10 + prop.sent, addDays",
    "prop.sent - 10, addDays",
    "(\"2011-02-02\" + 10), addDays",
    "prop.to + 1, join"
  })
  void aSumWithNoMeaningNamesTheFunctionToUse(String expression, String function) {
    Template template = template("${" + expression + "}");
    assertThatThrownBy(() -> template.value(DOCUMENT))
        .isInstanceOf(ItemException.class)
        .hasMessageContaining(function);
  }
}
