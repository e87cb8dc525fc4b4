package dev.stagewise.streams;

import dev.stagewise.client.ClientSettings;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The configuration of Kafka Streams. Whatever the user gives as {@code kafka.NAME} wins. */
public final class ServiceConfig {
  private static final long MIN_CACHE_BYTES_A_THREAD = 64 << 10;

  private ServiceConfig() {}

  /** For an instance that keeps its state in {@code dataDir} and has an input of that size. */
  public static StreamsConfig of(Settings settings, Path dataDir, int partitions) {
    int cores = Runtime.getRuntime().availableProcessors();
    Map<String, Object> config = new HashMap<>();
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, StreamSettings.applicationId(settings));
    config.put(
        StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, settings.get(ClientSettings.BOOTSTRAP_SERVER));
    config.put(StreamsConfig.STATE_DIR_CONFIG, Pipeline.stateDir(dataDir).toString());
    config.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        settings.find(StreamSettings.THREADS).orElse(Math.min(partitions, cores)));
    config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, settings.get(StreamSettings.STANDBYS));
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, CommitRhythm.LONGEST_MS);
    config.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);

    // A restart takes its old place in the group at once, and keeps the store on its disk.
    config.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, instanceId(dataDir));
    config.put("enable.transactional.statestores", true);
    // A store that has lain for longer may have missed tombstones, which last a day.
    config.put("state.cleanup.dir.max.age.ms", Duration.ofHours(12).toMillis());
    config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
    config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
    config.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    config.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 20);
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    config.put(StreamsConfig.POLL_MS_CONFIG, 20);

    // The control topic is nearly always empty. Asking whether to wait for it costs more than
    // learning from a small pattern does.
    config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);

    config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd");
    config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
    config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, TopicSetup.OUTPUT_BYTES);

    config.putAll(settings.kafka());
    StreamsConfig streams = new StreamsConfig(config);
    long least = MIN_CACHE_BYTES_A_THREAD * streams.getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG);
    if (streams.getLong(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG) < least) {
      throw new BadInputException(
          "kafka.%s must be at least %s: without a cache, the state is written after every record"
              .formatted(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, least));
    }
    return streams;
  }

  /** The instance's name in its group: the user's, or the one kept in the data folder. */
  static String instance(StreamsConfig config) {
    return String.valueOf(config.originals().get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
  }

  private static String instanceId(Path dataDir) {
    Path file = dataDir.resolve("instance-id");
    try {
      if (!Files.exists(file)) {
        Path draft = Files.createDirectories(dataDir).resolve("instance-id.new");
        Files.writeString(draft, UUID.randomUUID().toString());
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      }
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
