package dev.drover.mail.imap.protocol;

import dev.drover.api.Connection.Setting;
import dev.drover.api.Validation;
import dev.drover.support.Loopback;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Jakarta Mail's session properties: Drover's defaults, then the JVM's, then the map's. */
public final class SessionProperties {
  public static final int ADVISED_FETCH_SIZE = 1 << 20;

  private static final String DEFAULT = "default";
  private static final String MAP = "map";
  private static final String DEBUG = "mail.debug";
  private static final int LEAST_FETCH_SIZE = 1024;
  private static final List<String> TIMEOUTS =
      List.of("connectiontimeout", "timeout", "writetimeout");
  private static final List<String> SWITCHES =
      List.of(
          "partialfetch",
          "compress.enable",
          "starttls.enable",
          "starttls.required",
          "ssl.enable",
          "ssl.checkserveridentity");

  /** The rest configure the library's folders and message cache, which Drover does not use. */
  private static final String EFFECTIVE =
      "fetchsize|partialfetch|port|(connection|write)?timeout|local(address|port)|compress\\.enable"
          + "|starttls\\.(enable|required)|auth\\.mechanisms|auth\\.ntlm\\..*|sasl\\.authorizationid"
          + "|usesocketchannels|(ssl|socketFactory|proxy|socks)\\..*";

  private final String protocol;
  private final Map<String, Setting> settings = new TreeMap<>();

  public SessionProperties(String protocol, String host, Properties jvm, Map<String, String> map) {
    this.protocol = protocol;
    put(key("fetchsize"), String.valueOf(ADVISED_FETCH_SIZE), DEFAULT);
    put(key("connectiontimeout"), "20000", DEFAULT);
    put(key("timeout"), "120000", DEFAULT);
    put(key("writetimeout"), "120000", DEFAULT);
    put(key("ssl.checkserveridentity"), "true", DEFAULT);
    put(key("socketFactory.fallback"), "false", DEFAULT);
    if (protocol.equals("imap")) {
      put(key("starttls.enable"), "true", DEFAULT);
    }
    for (String name : jvm.stringPropertyNames()) {
      if (name.startsWith("mail.imap") || name.equals(DEBUG)) {
        put(name, jvm.getProperty(name), "JVM flag");
      }
    }
    map.forEach((name, value) -> put(name, value, MAP));
    boolean local =
        Loopback.is(host)
            && Stream.of(text("proxy.host"), text("socks.host"))
                .allMatch(proxy -> proxy.isEmpty() || Loopback.is(proxy));
    if (!local && isOn("starttls.enable") && text("starttls.required").isEmpty()) {
      put(key("starttls.required"), "true", DEFAULT);
    }
  }

  private void put(String name, String value, String origin) {
    settings.put(name, new Setting(name, value.strip(), origin));
  }

  String prefix() {
    return "mail." + protocol;
  }

  public String key(String name) {
    return prefix() + "." + name;
  }

  public String text(String name) {
    Setting setting = settings.get(key(name));
    return setting == null ? "" : setting.value();
  }

  public boolean isOn(String name) {
    return text(name).equalsIgnoreCase("true");
  }

  /** Zero if it is absent or no number, which {@link #validate} reports. */
  int number(String name) {
    try {
      return Integer.parseInt(text(name));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  public int fetchSize() {
    return number("fetchsize");
  }

  boolean fetchesInWindows() {
    return !text("partialfetch").equalsIgnoreCase("false");
  }

  boolean logsConversation() {
    return settings.containsKey(DEBUG) && Boolean.parseBoolean(settings.get(DEBUG).value());
  }

  boolean startsWithTls() {
    return protocol.equals("imaps") || isOn("ssl.enable");
  }

  public int port() {
    int usual = startsWithTls() ? 993 : 143;
    return number("port") > 0 ? number("port") : usual;
  }

  Properties forLibrary() {
    Properties properties = new Properties();
    for (Setting setting : settings.values()) {
      properties.put(setting.name(), setting.value());
      // The library reads these under "imap", whichever protocol is in use.
      if (setting.name().startsWith(key("auth.ntlm."))) {
        properties.put(setting.name().replace(prefix(), "mail.imap"), setting.value());
      }
    }
    if (startsWithTls() && !choosesSockets()) {
      properties.put(key("socketFactory"), new BufferedSockets());
    }
    return properties;
  }

  private boolean choosesSockets() {
    return settings.values().stream()
        .filter(setting -> !setting.origin().equals(DEFAULT))
        .anyMatch(setting -> setting.name().matches("(?i).*(socket|socks).*"));
  }

  public List<Setting> settings() {
    return settings.values().stream()
        .filter(setting -> setting.name().startsWith(key("")) || setting.name().equals(DEBUG))
        .map(it -> it.name().endsWith("password") ? new Setting(it.name(), "***", it.origin()) : it)
        .toList();
  }

  public void validate(Validation validation) {
    if (fetchSize() < LEAST_FETCH_SIZE) {
      refuse(
          validation,
          "fetchsize",
          "a number of bytes from " + LEAST_FETCH_SIZE + " up, such as " + ADVISED_FETCH_SIZE);
    }
    for (String timeout : TIMEOUTS) {
      if (number(timeout) <= 0) {
        refuse(
            validation,
            timeout,
            "a number of milliseconds above 0, so that a stalled server cannot hold the run for ever");
      }
    }
    for (String name : SWITCHES) {
      if (!List.of("", "true", "false").contains(text(name).toLowerCase(Locale.ROOT))) {
        refuse(validation, name, "true or false");
      }
    }
    settings.values().stream()
        .filter(setting -> !setting.origin().equals(DEFAULT))
        .forEach(setting -> warnIfIdle(setting, validation));
  }

  private void refuse(Validation validation, String name, String wanted) {
    String origin = Objects.requireNonNull(settings.get(key(name))).origin();
    validation.error(
        "extendedProperties",
        "%s (from the %s) is \"%s\". It must be %s."
            .formatted(key(name), origin, text(name), wanted));
  }

  private void warnIfIdle(Setting setting, Validation validation) {
    String name = setting.name();
    String other = protocol.equals("imap") ? "mail.imaps." : "mail.imap.";
    if (name.startsWith(other)) {
      String meant = key(name.substring(other.length()));
      Setting right = settings.get(meant);
      if (right == null || right.origin().equals(DEFAULT)) {
        validation.warn(
            "extendedProperties",
            "%s (from the %s) does nothing with the protocol %s. Write %s."
                .formatted(name, setting.origin(), protocol, meant));
      }
    } else if (setting.origin().equals(MAP)
        && !name.equals(DEBUG)
        && !(name.startsWith(key("")) && name.substring(key("").length()).matches(EFFECTIVE))) {
      validation.warn(
          "extendedProperties",
          name + " has no effect in Drover. Check its spelling, or remove it.");
    }
  }
}
