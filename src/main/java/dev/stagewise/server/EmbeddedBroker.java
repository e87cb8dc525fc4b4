package dev.stagewise.server;

import dev.stagewise.client.ClientSettings;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * A Kafka cluster of one node in this process, on loopback. It keeps its data in {@code kafka}
 * under the data folder. This is the only class that uses Kafka's server, which is not public API.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private static final int NODE = 1;
  private static final String CONTROLLER = "CONTROLLER";

  private final KafkaRaftServer server;
  private final FolderLock lock;
  private final int port;

  private EmbeddedBroker(KafkaRaftServer server, FolderLock lock, int port) {
    this.server = server;
    this.lock = lock;
    this.port = port;
  }

  /** Starts a broker on {@code port}, or on any free one for 0, and returns when it serves. */
  public static EmbeddedBroker start(Path dataDir, int port) {
    return start(dataDir, port, Map.of());
  }

  /** The same, with broker settings that win over ours. */
  public static EmbeddedBroker start(Path dataDir, int port, Map<String, String> overrides) {
    try {
      FolderLock lock = FolderLock.forBroker(dataDir);
      try {
        return startLocked(logDir(dataDir), port, overrides, lock);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (BindException e) {
      throw Ports.refused(
          Ports.LOOPBACK,
          port,
          "give another --port, or use a broker that is already there with --bootstrap-server",
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a broker has ever run on this data folder. */
  public static boolean hasData(Path dataDir) {
    return isFormatted(logDir(dataDir));
  }

  public String bootstrapServer() {
    return Ports.LOOPBACK + ":" + port;
  }

  /** The settings, pointed at this broker. */
  public Settings addTo(Settings settings) {
    return settings.with(ClientSettings.BOOTSTRAP_SERVER, bootstrapServer());
  }

  /** Stops the broker, and leaves its data ready for the next start. */
  @Override
  public synchronized void close() {
    try (lock) {
      server.shutdown();
      server.awaitShutdown();
    }
  }

  private static EmbeddedBroker startLocked(
      Path logDir, int wantedPort, Map<String, String> overrides, FolderLock lock)
      throws IOException {
    KafkaRaftServer server;
    int port;
    try (ServerSocket clients = Ports.hold(wantedPort);
        ServerSocket controller = Ports.hold(0)) {
      port = clients.getLocalPort();
      Properties config = config(logDir, port, controller.getLocalPort());
      config.putAll(overrides);
      if (!isFormatted(logDir)) {
        format(logDir);
      }
      server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    }
    try {
      server.startup();
    } catch (RuntimeException e) {
      server.shutdown();
      throw e;
    }
    return new EmbeddedBroker(server, lock, port);
  }

  private static Path logDir(Path dataDir) {
    return dataDir.toAbsolutePath().resolve("kafka");
  }

  private static boolean isFormatted(Path logDir) {
    return Files.exists(logDir.resolve("meta.properties"));
  }

  private static void format(Path logDir) throws IOException {
    try {
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setNodeId(NODE)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName(CONTROLLER)
          .setMetadataLogDirectory(logDir.toString())
          .addDirectory(logDir.toString())
          .run();
    } catch (Exception e) {
      throw new IOException("cannot prepare " + logDir, e);
    }
  }

  private static Properties config(Path logDir, int port, int controllerPort) {
    String clients = "PLAINTEXT://" + Ports.LOOPBACK + ":" + port;
    String controller = Ports.LOOPBACK + ":" + controllerPort;
    Properties config = new Properties();
    config.put("process.roles", "broker,controller");
    config.put("node.id", Integer.toString(NODE));
    config.put("log.dirs", logDir.toString());
    config.put("listeners", clients + "," + CONTROLLER + "://" + controller);
    config.put("advertised.listeners", clients);
    config.put("controller.listener.names", CONTROLLER);
    config.put("controller.quorum.voters", NODE + "@" + controller);

    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    config.put("share.coordinator.state.topic.replication.factor", "1");
    config.put("share.coordinator.state.topic.min.isr", "1");

    // A topic that a producer creates by writing to it must not lose its records either.
    config.put("log.retention.ms", "-1");
    // The changelog is rewritten all the time, and stays small only if it is cleaned promptly.
    config.put("log.cleaner.backoff.ms", "2000");
    config.put("log.segment.delete.delay.ms", "5000");

    // After a crash the node is let back in only when its old session has lapsed. A pause that
    // outlasts the session only fences it until its next heartbeat.
    config.put("broker.session.timeout.ms", "1000");
    config.put("broker.heartbeat.interval.ms", "125");
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("group.min.session.timeout.ms", "1000");
    config.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");

    // The broker shares its heap and its cores with the learner.
    config.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
    config.put("num.network.threads", "2");
    config.put("num.io.threads", "4");
    config.put("background.threads", "2");
    config.put("group.coordinator.threads", "1");
    config.put("metric.reporters", "");
    return config;
  }
}
