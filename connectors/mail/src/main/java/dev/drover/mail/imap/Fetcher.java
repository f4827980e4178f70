package dev.drover.mail.imap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.drover.api.Context;
import dev.drover.api.DroverException;
import dev.drover.api.ItemException;
import dev.drover.api.TransientException;
import dev.drover.api.VanishedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.jspecify.annotations.Nullable;

/**
 * Downloads messages of the open folder with several FETCH commands in flight. Small messages share
 * a command, and large ones come in windows. Answers may come in any order: the one that is needed
 * next streams straight from the socket, and any other is parked until its turn.
 */
final class Fetcher {
  static final int MOST_REQUESTS = 16;

  /** Bytes asked for and not yet read. It is also the most that parking takes of the heap. */
  private static final long AHEAD = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);

  /** Part of a message, or all of it. */
  record Piece(long uid, long offset, long length, InputStream bytes) {}

  private record Place(long uid, long offset) {}

  /** A message that has not been read to its end. */
  private static final class Wanted {
    final long uid;
    final long size;
    boolean windowed;
    boolean alone;
    long asked;

    Wanted(long uid, long size) {
      this.uid = uid;
      this.size = size;
    }
  }

  private final ImapSession session;
  private final Context context;
  private final int window;
  private final Map<Long, Wanted> wanted = new HashMap<>();
  private final Deque<Wanted> unasked = new ArrayDeque<>();
  private final Map<String, List<Place>> requests = new HashMap<>();
  private final Map<Place, Long> awaited = new HashMap<>();
  private final Map<Place, Piece> parked = new LinkedHashMap<>();
  private final List<Wanted> unanswered = new ArrayList<>();
  private final Map<Long, String> refusals = new HashMap<>();
  private final Map<Long, DroverException> failures = new HashMap<>();
  private long awaitedBytes;
  private long parkedBytes;
  private @Nullable MessageStream current;

  /** Sizes are by UID, and only plan the requests: what arrives decides where a message ends. */
  Fetcher(ImapSession session, Map<Long, Long> sizes, Context context) {
    this.session = session;
    this.context = context;
    window = session.fetchSize();
    List<Wanted> large = new ArrayList<>();
    new TreeMap<>(sizes)
        .forEach(
            (uid, size) -> {
              Wanted message = new Wanted(uid, size);
              wanted.put(uid, message);
              (size > window ? large : unasked).add(message);
            });
    unasked.addAll(large);
  }

  /** Sends as many requests as there is room for. */
  void ask() {
    while (!unasked.isEmpty() && (awaited.isEmpty() || hasRoom())) {
      Wanted first = unasked.getFirst();
      if (first.asked == 0) {
        first.windowed = first.size > window && !first.alone && session.fetchesInWindows();
      }
      if (first.windowed) {
        askWindow(first, first.asked, window);
      } else {
        askWhole();
      }
    }
    session.flush();
  }

  private boolean hasRoom() {
    boolean room = awaitedBytes + parkedBytes + window <= Math.max(AHEAD, 2L * window);
    return room && requests.size() < MOST_REQUESTS && session.rate().affords(window);
  }

  private void askWhole() {
    Map<Place, Long> places = new LinkedHashMap<>();
    long bytes = 0;
    Wanted message;
    do {
      message = unasked.removeFirst();
      places.put(new Place(message.uid, 0), message.size);
      bytes += message.size;
    } while (!message.alone
        && !unasked.isEmpty()
        && bytes + unasked.getFirst().size <= window
        && places.size() < Uids.ALWAYS_FIT);
    send(places, bytes, "");
  }

  private void askWindow(Wanted message, long offset, int length) {
    message.asked = Math.max(message.asked, offset + length);
    if (message.asked > message.size) {
      unasked.remove(message);
    }
    long bytes = offset > message.size ? length : Math.min(length, message.size - offset);
    send(Map.of(new Place(message.uid, offset), bytes), bytes, "<" + offset + "." + length + ">");
  }

  private void send(Map<Place, Long> places, long bytes, String range) {
    session.rate().pay(bytes, session, context);
    String set = Uids.sets(places.keySet().stream().map(Place::uid).toList()).get(0);
    String tag = session.send("UID FETCH " + set + " (UID BODY.PEEK[]" + range + ")", null);
    requests.put(tag, List.copyOf(places.keySet()));
    awaited.putAll(places);
    awaitedBytes += bytes;
  }

  /** The next message to arrive, which is readable until the next call; null after the last. */
  @Nullable MessageStream next() throws IOException {
    if (current != null) {
      current.close();
      forget(current.uid());
      current = null;
    }
    do {
      for (Piece first; (first = nextBeginning()) != null; ) {
        Wanted message = Objects.requireNonNull(wanted.get(first.uid()));
        if (first.length() > 0 || message.size == 0) {
          current = new MessageStream(this, first, message.size, message.windowed ? window : 0);
          return current;
        }
        setAside(message);
      }
    } while (askAgain());
    return null;
  }

  /** By UID, why messages did not come: a {@link VanishedException} or an {@link ItemException}. */
  Map<Long, DroverException> failures() {
    return failures;
  }

  private @Nullable Piece nextBeginning() throws IOException {
    for (Place place : parked.keySet()) {
      if (place.offset() == 0) {
        return unpark(place);
      }
    }
    for (ask(); !awaited.isEmpty(); ask()) {
      Piece piece = receive();
      if (piece != null && piece.offset() == 0) {
        return piece;
      }
      park(piece);
    }
    return null;
  }

  /** A later window of the message being read, or null if the server does not give it. */
  @Nullable Piece window(long uid, long offset, int length) throws IOException {
    Place place = new Place(uid, offset);
    if (parked.containsKey(place)) {
      Piece piece = unpark(place);
      ask();
      return piece;
    }
    if (!awaited.containsKey(place)) {
      askWindow(Objects.requireNonNull(wanted.get(uid)), offset, length);
    }
    for (ask(); awaited.containsKey(place); ) {
      Piece piece = receive();
      if (piece != null && piece.uid() == uid && piece.offset() == offset) {
        return piece;
      }
      park(piece);
    }
    return null;
  }

  /** Reads one response, and gives the piece in it if that is still wanted. */
  private @Nullable Piece receive() throws IOException {
    IMAPResponse response = session.next();
    if (response.isTagged()) {
      completed(response);
    }
    if (!response.keyEquals("FETCH")) {
      return null;
    }
    try {
      return piece(new Fetched(response));
    } catch (IOException | ProtocolException e) {
      throw session.cut(e);
    }
  }

  private @Nullable Piece piece(Fetched fetched) throws IOException, ProtocolException {
    ResponseReader.Body body = session.reader().body();
    long uid = fetched.uid;
    long length;
    InputStream bytes = body;
    if (body != null) {
      length = body.length();
      if (uid < 0) {
        bytes = keep(body, length);
        uid = new Fetched(new IMAPResponse("* 0 FETCH (" + session.reader().afterBody())).uid;
      }
    } else if (fetched.quotedBody != null) {
      length = fetched.quotedBody.length();
      bytes = new ByteArrayInputStream(fetched.quotedBody.getBytes(ISO_8859_1));
    } else {
      return null;
    }
    Wanted message = wanted.get(uid);
    if (message != null && message.windowed && (fetched.origin < 0 || length > window)) {
      // Exchange may answer with the whole message. What this is cannot be told, so ask again.
      session.fetchWholeMessages();
      return null;
    }
    Place place = new Place(uid, Math.max(0, fetched.origin));
    return stopAwaiting(place) && message != null
        ? new Piece(uid, place.offset(), length, Objects.requireNonNull(bytes))
        : null;
  }

  private void completed(IMAPResponse reply) {
    for (Place place :
        Objects.requireNonNullElse(requests.remove(reply.getTag()), List.<Place>of())) {
      Wanted message = wanted.get(place.uid());
      if (stopAwaiting(place) && message != null) {
        refusals.put(message.uid, reply.isOK() ? "it sent no data" : Refusals.text(reply));
        if (place.offset() == 0) {
          setAside(message);
        }
      }
    }
  }

  private boolean stopAwaiting(Place place) {
    Long bytes = awaited.remove(place);
    awaitedBytes -= bytes == null ? 0 : bytes;
    return bytes != null;
  }

  private void park(@Nullable Piece piece) throws IOException {
    if (piece != null) {
      InputStream kept =
          piece.bytes() instanceof ResponseReader.Body body
              ? keep(body, piece.length())
              : piece.bytes();
      parked.put(
          new Place(piece.uid(), piece.offset()),
          new Piece(piece.uid(), piece.offset(), piece.length(), kept));
      parkedBytes += piece.length();
    }
  }

  private InputStream keep(InputStream body, long length) {
    try {
      if (parkedBytes + length > AHEAD) {
        return context.spool(() -> body).open(0, length);
      }
      byte[] bytes = new byte[(int) length];
      body.readNBytes(bytes, 0, bytes.length);
      return new ByteArrayInputStream(bytes);
    } catch (IOException e) {
      throw session.cut(e);
    }
  }

  private Piece unpark(Place place) {
    Piece piece = Objects.requireNonNull(parked.remove(place));
    parkedBytes -= piece.length();
    return piece;
  }

  private void setAside(Wanted message) {
    forget(message.uid);
    unanswered.add(message);
  }

  private void forget(long uid) {
    Wanted message = wanted.remove(uid);
    if (message != null && message.windowed) {
      unasked.remove(message);
      parked.keySet().stream().filter(place -> place.uid() == uid).toList().forEach(this::unpark);
    }
  }

  /** One bad message can spoil a shared request, so each that did not come gets its own. */
  private boolean askAgain() throws IOException {
    if (unanswered.isEmpty()) {
      return false;
    }
    drain();
    Set<Long> existing = session.existing(unanswered.stream().map(message -> message.uid).toList());
    for (Wanted message : unanswered) {
      if (existing.contains(message.uid) && !message.alone) {
        Wanted again = new Wanted(message.uid, message.size);
        again.alone = true;
        wanted.put(again.uid, again);
        unasked.add(again);
      } else {
        failures.put(message.uid, failure(message.uid, existing));
      }
    }
    unanswered.clear();
    return !unasked.isEmpty();
  }

  /** Finds out why the rest of the message being read did not come. */
  DroverException explain(long uid) throws IOException {
    drain();
    return failure(uid, session.existing(List.of(uid)));
  }

  private void drain() throws IOException {
    while (!requests.isEmpty()) {
      park(receive());
    }
  }

  private DroverException failure(long uid, Set<Long> existing) {
    String message = "UID " + uid + " of " + session.folder().orElseThrow().folder();
    return existing.contains(uid)
        ? new ItemException(
            "no-content",
            "The server lists %s but does not give its content (%s). Try it in a mail program, and export it from there."
                .formatted(message, refusals.getOrDefault(uid, "it sent no data")))
        : new VanishedException(message + " was deleted after it was listed.");
  }

  TransientException cut(IOException cause) {
    return session.cut(cause);
  }
}
