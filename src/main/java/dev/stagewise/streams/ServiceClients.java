package dev.stagewise.streams;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Gives Streams the clients that {@link Brakes} and {@link CommitRhythm} work through.
 *
 * @param instance a name of this instance that outlasts its state folder
 */
record ServiceClients(Deployment deployment, String instance) implements KafkaClientSupplier {
  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return deployment.brakes().consumer(config, deployment.rhythm());
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> ofStreams) {
    Map<String, Object> config = new HashMap<>(ofStreams);
    config.computeIfPresent(ProducerConfig.TRANSACTIONAL_ID_CONFIG, (name, id) -> lasting(id));
    Map<String, String> given = deployment.recipe().settings().kafka();
    return given.containsKey(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG)
        ? new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())
        : deployment.rhythm().producer(config);
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
    return getRestoreConsumer(config);
  }

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    return Admin.create(config);
  }

  /**
   * A restart aborts its own open transaction at once only if its producers keep their ids. Those
   * of Streams end in the thread's number, but also hold one that is lost with the state folder.
   */
  private String lasting(Object id) {
    String thread = id.toString().substring(id.toString().lastIndexOf('-'));
    return StreamSettings.applicationId(deployment.recipe().settings()) + "-" + instance + thread;
  }
}
