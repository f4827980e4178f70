package dev.drover.mail.mime;

import dev.drover.api.Connector;
import dev.drover.api.Plugin;
import java.util.List;

/** The steps that look inside a message. */
public final class MimePlugin implements Plugin {
  @Override
  public List<Class<? extends Connector>> connectors() {
    return List.of(MailParser.class, AttachmentExtractor.class);
  }
}
