package dev.drover.mail.internal;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the {@code =?charset?B?…?=} words of RFC 2047, wherever a writer has put them. */
public final class EncodedWords {
  /** Its groups are the character set, the encoding and the text. */
  public static final Pattern WORD =
      Pattern.compile("=\\?([^?*\\s]++)(?:\\*[^?\\s]*+)?\\?([BbQq])\\?([^?]*+)\\?=");

  private EncodedWords() {}

  /**
   * Neighbouring words in one character set are joined as bytes, since writers cut characters in
   * two. A word that cannot be decoded stays as it is.
   */
  public static String decode(String text, Consumer<String> warnings) {
    if (!text.contains("=?")) {
      return text;
    }
    StringBuilder out = new StringBuilder();
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    String charset = "";
    int done = 0;
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      byte[] bytes;
      try {
        bytes =
            word.group(2).equalsIgnoreCase("B")
                ? Base64.getMimeDecoder().decode(word.group(3).replace("=", ""))
                : unescape(word.group(3).replace('_', ' '), '=');
      } catch (IllegalArgumentException e) {
        warnings.accept("A header holds a broken encoded word, which was left as it is.");
        continue;
      }
      String between = text.substring(done, word.start());
      boolean neighbour = done > 0 && between.isBlank();
      if (!neighbour || !charset.equalsIgnoreCase(word.group(1))) {
        flush(run, charset, out, warnings);
        out.append(neighbour ? "" : between);
      }
      charset = word.group(1);
      run.writeBytes(bytes);
      done = word.end();
    }
    flush(run, charset, out, warnings);
    return out.append(text, done, text.length()).toString();
  }

  /** The bytes of text in which {@code escape} and two hex digits stand for one. */
  public static byte[] unescape(String text, char escape) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    int length = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == escape
          && i + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[i + 1])
          && HexFormat.isHexDigit(bytes[i + 2])) {
        int high = HexFormat.fromHexDigit(bytes[++i]);
        bytes[length++] = (byte) (high << 4 | HexFormat.fromHexDigit(bytes[++i]));
      } else {
        bytes[length++] = bytes[i];
      }
    }
    return Arrays.copyOf(bytes, length);
  }

  /** Decodes bytes by their label, with a warning if it is unknown. */
  public static String text(byte[] bytes, String label, Consumer<String> warnings) {
    if (!label.isEmpty() && Charsets.named(label).isEmpty()) {
      warnings.accept(
          "The character set %.40s is unknown, so some text may be garbled.".formatted(label));
    }
    return Charsets.decode(bytes, label);
  }

  private static void flush(
      ByteArrayOutputStream run, String charset, StringBuilder out, Consumer<String> warnings) {
    if (run.size() > 0) {
      out.append(text(run.toByteArray(), charset, warnings));
      run.reset();
    }
  }
}
