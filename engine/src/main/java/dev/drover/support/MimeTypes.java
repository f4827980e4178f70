package dev.drover.support;

import dev.drover.api.Content;
import java.net.URLConnection;
import java.util.regex.Pattern;

/** MIME types for contents that come with none, or with a malformed one. */
public final class MimeTypes {
  private static final Pattern WELL_FORMED = Pattern.compile("[\\w.+-]+/[\\w.+-]+");

  private MimeTypes() {}

  /** By a file's extension. */
  public static String ofName(String name) {
    // Java reads the name as a URL.
    String type = URLConnection.guessContentTypeFromName(name.replace('#', '_').replace('?', '_'));
    return type == null ? Content.UNKNOWN_TYPE : type;
  }

  /** The type, if a header can hold it as it is. */
  public static String orUnknown(String type) {
    return WELL_FORMED.matcher(type).matches() ? type : Content.UNKNOWN_TYPE;
  }
}
