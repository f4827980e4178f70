package dev.drover.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.drover.api.Digest;
import dev.drover.api.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A made-up document for {@link Samples}. Its bytes follow from its seed, and are never held whole.
 *
 * @param brokenReads how many times reading it is cut off halfway before it works
 */
public record Sample(
    String key,
    List<String> folder,
    String name,
    long size,
    long seed,
    Map<String, String> properties,
    int brokenReads) {
  public static final Instant MODIFIED = Instant.parse("2021-07-09T18:12:46Z");

  /** A small one in the folder {@code inbox}, named as it is keyed. */
  public static Sample of(String key) {
    return new Sample(key, List.of("inbox"), key, 700, key.hashCode(), Map.of(), 0);
  }

  public static List<Sample> many(int count) {
    return IntStream.range(0, count).mapToObj(number -> of("doc-" + number + ".eml")).toList();
  }

  public Sample at(List<String> folder, String name) {
    return new Sample(key, folder, name, size, seed, properties, brokenReads);
  }

  public Sample withSize(long size) {
    return new Sample(key, folder, name, size, seed, properties, brokenReads);
  }

  public Sample withSeed(long seed) {
    return new Sample(key, folder, name, size, seed, properties, brokenReads);
  }

  public Sample withProperties(Map<String, String> properties) {
    return new Sample(key, folder, name, size, seed, properties, brokenReads);
  }

  public Sample withBrokenReads(int brokenReads) {
    return new Sample(key, folder, name, size, seed, properties, brokenReads);
  }

  /** Its bytes: from 100 up, a well-formed mail message, so that any target takes them. */
  public InputStream open() {
    return open(size);
  }

  public Digest digest() {
    try (InputStream in = open()) {
      return Digest.of(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its bytes, from a stream that throws when it reaches {@code cut}. */
  InputStream open(long cut) {
    byte[] head = ("Subject: Sample " + seed + "\r\n\r\n").getBytes(US_ASCII);
    byte[] line = ("%019d".formatted(seed & Long.MAX_VALUE).repeat(3) + "\r\n").getBytes(US_ASCII);
    return new InputStream() {
      private long at;

      @Override
      public int read() throws IOException {
        if (at == size) {
          return -1;
        }
        if (at == cut) {
          throw new TransientException("The sample's connection was cut.");
        }
        long left = size - at++;
        if (at <= head.length) {
          return head[(int) at - 1];
        }
        // Lines are counted from the end, so that the last is whole; the first must not start with
        // a bare LF.
        byte next = line[(int) (line.length - 1 - (left - 1) % line.length)];
        return next == '\n' && at == head.length + 1 ? 'x' : next;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = (int) Math.min(length, size - at);
        for (int done = 0; done < count; ) {
          if (at > head.length && at != cut) {
            int from = (int) (line.length - 1 - (size - at - 1) % line.length);
            int run =
                (int)
                    Math.min(
                        Math.min(count - done, line.length - from), at < cut ? cut - at : count);
            System.arraycopy(line, from, into, offset + done, run);
            at += run;
            done += run;
          } else {
            into[offset + done++] = (byte) read();
          }
        }
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }
}
