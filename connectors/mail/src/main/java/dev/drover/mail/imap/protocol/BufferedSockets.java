package dev.drover.mail.imap.protocol;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Sockets to lie under TLS, which would otherwise make two system calls for each 16 KiB record. */
final class BufferedSockets extends SocketFactory {
  private static final int BUFFER = 128 << 10;

  @Override
  public Socket createSocket() {
    return new Socket() {
      private @Nullable InputStream in;

      @Override
      public synchronized InputStream getInputStream() throws IOException {
        if (in == null) {
          in = new BufferedInputStream(super.getInputStream(), BUFFER);
        }
        return in;
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw connectsItself();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw connectsItself();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw connectsItself();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw connectsItself();
  }

  private static UnsupportedOperationException connectsItself() {
    return new UnsupportedOperationException("Angus Mail connects its sockets itself");
  }
}
