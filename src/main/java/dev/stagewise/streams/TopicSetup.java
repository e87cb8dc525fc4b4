package dev.stagewise.streams;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.DELETE_RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;

import dev.stagewise.client.ClientSettings;
import dev.stagewise.client.Clients;
import dev.stagewise.client.Topics;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.StreamSettings.Role;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a deployment's missing topics, and refuses those that would break a guarantee. */
final class TopicSetup {
  /** Codes can outgrow their input: a 1 MB record of JSON zeros is 2 MB of floats in warm-up. */
  static final int OUTPUT_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
  private static final String NEVER = "-1";
  private static final String SMALL_SEGMENTS = Integer.toString(32 << 20);

  /** Outputs keep their input's timestamp, whatever it is. */
  private static final String ANY_TIME = Long.toString(Long.MAX_VALUE);

  private final Settings settings;
  private final Topics topics;
  private final Cluster cluster;

  TopicSetup(Settings settings, Cluster cluster) {
    this.settings = settings;
    this.topics = new Topics(settings);
    this.cluster = cluster;
  }

  /**
   * Only closed segments are compacted, so small ones keep the log near the size of the state.
   * Commit markers stay as long as tombstones, which only a store on disk needs for long.
   */
  static Map<String, String> changelogConfig(boolean onDisk) {
    Duration tombstones = onDisk ? Duration.ofDays(1) : Duration.ofMinutes(10);
    return Map.of(
        CLEANUP_POLICY_CONFIG,
        CLEANUP_POLICY_COMPACT,
        SEGMENT_BYTES_CONFIG,
        SMALL_SEGMENTS,
        MIN_CLEANABLE_DIRTY_RATIO_CONFIG,
        "0.1",
        DELETE_RETENTION_MS_CONFIG,
        Long.toString(tombstones.toMillis()),
        MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG,
        ANY_TIME);
  }

  void createPatterns() {
    int partitions = settings.find(StreamSettings.PARTITIONS).orElse(1);
    cluster.create(List.of(topic(topics.patterns(), partitions, kept(Map.of()))));
  }

  /** Makes sure of the patterns topic and of the state's changelog; returns the partitions. */
  int input(boolean stateByKey) {
    refuseLearnersCodesTopic();
    int wanted = settings.find(StreamSettings.PARTITIONS).orElse(1);
    createPatterns();
    int partitions = cluster.partitions(topics.patterns()).orElseThrow();
    if (partitions < wanted) {
      throw new BadInputException(
          "--partitions is %s, but the topic '%s' exists with %s; leave the flag out, or add partitions to the topic first"
              .formatted(wanted, topics.patterns(), partitions));
    }
    String changelog = Pipeline.changelogTopic(settings);
    int before = cluster.partitions(changelog).orElse(partitions);
    if (partitions < before || (partitions > before && stateByKey)) {
      throw new BadInputException(
          "the topic '%s' now has %s partitions, and the saved state is spread over %s, so records would miss their models or windows; go back to a topic of %3$s partitions, or start over with 'stagewise reset'"
              .formatted(topics.patterns(), partitions, before));
    }
    if (partitions > before) {
      LOG.info("The input has grown from {} to {} partitions", before, partitions);
      cluster.grow(changelog, partitions);
    }
    cluster.create(List.of(topic(changelog, partitions, changelogConfig(stateByKey))));
    return partitions;
  }

  /**
   * Makes sure of all other topics.
   *
   * @param mergeRetention empty if the caller deletes what has been read from the merge topic
   */
  Site outputs(int partitions, Optional<Duration> mergeRetention) {
    Map<String, String> output =
        kept(
            Map.of(
                MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(OUTPUT_BYTES),
                MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG,
                ANY_TIME));
    Map<String, NewTopic> wanted = new HashMap<>();
    for (NewTopic topic :
        List.of(
            topic(topics.codes(), partitions, output),
            topic(topics.rejects(), partitions, output),
            topic(topics.codebooks(), 1, Map.of(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT)),
            topic(topics.control(), 1, expiring(Optional.empty(), Map.of())),
            topic(
                topics.merge(),
                partitions,
                expiring(mergeRetention, Map.of(SEGMENT_BYTES_CONFIG, SMALL_SEGMENTS))))) {
      wanted.put(topic.name(), topic);
    }
    boolean learns = settings.get(StreamSettings.ROLE) == Role.LEARN;
    if (!learns) {
      wanted.remove(topics.control());
    }
    if (!learns || partitions == 1) {
      wanted.remove(topics.merge());
    }
    cluster.create(wanted.values());
    checkCodebooksLast();
    if (learns && cluster.partitions(topics.control()).orElseThrow() > 1) {
      throw new BadInputException(
          "the topic '" + topics.control() + "' must have one partition, to keep orders in order");
    }
    wanted.values().forEach(topic -> cluster.grow(topic.name(), topic.numPartitions()));
    return new Site(
        partitions,
        cluster.partitions(topics.codes()).orElseThrow(),
        recordLimit(topics.codes()),
        recordLimit(topics.rejects()),
        cluster.topicId(topics.codebooks()));
  }

  private void refuseLearnersCodesTopic() {
    Settings learner = settings.only(ClientSettings.ALL);
    if (settings.get(StreamSettings.ROLE) == Role.ENCODE
        && !settings.isGiven(ClientSettings.CODES_TOPIC)
        && cluster.partitions(Pipeline.changelogTopic(learner)).isPresent()) {
      throw new BadInputException(
          "'%s' holds a learning deployment's codes; give the encoder its own --topic-prefix and add --codebooks-topic %s, or stop the learning with 'stagewise control freeze'"
              .formatted(topics.codes(), topics.codebooks()));
    }
  }

  /** A codebook stays in use for any length of time, so no finite retention is long enough. */
  private void checkCodebooksLast() {
    Map<String, String> config = cluster.config(topics.codebooks());
    if (config.getOrDefault(CLEANUP_POLICY_CONFIG, "").contains(CLEANUP_POLICY_DELETE)) {
      for (String limit : List.of(RETENTION_MS_CONFIG, RETENTION_BYTES_CONFIG)) {
        if (!NEVER.equals(config.get(limit))) {
          throw new BadInputException(
              "the topic '%s' has %s=%s, so it would drop codebooks that codes still need; set its cleanup.policy to compact"
                  .formatted(topics.codebooks(), limit, config.get(limit)));
        }
      }
    }
  }

  private int recordLimit(String topic) {
    Map<String, String> config = cluster.config(topic);
    if (config.getOrDefault(CLEANUP_POLICY_CONFIG, "").contains(CLEANUP_POLICY_COMPACT)) {
      throw new BadInputException(
          "the topic '%s' is compacted, so it would keep one record for each key; set its cleanup.policy to delete"
              .formatted(topic));
    }
    int ofTopic = Integer.parseInt(config.getOrDefault(MAX_MESSAGE_BYTES_CONFIG, "1000000"));
    Object ofProducer =
        Clients.producerConfig(settings)
            .getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, OUTPUT_BYTES);
    return Math.min(ofTopic, Integer.parseInt(ofProducer.toString()));
  }

  private Map<String, String> kept(Map<String, String> more) {
    return expiring(settings.find(StreamSettings.RETENTION), more);
  }

  private static Map<String, String> expiring(Optional<Duration> after, Map<String, String> more) {
    Map<String, String> config = new HashMap<>(more);
    config.put(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE);
    config.put(RETENTION_BYTES_CONFIG, NEVER);
    config.put(
        RETENTION_MS_CONFIG, after.map(time -> Long.toString(time.toMillis())).orElse(NEVER));
    return config;
  }

  private NewTopic topic(String name, int partitions, Map<String, String> config) {
    Optional<Short> replicas =
        Optional.ofNullable(settings.kafka().get(StreamsConfig.REPLICATION_FACTOR_CONFIG))
            .map(Short::valueOf);
    return new NewTopic(name, Optional.of(partitions), replicas).configs(config);
  }
}
