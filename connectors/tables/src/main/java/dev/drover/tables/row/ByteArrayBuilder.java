package dev.drover.tables.row;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** Bytes being put together. Unlike the JDK's streams it takes no lock, which counts per value. */
public final class ByteArrayBuilder {
  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

  private byte[] bytes = new byte[1024];
  private int size;

  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void put(int oneByte) {
    reserve(1);
    bytes[size++] = (byte) oneByte;
  }

  public void put(byte[] source, int start, int length) {
    reserve(length);
    System.arraycopy(source, start, bytes, size, length);
    size += length;
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void putShort(int value) {
    reserve(2);
    bytes[size] = (byte) (value >> 8);
    bytes[size + 1] = (byte) value;
    size += 2;
  }

  public void putInt(int value) {
    reserve(4);
    bytes[size] = (byte) (value >> 24);
    bytes[size + 1] = (byte) (value >> 16);
    bytes[size + 2] = (byte) (value >> 8);
    bytes[size + 3] = (byte) value;
    size += 4;
  }

  public void putLong(long value) {
    putInt((int) (value >> 32));
    putInt((int) value);
  }

  public void putHex(byte[] source, int start, int end) {
    reserve(2 * (end - start));
    for (int i = start; i < end; i++) {
      bytes[size++] = HEX[(source[i] >> 4) & 15];
      bytes[size++] = HEX[source[i] & 15];
    }
  }

  /** As a field of tab-separated text, in the escapes that PostgreSQL and MySQL share. */
  public void putEscaped(byte[] source, int start, int end) {
    int plain = start;
    for (int i = start; i < end; i++) {
      byte b = source[i];
      if (b == '\\' || b == '\t' || b == '\n' || b == '\r') {
        put(source, plain, i - plain);
        put('\\');
        put(b == '\t' ? 't' : b == '\n' ? 'n' : b == '\r' ? 'r' : '\\');
        plain = i + 1;
      }
    }
    put(source, plain, end - plain);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      grow(more);
    }
  }

  /** Apart, so that {@link #reserve} is short enough to be inlined. */
  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, size + more + Math.min(bytes.length, 1 << 20));
  }
}
