package dev.drover.mail.imap;

import dev.drover.api.Bytes;
import dev.drover.api.Claims;
import dev.drover.api.Content;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.Document;
import dev.drover.api.Finding;
import dev.drover.api.ItemException;
import dev.drover.api.Option;
import dev.drover.api.Receipt;
import dev.drover.api.Sink;
import dev.drover.api.Template;
import dev.drover.api.Validation;
import dev.drover.api.Verdict;
import dev.drover.api.Write;
import dev.drover.mail.internal.Messages;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

@Description("Appends messages to an IMAP mailbox, with their folders, flags and arrival times.")
final class MailSink implements Sink {
  record Options(
      @Option("The mailbox.") MailBoxProvider connection,
      @Option(value = "The folder of each message.", fallback = "${folder}") Template folder,
      @Option(
              "New names for folders and what they hold, such as {\"Clients\": \"Work/Clients\"}. A name that ends in / moves only the subfolders.")
          Map<String, String> renameFolders,
      @Option(
              value =
                  "Puts sent mail, drafts, junk, trash and the archive in the folders that the target has for them.",
              fallback = "true")
          boolean matchSpecialUse,
      @Option(
              value =
                  "After a kill or a lost connection, how long the server gets to store what was on its way.",
              fallback = "2s",
              min = 0)
          Duration settleTime) {}

  private final Options options;
  private final TargetFolders folders;

  MailSink(Options options) {
    this.options = options;
    folders =
        new TargetFolders(
            new FolderRules(options.folder(), options.renameFolders(), options.matchSpecialUse()));
  }

  @Override
  public String location() {
    return options.connection().account();
  }

  @Override
  public void validate(Validation validation) {
    if (validation.source().filter(source -> source.location().equals(location())).isPresent()) {
      validation.warn(
          "connection",
          "This is the source's own mailbox. Leave the target folders out of the source, or each run will copy the last one's copies.");
    }
  }

  @Override
  public Batch open(Context context) throws IOException {
    return new MailBatch(session(context), folders, context);
  }

  @Override
  public Bytes asStored(Bytes content) {
    return () -> new CrlfStream(content.open());
  }

  @Override
  public Receipt rehearse(Write write, Context context) throws IOException {
    Content content = Messages.require(write.document());
    ImapSession session = session(context);
    Outgoing.requireRoom(content.size(), session);
    Messages.warnOfOtherFolders(write.document(), context);
    context.warn(
        "A rehearsal cannot tell which messages "
            + location()
            + " holds already, or would refuse.");
    return Receipt.of(Copy.url(location(), folders.of(write.document(), session)));
  }

  @Override
  public Finding find(Receipt intent, Claims claims, Context context) throws IOException {
    Append append = Append.of(intent).orElse(null);
    if (append == null) {
      // It was a change of flags, which is safe to repeat.
      return new Finding.Absent();
    }
    ImapSession session = session(context);
    Finding finding =
        session
            .note(Arrivals.class, () -> new Arrivals(session, options.settleTime()))
            .find(append, claims, context);
    if (append.replaces() != null
        && (finding instanceof Finding.Delivered || finding instanceof Finding.Partial)) {
      new Copies(session, context).removeReplaced(append.replaces());
    }
    return finding;
  }

  @Override
  public Verdict verify(Receipt receipt, Context context) throws IOException {
    return verify(List.of(receipt), context).get(0);
  }

  @Override
  public List<Verdict> verify(List<Receipt> receipts, Context context) throws IOException {
    return new Copies(session(context), context).verify(receipts);
  }

  @Override
  public void remove(Receipt receipt, Context context) throws IOException {
    Copies copies = new Copies(session(context), context);
    Verdict verdict = copies.verify(List.of(receipt)).get(0);
    switch (verdict.state()) {
      case SAME -> copies.remove(Copy.of(receipt));
      case DIFFERENT -> throw ItemException.conflict(receipt.target());
      case UNREADABLE -> throw new ItemException("unreadable", verdict.reason());
      case MISSING -> {}
    }
  }

  /** No message brings an empty folder with it, so those are made here. */
  @Override
  public void finish(boolean complete, Context context) throws IOException {
    if (!complete || !(context.source() instanceof MailSource source)) {
      return;
    }
    FolderChoice choice = source.choice(context.ofSource());
    for (Folder folder : choice.byLabels() ? List.<Folder>of() : choice.folders()) {
      Document sample =
          Document.of("", "")
              .withFolder(folder.path())
              .withProperty(ListedMessage.FOLDER_USE, folder.use());
      if (!folders.isKnownToExist(sample)) {
        createIfEmpty(folder, sample, source, context);
      }
    }
  }

  private void createIfEmpty(Folder folder, Document sample, MailSource source, Context context)
      throws IOException {
    try {
      Folder target = folders.of(sample, session(context));
      if (!folders.isKnownToExist(sample)
          && source.session(context.ofSource()).examine(folder).messages() == 0) {
        folders.open(target, session(context));
      }
    } catch (ItemException e) {
      // With any other failure, the folder's name depends on a message, and there is none.
      if (e.kind().equals(OpenFolder.UNOPENED)) {
        context.discrepancy(String.valueOf(e.getMessage()));
      }
    }
  }

  private ImapSession session(Context context) throws IOException {
    return context.session(options.connection());
  }
}
