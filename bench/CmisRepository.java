package dev.drover.cmis;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Serves the tests' in-memory CMIS repository until it is ended, and writes its address to a file. */
final class CmisRepository {
  public static void main(String[] arguments) throws Exception {
    try (CmisServer server = new CmisServer()) {
      Files.write(
          Path.of(arguments[0]),
          List.of(server.url(), CmisServer.USERNAME, CmisServer.PASSWORD));
      Thread.currentThread().join();
    }
  }
}
