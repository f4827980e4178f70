package dev.drover.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A line to PostgreSQL that breaks at every n-th commit, before or after passing it on. */
final class CommitCutter implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger commits = new AtomicInteger();
  private final int every;
  private final boolean arrives;

  CommitCutter(int port, int every, boolean arrives) throws IOException {
    this.every = every;
    this.arrives = arrives;
    start(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(listener.getInetAddress(), port);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            start(() -> server.getInputStream().transferTo(client.getOutputStream()));
            start(() -> forward(client, server));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  int cuts() {
    return commits.get() / every;
  }

  private boolean forward(Socket client, Socket server) throws IOException {
    byte[] buffer = new byte[1 << 16];
    try (client;
        server) {
      for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
        if (new String(buffer, 0, count, ISO_8859_1).contains("COMMIT")
            && commits.incrementAndGet() % every == 0) {
          client.close();
          server.getOutputStream().write(buffer, 0, arrives ? count : 0);
          Server.pause(50);
          break;
        }
        server.getOutputStream().write(buffer, 0, count);
      }
    }
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each ends when its socket is closed under it.
  private void start(Callable<?> work) {
    threads.submit(work);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
