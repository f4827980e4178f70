package dev.drover.api;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A local copy of some bytes, in memory if small, that lasts until its batch is closed. */
public interface Spool extends Bytes {
  long size();

  /** Computed once, however many steps ask. */
  Digest digest() throws IOException;

  /** A stream of {@code length} bytes from {@code offset}. It holds no resource of its own. */
  InputStream open(long offset, long length) throws IOException;

  /** The bytes as a file, for a library that needs one. Read it only. */
  Path file() throws IOException;
}
