package dev.stagewise.server;

import dev.stagewise.settings.BadInputException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports on the loopback address. */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  private Ports() {}

  /** A port that nothing listens on just now. */
  public static int free() throws IOException {
    try (ServerSocket socket = hold(0)) {
      return socket.getLocalPort();
    }
  }

  /** Keeps a port, or any free one for 0, from others until the socket is closed. */
  @SuppressWarnings("AddressSelection") // A literal address has no others.
  static ServerSocket hold(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getByName(LOOPBACK));
  }

  static BadInputException refused(String host, int port, String advice, BindException cause) {
    return new BadInputException(
        "cannot listen on " + host + ":" + port + " (" + cause.getMessage() + "); " + advice,
        cause);
  }
}
