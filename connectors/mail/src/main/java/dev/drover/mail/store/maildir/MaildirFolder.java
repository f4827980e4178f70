package dev.drover.mail.store.maildir;

import dev.drover.api.TransientException;
import dev.drover.mail.store.common.Directories;
import dev.drover.support.Durable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One directory with cur, new and tmp in it. A message's file is renamed whenever its flags change,
 * and is known by the part of its name that stays. An instance remembers what it has read of the
 * directory, so it serves one batch.
 */
final class MaildirFolder {
  /** A message moves from new to cur, so that it is missed in neither if they are read in order. */
  private static final List<String> HOLDERS = List.of("new", "cur");

  /** Windows has no colon, so programs there use one of the others. */
  private static final Pattern INFO = Pattern.compile("[:;!]2,([A-Za-z]*)[^:;!]*$");

  private static final Map<Character, String> STANDARD =
      Map.of(
          'D', "\\Draft",
          'F', "\\Flagged",
          'P', "$Forwarded",
          'R', "\\Answered",
          'S', "\\Seen",
          'T', "\\Deleted");
  private static final Pattern KEYWORD_LINE = Pattern.compile("(?m)^(\\d{1,2}) (.+)$");
  private static final int MOST_KEYWORDS = 26;
  private static final int MOST_LOOKS = 5;

  /** What describes a folder's messages, and is worth nothing without them. */
  private static final Pattern INDEXES =
      Pattern.compile("dovecot-keywords|dovecot-uidlist|dovecot\\.index.*|maildirfolder");

  private final Path directory;
  private @Nullable Map<Character, String> keywords;
  private Map<String, Path> files = Map.of();
  private @Nullable List<FileTime> filesAt;

  MaildirFolder(Path directory) {
    this.directory = directory;
  }

  /** The directory of the folder that holds a message's file. */
  static Path directoryOf(Path file) {
    return Objects.requireNonNull(Objects.requireNonNull(file.getParent()).getParent());
  }

  static String uniqueName(Path file) {
    return INFO.matcher(String.valueOf(file.getFileName())).replaceFirst("");
  }

  Path directory() {
    return directory;
  }

  /** The sorted hash codes of its messages' unique names. */
  int[] nameHashes() throws IOException {
    IntStream.Builder hashes = IntStream.builder();
    forEachFile(each -> hashes.add(uniqueName(each).hashCode()));
    return hashes.build().sorted().toArray();
  }

  /** Where the message is now that was once in this file. */
  Optional<Path> find(Path file) throws IOException {
    if (Files.exists(file)) {
      return Optional.of(file);
    }
    Path known = files.get(uniqueName(file));
    // A file that is renamed while its directory is being read can be passed over.
    for (int look = 0; known == null || Files.notExists(known); look++) {
      List<FileTime> now = changeTimes();
      if (known == null && now.equals(filesAt)) {
        return Optional.empty();
      }
      if (look == MOST_LOOKS) {
        throw new TransientException("Another program keeps changing " + directory + ".");
      }
      filesAt = now;
      files = new HashMap<>();
      forEachFile(each -> files.put(uniqueName(each), each));
      known = files.get(uniqueName(file));
    }
    return Optional.of(known);
  }

  /** Differs once a message has been added, renamed or removed. */
  List<FileTime> changeTimes() throws IOException {
    List<FileTime> times = new ArrayList<>();
    for (Path holder : holders()) {
      times.add(Files.getLastModifiedTime(holder));
    }
    return times;
  }

  /** Those of new and cur that there are. */
  List<Path> holders() {
    return HOLDERS.stream().map(directory::resolve).filter(it -> !Files.notExists(it)).toList();
  }

  void forEachFile(Visitor visitor) throws IOException {
    for (Path holder : holders()) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(holder)) {
        for (Path entry : entries) {
          visitor.visit(entry);
        }
      } catch (DirectoryIteratorException e) {
        throw Objects.requireNonNull(e.getCause());
      }
    }
  }

  interface Visitor {
    void visit(Path file) throws IOException;
  }

  List<String> flags(Path file) throws IOException {
    Matcher info = INFO.matcher(String.valueOf(file.getFileName()));
    Set<String> flags = new LinkedHashSet<>();
    for (char letter : (info.find() ? info.group(1) : "").toCharArray()) {
      String flag = Character.isLowerCase(letter) ? keywords().get(letter) : STANDARD.get(letter);
      if (flag != null) {
        flags.add(flag);
      }
    }
    return List.copyOf(flags);
  }

  /** The file for a message with these flags. Keywords new to the folder are given letters. */
  Path file(String uniqueName, List<String> flags, MaildirMode mode, Consumer<String> leftOut)
      throws IOException {
    Set<Character> letters = new TreeSet<>();
    for (String flag : flags) {
      // Dovecot keeps $Forwarded as a keyword, and shows nothing for the letter P.
      Optional<Character> letter =
          flag.startsWith("\\") ? letter(STANDARD, flag) : keyword(flag, mode);
      letter.ifPresentOrElse(letters::add, () -> leftOut.accept(flag));
    }
    String info = letters.stream().map(String::valueOf).collect(Collectors.joining());
    return directory.resolve("cur").resolve(uniqueName + ":2," + info);
  }

  private Optional<Character> keyword(String keyword, MaildirMode mode) throws IOException {
    Optional<Character> known = letter(keywords(), keyword);
    if (known.isPresent() || keyword.chars().anyMatch(c -> c <= ' ')) {
      return known;
    }
    synchronized (MaildirFolder.class) {
      try (FileChannel file = mode.append(keywordFile())) {
        keywords = null;
        Map<Character, String> taken = keywords();
        for (int i = 0; i < MOST_KEYWORDS && letter(taken, keyword).isEmpty(); i++) {
          if (taken.putIfAbsent((char) ('a' + i), keyword) == null) {
            Durable.write(file, i + " " + keyword + "\n");
            Durable.flush(directory);
          }
        }
        return letter(taken, keyword);
      }
    }
  }

  private static Optional<Character> letter(Map<Character, String> names, String flag) {
    return names.entrySet().stream()
        .filter(entry -> entry.getValue().equalsIgnoreCase(flag))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private Map<Character, String> keywords() throws IOException {
    if (keywords == null) {
      Map<Character, String> read = new HashMap<>();
      if (!Files.notExists(keywordFile())) {
        KEYWORD_LINE
            .matcher(new String(Files.readAllBytes(keywordFile()), StandardCharsets.UTF_8))
            .results()
            .forEach(
                line -> read.put((char) ('a' + Integer.parseInt(line.group(1))), line.group(2)));
      }
      keywords = read;
    }
    return keywords;
  }

  Path keywordFile() {
    return directory.resolve("dovecot-keywords");
  }

  /** Removes the folder, unless it holds something. A directory goes only while it is empty. */
  boolean removeIfEmpty(MaildirMode mode) throws IOException {
    if (Files.notExists(directory)) {
      return true;
    }
    List<Path> holders = new ArrayList<>();
    List<Path> indexes = new ArrayList<>();
    for (Path child : Directories.children(directory)) {
      String name = String.valueOf(child.getFileName());
      if (INDEXES.matcher(name).matches()) {
        indexes.add(child);
      } else if ((HOLDERS.contains(name) || name.equals("tmp"))
          && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)
          && Directories.children(child).isEmpty()) {
        holders.add(child);
      } else {
        return false;
      }
    }
    try {
      for (Path each :
          Stream.of(holders, indexes, List.of(directory)).flatMap(List::stream).toList()) {
        Files.delete(each);
      }
      return true;
    } catch (DirectoryNotEmptyException e) {
      mode.createFolder(directory);
      return false;
    }
  }
}
