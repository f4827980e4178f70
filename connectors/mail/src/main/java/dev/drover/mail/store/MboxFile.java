package dev.drover.mail.store;

import dev.drover.mail.internal.LineDecoder;
import dev.drover.mail.internal.Lines;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** An open mbox, read by position. */
final class MboxFile implements Closeable {
  private final FileChannel channel;
  private final long size;
  private final byte[] scratch = new byte[64 << 10];

  MboxFile(Path file) throws IOException {
    channel = FileChannel.open(file);
    size = channel.size();
  }

  /** When it was opened. What is appended later waits for the next run. */
  long size() {
    return size;
  }

  /** Up to {@code length} bytes, as one character each. */
  String peek(long offset, int length) throws IOException {
    try (InputStream in = open(offset, Math.min(length, size - offset))) {
      return new String(in.readNBytes(length), StandardCharsets.ISO_8859_1);
    }
  }

  String checksum(long offset, long length) throws IOException {
    CRC32C checksum = new CRC32C();
    try (InputStream in = open(offset, length)) {
      for (int count; (count = in.read(scratch)) >= 0; ) {
        checksum.update(scratch, 0, count);
      }
    }
    return length + "-" + Long.toHexString(checksum.getValue());
  }

  InputStream open(long offset, long length, MboxDialect.Quoting quoting) throws IOException {
    InputStream in = open(offset, length);
    return quoting == MboxDialect.Quoting.NONE ? in : new Unquoted(in, quoting);
  }

  InputStream open(long offset, long length) {
    return new InputStream() {
      private long position = offset;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] target, int from, int wanted) throws IOException {
        long left = offset + length - position;
        if (left <= 0) {
          return -1;
        }
        int count =
            channel.read(ByteBuffer.wrap(target, from, (int) Math.min(wanted, left)), position);
        if (count < 0) {
          throw new EOFException("the mbox became shorter while it was being read");
        }
        position += count;
        return count;
      }
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private static final class Unquoted extends LineDecoder {
    private final int deepest;

    Unquoted(InputStream in, MboxDialect.Quoting quoting) throws IOException {
      super(in);
      deepest = quoting == MboxDialect.Quoting.FIRST_LEVEL ? 1 : Integer.MAX_VALUE;
    }

    @Override
    protected int decode(Lines line, byte[] out) {
      int depth = 0;
      while (line.startsLine() && line.has(depth, ">")) {
        depth++;
      }
      return line.copyTo(out, 0, depth > 0 && depth <= deepest && line.has(depth, "From ") ? 1 : 0);
    }
  }
}
