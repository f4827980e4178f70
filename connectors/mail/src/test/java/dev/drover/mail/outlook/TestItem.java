package dev.drover.mail.outlook;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An Outlook item for the writers of test files. Values are by tag: a property's id, then its type.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps the whole of an array.
final class TestItem {

  static final int START = 0x8001;
  static final int END = 0x8002;
  static final int REPEATS = 0x8003;
  static final int ZONE = 0x8004;
  static final int EMAIL = 0x8005;
  static final int OWN_FIELD = 0x8006;
  final SortedMap<Integer, byte[]> values = new TreeMap<>(Integer::compareUnsigned);
  final List<TestItem> recipients = new ArrayList<>();
  final List<TestItem> attachments = new ArrayList<>();
  String category;
  TestItem message;

  static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  static byte[] used(ByteBuffer buffer) {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  static TestItem of(String messageClass, String subject) {
    return new TestItem().text(0x1A, messageClass).text(0x37, subject);
  }

  static TestItem mail(String subject) {
    return of("IPM.Note", subject)
        .text(0x1000, "The text of " + subject)
        .text(0x0C1A, "Accounts")
        .text(0x0C1F, "accounts@example.org")
        .time(0x39, "2019-03-14T10:00:00Z")
        .time(0x0E06, "2019-03-14T10:00:05Z")
        .number(0x0E07, 1);
  }

  /** The streams of a map of names that gives the ids above. */
  static TestItem names() {
    ByteBuffer entries = buffer(56).putInt(0).putShort((short) 5).putShort((short) 0);
    short index = 1;
    for (int name : new int[] {0x820D, 0x820E, 0x8216, 0x8233, 0x8083}) {
      entries.putInt(name).putShort((short) (name == 0x8083 ? 8 : 6)).putShort(index++);
    }
    entries.putInt(20).putShort((short) 5).putShort(index);
    return new TestItem()
        .bytes(
            2,
            HexFormat.of()
                .parseHex("0220060000000000c000000000000046" + "0420060000000000c000000000000046"))
        .bytes(3, entries.array())
        .bytes(
            4,
            buffer(32)
                .putInt(16)
                .put("Keywords".getBytes(StandardCharsets.UTF_16LE))
                .putInt(8)
                .put("Case".getBytes(StandardCharsets.UTF_16LE))
                .array());
  }

  TestItem put(int id, int type, byte[] value) {
    values.keySet().removeIf(tag -> tag >>> 16 == id);
    values.put((id << 16) | type, value);
    return this;
  }

  TestItem text(int id, String text) {
    return put(id, 0x1F, text.getBytes(StandardCharsets.UTF_16LE));
  }

  TestItem bytes(int id, byte[] bytes) {
    return put(id, 0x102, bytes);
  }

  TestItem number(int id, int number) {
    return put(id, 3, buffer(4).putInt(number).array());
  }

  TestItem time(int id, String time) {
    return put(
        id,
        0x40,
        buffer(8)
            .putLong((Instant.parse(time).getEpochSecond() + 11_644_473_600L) * 10_000_000)
            .array());
  }

  TestItem category(String name) {
    category = name;
    return this;
  }

  TestItem to(String name, String address) {
    recipients.add(new TestItem().number(0x0C15, 1).text(0x3001, name).text(0x3003, address));
    return this;
  }

  TestItem attach(String name, byte[] bytes) {
    return attach(new TestItem().number(0x3705, 1).text(0x3707, name).bytes(0x3701, bytes));
  }

  TestItem attach(TestItem attachment) {
    attachments.add(attachment);
    return this;
  }

  TestItem enclose(TestItem inner) {
    TestItem attachment = new TestItem().number(0x3705, 5);
    attachment.message = inner;
    return attach(attachment);
  }
}
