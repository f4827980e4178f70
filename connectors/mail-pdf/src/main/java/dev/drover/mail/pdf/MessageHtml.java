package dev.drover.mail.pdf;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;

/** What is taken from a message's own HTML: its words, and harmless likenesses of its elements. */
final class MessageHtml {
  private static final int WIDEST_SPAN = 50;

  private static final Map<String, String> NUMERALS =
      Map.of("a", "lower-alpha", "A", "upper-alpha", "i", "lower-roman", "I", "upper-roman");

  private static final Set<String> KEPT =
      Set.of(
          "a",
          "b",
          "big",
          "blockquote",
          "br",
          "caption",
          "center",
          "code",
          "dd",
          "del",
          "div",
          "dl",
          "dt",
          "em",
          "h1",
          "h2",
          "h3",
          "h4",
          "h5",
          "h6",
          "hr",
          "i",
          "ins",
          "li",
          "ol",
          "p",
          "pre",
          "s",
          "small",
          "strike",
          "strong",
          "sub",
          "sup",
          "table",
          "tbody",
          "td",
          "tfoot",
          "th",
          "thead",
          "tr",
          "tt",
          "u",
          "ul");

  private static final Set<String> NO_TEXT = Set.of("script", "style", "title", "template", "xml");

  private MessageHtml() {}

  /** False for an element such as a script. */
  static boolean showsText(Element element) {
    return !NO_TEXT.contains(element.normalName());
  }

  /** The words that a {@link Page} would keep. */
  static String textOf(Element body) {
    StringBuilder text = new StringBuilder();
    body.filter(
        (node, depth) -> {
          if (node instanceof TextNode words) {
            Element parent = words.parent();
            text.append(
                parent != null && parent.tag().preserveWhitespace()
                    ? words.getWholeText()
                    : words.text());
          } else if (node instanceof DataNode raw) {
            text.append(raw.getWholeData());
          } else if (node instanceof Element element) {
            if (!showsText(element)) {
              return NodeFilter.FilterResult.SKIP_ENTIRELY;
            }
            text.append(
                    element.nameIs("td") || element.nameIs("th")
                        ? " "
                        : element.isBlock() || element.nameIs("br") ? "\n" : "")
                .append(ownWords(element));
          }
          return NodeFilter.FilterResult.CONTINUE;
        });
    return text.toString().replaceAll("\n\\s*\n", "\n");
  }

  /** What a field holds, or what a picture is said to show. */
  static String ownWords(Element element) {
    if (element.nameIs("input")) {
      return element.attr("type").equalsIgnoreCase("hidden") ? "" : element.attr("value");
    }
    return element.nameIs("img") && !element.attr("alt").isBlank()
        ? "[" + element.attr("alt") + "]"
        : "";
  }

  static Element likeness(Element given) {
    String name = given.normalName();
    // A table's head would be printed again on every page.
    Element copy =
        new Element(
            name.equals("thead") || name.equals("tfoot")
                ? "tbody"
                : KEPT.contains(name) ? name : given.isBlock() ? "div" : "span");
    Element table = name.equals("td") || name.equals("th") ? given.closest("table") : null;
    copy.attr(
        "style",
        Styles.declarations(
            "color:%s;background-color:%s;text-align:%s;list-style-type:%s;%s;%s"
                .formatted(
                    given.attr("color"),
                    given.attr("bgcolor"),
                    name.equals("table") ? "" : given.attr("align"),
                    NUMERALS.getOrDefault(given.attr("type"), ""),
                    table != null && table.attr("border").matches("[1-9]\\d*")
                        ? "border:1px solid gray"
                        : "",
                    given.attr("style"))));
    copy.attr("class", given.className().replaceAll("\\b(name|plain)\\b", ""));
    for (String span : List.of("colspan", "rowspan")) {
      if (number(given, span) > 1) {
        copy.attr(span, String.valueOf(Math.min(WIDEST_SPAN, number(given, span))));
      }
    }
    for (String place : List.of("start", "value")) {
      if (given.hasAttr(place)) {
        copy.attr(place, String.valueOf(number(given, place)));
      }
    }
    if (given.attr("dir").matches("(?i)rtl|ltr")) {
      copy.attr("dir", given.attr("dir").toLowerCase(Locale.ROOT));
    }
    if (name.equals("a") && given.attr("href").matches("(?i)(https?://|mailto:)[!-~]{1,2000}")) {
      copy.attr("href", given.attr("href"));
    }
    return copy;
  }

  static int number(Element element, String attribute) {
    return NumberUtils.toInt(element.attr(attribute).replace("px", "").strip());
  }
}
