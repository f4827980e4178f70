package dev.drover.smb.source;

import dev.drover.api.Claims;
import dev.drover.api.Context;
import dev.drover.api.Description;
import dev.drover.api.FatalException;
import dev.drover.api.Item;
import dev.drover.api.ItemException;
import dev.drover.api.Option;
import dev.drover.api.Source;
import dev.drover.api.Validation;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.SmbConnection;
import dev.drover.smb.connection.Statuses;
import dev.drover.smb.share.RemoteFile;
import dev.drover.smb.share.Share;
import dev.drover.smb.share.ShareLocation;
import dev.drover.support.Globs;
import dev.drover.support.ReadAhead;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Description(
    "Reads every file below a folder of a Windows share, with its owner, times and permissions.")
public record SmbSource(
    @Option("The SmbConnection to read through.") SmbConnection connection,
    @Option("The share's name.") String share,
    @Option(value = "The folder in the share to read.", fallback = "") String directory,
    @Option(
            value =
                "Take only files that match one of these globs, such as *.pdf or Contracts/2023/**.",
            role = Option.Role.SELECTION)
        List<String> include,
    @Option(
            value = "Leave out files and folders that match one of these globs.",
            role = Option.Role.SELECTION)
        List<String> exclude,
    @Option(
            value =
                "Enter folders that are junctions or mount points, wherever on the server they lead.",
            fallback = "false",
            role = Option.Role.SELECTION)
        boolean followLinks,
    @Option(
            value =
                "The alternate data streams that the copy is to go without, or * for all. Any other blocks sign-off.",
            fallback = "Zone.Identifier")
        List<String> ignoreStreams)
    implements Source {

  public static final String CREATED = "createdDate";
  public static final String MODIFIED = "modifiedDate";
  public static final String ATTRIBUTES = "attributes";

  public ShareLocation place() {
    return ShareLocation.of(connection, share, directory);
  }

  @Override
  public void validate(Validation validation) {
    place().validate(validation);
    Globs.validate("include", include, validation);
    Globs.validate("exclude", exclude, validation);
  }

  @Override
  public String location() {
    return place().root();
  }

  /** Whether the listing would enter a folder. */
  public boolean lists(ShareLocation folder) {
    return Claims.fold(folder.root()).startsWith(Claims.fold(location()))
        && !new Globs(exclude).matches(place().relative(folder.directory()));
  }

  @Override
  public @Nullable String list(@Nullable String cursor, Listing listing, Context context)
      throws IOException {
    Share open = place().open(context);
    if (open.hidesFiles()) {
      context.notCopied(
          "%s hides what the account may not read (access-based enumeration), so Drover cannot tell whether it saw everything. Turn that off, or accept this once you know that the account may read it all."
              .formatted(location()));
    }
    // What is moved during a walk, from a folder still to come into one that is done, is in
    // neither.
    if (!new ShareListing(this, open, false, listing, context).run()
        && !new ShareListing(this, open, true, listing, context).run()) {
      context.notCopied(
          location()
              + " kept changing while it was listed, so files may have been missed. Run again once nothing writes to it.");
    }
    return null;
  }

  @Override
  public void read(List<Item> items, Reading reading, Context context) throws IOException {
    new ShareReading(this, place().open(context), reading, context).run(items);
  }

  @Override
  public List<Presence> presence(List<Item> items, Context context) throws IOException {
    Share open = place().open(context);
    List<Presence> answers = new ArrayList<>();
    for (List<Item> group : ReadAhead.groups(items, item -> 0, ShareListing.AT_ONCE, context)) {
      for (Reply<RemoteFile> file :
          RemoteFile.allAt(open, group.stream().map(this::path).toList())) {
        answers.add(
            file.is(Statuses.MISSING)
                ? Presence.GONE
                : file.refusal().isPresent() || file.get().facts().isFolder()
                    ? Presence.UNKNOWN
                    : Presence.PRESENT);
      }
    }
    // A folder that has been moved away must not pass for files that were deleted.
    requireTop(open);
    return answers;
  }

  String path(Item item) {
    return ShareLocation.child(place().directory(), item.key());
  }

  boolean wantsStreams() {
    return !ignoreStreams.contains("*");
  }

  List<String> lostStreams(RemoteFile file) {
    return file.streams().stream()
        .filter(name -> ignoreStreams.stream().noneMatch(name::equalsIgnoreCase))
        .toList();
  }

  /** The source's own folder. The run stops if that cannot be read. */
  static Reply<RemoteFile> requireTop(Share share) {
    Reply<RemoteFile> top = RemoteFile.at(share, share.place().directory());
    if (top.refusal().isPresent()) {
      throw unreadable(top.refusal().get());
    }
    return top;
  }

  static FatalException unreadable(ItemException why) {
    return new FatalException(why.getMessage() + " Check the source's share and directory.");
  }
}
