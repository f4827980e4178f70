package dev.drover.mail.pdf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.drover.api.Bytes;
import dev.drover.api.ItemException;
import dev.drover.mail.mime.ReadableMessage;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.Jsoup;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;

/**
 * Builds the HTML to print. A message's own is never passed on: its text and its known elements are
 * copied into ours.
 */
final class Page {
  private static final String NO_BREAK_SPACE = "\u00A0";
  private static final int DEEPEST = 150;
  private static final int MOST_ELEMENTS = 30_000;
  private static final int MOST_LINES = 100_000;

  /** The message's HTML cannot be laid out safely. */
  static final class TooComplex extends RuntimeException {
    TooComplex() {
      super(null, null, false, false);
    }
  }

  private final org.jsoup.nodes.Document html = org.jsoup.nodes.Document.createShell("");
  private final ReadableMessage message;
  private final Fonts.Choice fonts;
  private final Pictures pictures;
  private final boolean plain;
  private final Set<ReadableMessage.Attached> shown = new HashSet<>();
  private int elements;
  private int lines;

  /** If {@code plain}, only the text of any HTML is kept. */
  Page(ReadableMessage message, Fonts.Choice fonts, Consumer<String> warnings, boolean plain) {
    this.message = message;
    this.fonts = fonts;
    this.plain = plain;
    pictures = new Pictures(warnings);
  }

  org.jsoup.nodes.Document build(MailToPdf.Paper paper) throws IOException {
    Element headers = html.body().appendElement("div").id("headers");
    Element own = html.head().appendElement("style");
    message
        .headers()
        .forEach(
            (name, value) -> {
              if (name.equals("Subject")) {
                headers.appendElement("div").id("subject").text(fonts.printable(value));
              } else {
                field(headers, name, value);
              }
            });
    Set<String> referred = new HashSet<>();
    message
        .parts()
        .forEach(
            part -> {
              if (part instanceof ReadableMessage.Text text && text.html() && !plain) {
                Pattern.compile("(?i)cid:([^\"'\\s>)]+)")
                    .matcher(text.text())
                    .results()
                    .forEach(found -> referred.add(found.group(1)));
              }
            });
    for (ReadableMessage.Part part : message.parts()) {
      if (part instanceof ReadableMessage.Text text) {
        addText(text);
      } else if (part instanceof ReadableMessage.Attached file
          && file.inline()
          && file.type().startsWith("image/")
          && !referred.contains(idOf(file))) {
        picture(file, 0).ifPresent(html.body().appendElement("div")::appendChild);
      }
    }
    String names =
        files()
            .filter(file -> !shown.contains(file) || !file.inline())
            .map(ReadableMessage.Attached::name)
            .collect(Collectors.joining(", "));
    if (!names.isEmpty()) {
      field(headers, "Attachments", fonts.spelt(names));
    }
    own.appendChild(
        new DataNode(
            IOUtils.resourceToString("/dev/drover/mail/pdf/page.css", UTF_8)
                + "@page { size: "
                + paper.name().toLowerCase(Locale.ROOT)
                + "; }"
                + fonts.css()));
    return html;
  }

  private void field(Element headers, String name, String value) {
    Element row = headers.appendElement("table").appendElement("tr");
    row.appendElement("td").addClass("name").text(name);
    row.appendElement("td")
        .text(fonts.printable(value.isBlank() ? NO_BREAK_SPACE : value.replace("\":;", "\"")));
  }

  private Stream<ReadableMessage.Attached> files() {
    return message.parts().stream()
        .filter(ReadableMessage.Attached.class::isInstance)
        .map(ReadableMessage.Attached.class::cast);
  }

  private static String idOf(ReadableMessage.Attached file) {
    return requireNonNullElse(file.contentId(), file.name()).replaceAll("^<|>$", "");
  }

  private Optional<Element> picture(ReadableMessage.Attached file, int width) throws IOException {
    Optional<Element> picture = pictures.of(file.bytes(), width);
    picture.ifPresent(any -> shown.add(file));
    return picture;
  }

  private void addText(ReadableMessage.Text text) throws IOException {
    Element part = html.body().appendElement("div").id("part" + html.body().childNodeSize());
    if (!text.html()) {
      addLines(part, text.text());
      return;
    }
    org.jsoup.nodes.Document given = Jsoup.parse(text.text());
    given.body().insertChildren(0, given.head().select("noscript, noframes"));
    if (plain) {
      addLines(part, MessageHtml.textOf(given.body()));
      return;
    }
    html.head()
        .appendElement("style")
        .appendChild(
            new DataNode(
                Styles.sheet(
                    given.select("style").stream()
                        .map(Element::data)
                        .collect(Collectors.joining("\n")),
                    part.id())));
    copy(given.body(), part, 0);
  }

  /** A block for each line, since the time to break a text into lines grows with its square. */
  private void addLines(Element part, String text) {
    lines += Math.max(StringUtils.countMatches(text, '\n'), StringUtils.countMatches(text, '\r'));
    if (lines > MOST_LINES) {
      throw new ItemException(
          "too-large",
          "Its text passes the limit of %d lines. Deliver it as it is, with onError."
              .formatted(MOST_LINES));
    }
    part.addClass("plain");
    for (String line :
        fonts.printable(text.replaceAll("\r(?!\n)", "\n")).stripTrailing().split("\n", -1)) {
      for (int at = 0; at == 0 || at < line.length(); at = end(line, at)) {
        part.appendElement("div")
            .attr("dir", "auto")
            .text(line.isBlank() ? NO_BREAK_SPACE : line.substring(at, end(line, at)));
      }
    }
  }

  private static int end(String line, int from) {
    int limit = from + 5000;
    if (limit >= line.length()) {
      return Math.max(1, line.length());
    }
    int space = line.lastIndexOf(' ', limit);
    return space > from
        ? space + 1
        : Character.isLowSurrogate(line.charAt(limit)) ? limit + 1 : limit;
  }

  private void copy(Node from, Element to, int depth) throws IOException {
    for (Node node : from.childNodes()) {
      if (node instanceof TextNode text) {
        elements +=
            to.closest("pre") == null ? 0 : StringUtils.countMatches(text.getWholeText(), '\n');
        if (elements > MOST_ELEMENTS) {
          throw new TooComplex();
        }
        to.appendText(fonts.printable(text.getWholeText()));
      } else if (node instanceof DataNode raw) {
        to.appendText(fonts.printable(raw.getWholeData()));
      } else if (node instanceof Element element && MessageHtml.showsText(element)) {
        if (depth > DEEPEST || ++elements > MOST_ELEMENTS) {
          throw new TooComplex();
        }
        if (element.nameIs("img")) {
          addImage(element, to);
        } else if (element.nameIs("input")) {
          to.appendText(fonts.printable(MessageHtml.ownWords(element)));
        } else {
          copy(element, MessageHtml.likeness(element).appendTo(to), depth + 1);
        }
      }
    }
  }

  private void addImage(Element given, Element to) throws IOException {
    String source = given.attr("src").strip();
    int width = MessageHtml.number(given, "width");
    Optional<Element> image = Optional.empty();
    Optional<ReadableMessage.Attached> file =
        files()
            .filter(
                each -> source.equalsIgnoreCase("cid:" + idOf(each)) || source.equals(each.name()))
            .findFirst();
    if (file.isPresent()) {
      image = picture(file.get(), width);
    } else if (source.regionMatches(true, 0, "data:", 0, 5) && source.contains(";base64,")) {
      image =
          pictures.of(
              Bytes.of(
                  org.apache.commons.codec.binary.Base64.decodeBase64(
                      source.substring(source.indexOf(',') + 1))),
              width);
    }
    to.appendChild(
        image
            .map(Node.class::cast)
            .orElseGet(() -> new TextNode(fonts.printable(MessageHtml.ownWords(given)))));
  }
}
