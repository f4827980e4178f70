package dev.drover.smb.share;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.hierynomus.msdtyp.SecurityInformation;
import com.hierynomus.msfscc.FileInformationClass;
import com.hierynomus.msfscc.fileinformation.FileIdBothDirectoryInformation;
import com.hierynomus.msfscc.fileinformation.FileInformationFactory;
import com.hierynomus.mssmb2.SMB2CreateDisposition;
import com.hierynomus.mssmb2.SMB2FileId;
import com.hierynomus.mssmb2.SMB2ImpersonationLevel;
import com.hierynomus.mssmb2.SMB2OplockLevel;
import com.hierynomus.mssmb2.SMB2Packet;
import com.hierynomus.mssmb2.messages.SMB2Close;
import com.hierynomus.mssmb2.messages.SMB2CreateRequest;
import com.hierynomus.mssmb2.messages.SMB2CreateResponse;
import com.hierynomus.mssmb2.messages.SMB2Flush;
import com.hierynomus.mssmb2.messages.SMB2QueryDirectoryRequest;
import com.hierynomus.mssmb2.messages.SMB2QueryDirectoryResponse;
import com.hierynomus.mssmb2.messages.SMB2QueryInfoRequest;
import com.hierynomus.mssmb2.messages.SMB2QueryInfoResponse;
import com.hierynomus.mssmb2.messages.SMB2ReadRequest;
import com.hierynomus.mssmb2.messages.SMB2ReadResponse;
import com.hierynomus.mssmb2.messages.SMB2SetInfoRequest;
import com.hierynomus.mssmb2.messages.SMB2WriteRequest;
import com.hierynomus.mssmb2.messages.SMB2WriteResponse;
import com.hierynomus.mssmb2.messages.create.SMB2CreateContext;
import com.hierynomus.smbj.common.SmbPath;
import com.hierynomus.smbj.io.ArrayByteChunkProvider;
import dev.drover.api.ItemException;
import dev.drover.smb.acl.AccessList;
import dev.drover.smb.connection.Reply;
import dev.drover.smb.connection.SmbSession;
import dev.drover.smb.connection.Statuses;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The requests of [MS-SMB2] on one share. None waits for its reply, and a server may serve them in
 * any order.
 */
public final class Share {
  /** An open file or folder, as it was when it was opened. */
  public record Handle(SMB2FileId id, String path, Facts facts) {}

  /** A name in a folder. */
  public record Entry(String name, boolean isFolder, boolean isLink, long id) {}

  private static final int LISTING_BYTES = 64 << 10;

  /** Under half of the smallest region of Java's collector, which handles larger arrays slowly. */
  private static final int CHUNK = 448 << 10;

  private static final byte[] ASK_FOR_ID = "QFid".getBytes(US_ASCII);
  private static final byte[] DESCRIPTOR = "SecD".getBytes(US_ASCII);

  private final SmbSession session;
  private final ShareLocation place;
  private final SmbSession.Tree tree;
  private final int window;

  Share(SmbSession session, ShareLocation place, int window) {
    this.session = session;
    this.place = place;
    this.window = window;
    tree = session.tree(place.share());
  }

  public ShareLocation place() {
    return place;
  }

  public boolean hidesFiles() {
    return tree.hidesFiles();
  }

  /** By the server's clock. */
  public long now() {
    return Facts.ticks(session.now());
  }

  /** The most bytes in one read or write. */
  public int chunk() {
    return Math.min(CHUNK, session.largestTransfer());
  }

  /** The most bytes to have on their way. */
  public int window() {
    return window;
  }

  public Reply<Handle> open(String path, Opening how) {
    return open(path, how, SMB2CreateDisposition.FILE_OPEN, List.of(), "open");
  }

  /**
   * Makes what is not there yet. It has its list from its first moment; with null, it inherits one.
   */
  public Reply<Handle> create(String path, Opening how, @Nullable AccessList list) {
    return open(
        path,
        how,
        SMB2CreateDisposition.FILE_CREATE,
        list == null ? List.of() : List.of(new SMB2CreateContext(DESCRIPTOR, list.bytes())),
        "create");
  }

  private Reply<Handle> open(
      String path,
      Opening how,
      SMB2CreateDisposition disposition,
      List<SMB2CreateContext> further,
      String verb) {
    if (!path.isEmpty() && (path.trim().isEmpty() || path.contains("\\"))) {
      return Reply.refused(misread(path));
    }
    List<SMB2CreateContext> contexts = new ArrayList<>(further);
    contexts.add(new SMB2CreateContext(ASK_FOR_ID, new byte[0]));
    return this.<SMB2CreateResponse>send(
            verb,
            path,
            new SMB2CreateRequest(
                session.dialect(),
                session.id(),
                tree.id(),
                SMB2ImpersonationLevel.Impersonation,
                how.access(),
                Set.of(),
                how.others(),
                disposition,
                how.options(),
                new SmbPath(place.connection().host(), place.share(), path),
                SMB2OplockLevel.SMB2_OPLOCK_LEVEL_NONE,
                contexts))
        .map(reply -> new Handle(reply.getFileId(), path, Facts.of(reply, idIn(reply))));
  }

  ItemException misread(String path) {
    return new ItemException(
        "unsafe-name",
        "SMB would take the name of %s for another's. Rename it on the server."
            .formatted(place.url(path)));
  }

  private static long idIn(SMB2CreateResponse reply) {
    return reply.getCreateContexts().stream()
        .filter(
            context ->
                Arrays.equals(context.getName(), ASK_FOR_ID)
                    && context.getData().length >= Long.BYTES)
        .mapToLong(context -> fields(context.getData()).getLong())
        .findFirst()
        .orElse(0);
  }

  /** Gives it as it is now. */
  public Reply<Facts> close(Handle file) {
    return send(
            "close",
            file.path(),
            new SMB2Close(session.dialect(), session.id(), tree.id(), file.id()))
        .map(reply -> Facts.of(reply, file.facts().id()));
  }

  public Reply<AccessList> accessList(Handle file) {
    return query(
            "read the permissions of",
            file,
            SMB2QueryInfoRequest.SMB2QueryInfoType.SMB2_0_INFO_SECURITY,
            null)
        .map(AccessList::parse);
  }

  /** The names of a file's alternate data streams. */
  public Reply<List<String>> streams(Handle file) {
    Reply<byte[]> reply =
        query(
            "list the streams of",
            file,
            SMB2QueryInfoRequest.SMB2QueryInfoType.SMB2_0_INFO_FILE,
            FileInformationClass.FileStreamInformation);
    return Reply.later(
        () -> {
          List<String> names = new ArrayList<>();
          byte[] bytes = reply.is(Statuses.UNSUPPORTED) ? new byte[0] : reply.get();
          for (int at = 0, next = bytes.length; next > 0; at += next) {
            next = fields(bytes).getInt(at);
            names.add(
                new String(bytes, at + 24, fields(bytes).getInt(at + 4), UTF_16LE)
                    .replaceAll("^:|:\\$DATA$", ""));
          }
          return names.stream().filter(name -> !name.isEmpty()).sorted().toList();
        });
  }

  /** For what was opened with {@link Opening#LOOK_AT_LINK}. */
  Reply<Boolean> isLink(Handle file) {
    return file.facts().has(Facts.REPARSE_POINT)
        ? query(
                "look at",
                file,
                SMB2QueryInfoRequest.SMB2QueryInfoType.SMB2_0_INFO_FILE,
                FileInformationClass.FileAttributeTagInformation)
            .map(bytes -> leadsElsewhere(fields(bytes).getInt(4)))
        : Reply.later(() -> false);
  }

  /**
   * A junction, a symbolic link, or a link of DFS or NFS. Other tags mark files that are stored in
   * a special way, such as by deduplication.
   */
  static boolean leadsElsewhere(int reparseTag) {
    return (reparseTag & 0x20000000) != 0 || reparseTag == 0x8000000A || reparseTag == 0x80000014;
  }

  private Reply<byte[]> query(
      String verb,
      Handle file,
      SMB2QueryInfoRequest.SMB2QueryInfoType type,
      @Nullable FileInformationClass what) {
    return this.<SMB2QueryInfoResponse>send(
            verb,
            file.path(),
            new SMB2QueryInfoRequest(
                session.dialect(),
                session.id(),
                tree.id(),
                file.id(),
                type,
                what,
                null,
                null,
                EnumSet.of(
                    SecurityInformation.OWNER_SECURITY_INFORMATION,
                    SecurityInformation.DACL_SECURITY_INFORMATION)))
        .map(SMB2QueryInfoResponse::getOutputBuffer);
  }

  /** The next names in a folder, among them {@code .} and {@code ..}. Empty after the last. */
  public Reply<List<Entry>> entries(Handle folder) {
    Reply<SMB2QueryDirectoryResponse> reply =
        send(
            "list",
            folder.path(),
            new SMB2QueryDirectoryRequest(
                session.dialect(),
                session.id(),
                tree.id(),
                folder.id(),
                FileInformationClass.FileIdBothDirectoryInformation,
                Set.of(),
                0,
                "*",
                LISTING_BYTES));
    return Reply.later(
        () ->
            reply.is(Statuses.END)
                ? List.of()
                : FileInformationFactory.parseFileInformationList(
                        reply.get().getOutputBuffer(),
                        FileInformationFactory.getDecoder(FileIdBothDirectoryInformation.class))
                    .stream()
                    .map(
                        each ->
                            new Entry(
                                each.getFileName(),
                                (each.getFileAttributes() & Facts.FOLDER) != 0,
                                (each.getFileAttributes() & Facts.REPARSE_POINT) != 0
                                    && leadsElsewhere((int) each.getEaSize()),
                                each.getFileId()))
                    .toList());
  }

  /** It may give fewer bytes. */
  public Reply<byte[]> read(Handle file, long offset, int length) {
    return this.<SMB2ReadResponse>send(
            "read",
            file.path(),
            new SMB2ReadRequest(
                session.dialect(), file.id(), session.id(), tree.id(), offset, length))
        .map(SMB2ReadResponse::getData);
  }

  /** Gives how many bytes were written, which may be fewer. */
  public Reply<Integer> write(Handle file, long offset, byte[] bytes) {
    return this.<SMB2WriteResponse>send(
            "write",
            file.path(),
            new SMB2WriteRequest(
                session.dialect(),
                file.id(),
                session.id(),
                tree.id(),
                new ArrayByteChunkProvider(bytes, offset),
                bytes.length))
        .map(SMB2WriteResponse::getBytesWritten);
  }

  public Reply<?> flush(Handle file) {
    return send(
        "flush", file.path(), new SMB2Flush(session.dialect(), file.id(), session.id(), tree.id()));
  }

  /** A zero leaves that as it is. */
  public Reply<?> setFacts(Handle file, long created, long modified, int attributes) {
    return set(
        "date",
        file,
        FileInformationClass.FileBasicInformation,
        ByteBuffer.allocate(40)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(0, created)
            .putLong(16, modified)
            .putInt(32, attributes)
            .array());
  }

  public Reply<?> setAccessList(Handle file, AccessList list) {
    Set<SecurityInformation> parts = EnumSet.of(SecurityInformation.DACL_SECURITY_INFORMATION);
    if (!list.owner().isEmpty()) {
      parts.add(SecurityInformation.OWNER_SECURITY_INFORMATION);
    }
    return send(
        "set the permissions of",
        file.path(),
        new SMB2SetInfoRequest(
            session.dialect(),
            session.id(),
            tree.id(),
            SMB2SetInfoRequest.SMB2InfoType.SMB2_0_INFO_SECURITY,
            file.id(),
            null,
            parts,
            list.bytes()));
  }

  /** In one step, which a taken name refuses unless it is to be replaced. */
  public Reply<?> rename(Handle file, String path, boolean replace) {
    byte[] name = path.replace('/', '\\').getBytes(UTF_16LE);
    return set(
        replace ? "replace" : "create",
        new Handle(file.id(), path, file.facts()),
        FileInformationClass.FileRenameInformation,
        ByteBuffer.allocate(24 + name.length)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(0, (byte) (replace ? 1 : 0))
            .putInt(16, name.length)
            .put(20, name)
            .array());
  }

  /** It goes when it is closed. A folder must be empty. */
  public Reply<?> delete(Handle file) {
    return set("delete", file, FileInformationClass.FileDispositionInformation, new byte[] {1});
  }

  private Reply<?> set(String verb, Handle file, FileInformationClass what, byte[] value) {
    return send(
        verb,
        file.path(),
        new SMB2SetInfoRequest(
            session.dialect(),
            session.id(),
            tree.id(),
            SMB2SetInfoRequest.SMB2InfoType.SMB2_0_INFO_FILE,
            file.id(),
            what,
            null,
            value));
  }

  private <T extends SMB2Packet> Reply<T> send(String verb, String path, SMB2Packet request) {
    return session.send(request, () -> verb + " " + place.url(path));
  }

  private static ByteBuffer fields(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
