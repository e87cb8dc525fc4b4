package dev.stagewise.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.stagewise.client.Clients;
import dev.stagewise.client.CodeDecoder;
import dev.stagewise.client.Decoded;
import dev.stagewise.client.Topics;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.server.TestBroker;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.Control;
import dev.stagewise.wire.ControlFormat;
import dev.stagewise.wire.Publication;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A deployment on the shared test broker, with a producer and a decoder. */
final class Deployed implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(120);

  final Settings settings;
  final Topics topics;
  final CodeDecoder decoder;
  private final Path folder;
  private final Producer<byte[], byte[]> producer;
  private final List<Pipeline> pipelines = new ArrayList<>();

  /** Every vector sent; a record's key is its index here. */
  private final List<float[]> sent = new ArrayList<>();

  Deployed(Path folder, Object... pairs) {
    this(folder, TestBroker.shared().settings().and(Sources.settings(pairs)));
  }

  Deployed(Path folder, Settings settings) {
    this.folder = folder;
    this.settings = settings;
    topics = new Topics(settings);
    producer = new KafkaProducer<>(Clients.producerConfig(settings));
    decoder = new CodeDecoder(settings);
  }

  Deployed createTopics() {
    Pipeline.createTopics(settings);
    return this;
  }

  /** Starts an instance on the data folder of that name, and waits until it works. */
  Pipeline start(String instance, Object... pairs) throws InterruptedException {
    return watch(Observer.NONE, instance, pairs);
  }

  /** The same, with an observer. */
  Pipeline watch(Observer observer, String instance, Object... pairs) throws InterruptedException {
    Pipeline pipeline =
        new Pipeline(settings.and(Sources.settings(pairs)), folder.resolve(instance), observer);
    try {
      pipeline.start();
      pipeline.awaitRunning(PATIENCE);
    } catch (RuntimeException e) {
      pipeline.close();
      throw e;
    }
    pipelines.add(pipeline);
    return pipeline;
  }

  void send(float[][] vectors) {
    send(vectors, index -> 0);
  }

  void send(float[][] vectors, IntUnaryOperator partition) {
    for (float[] vector : vectors) {
      int index = sent.size();
      sent.add(vector);
      producer.send(
          new ProducerRecord<>(
              topics.patterns(),
              partition.applyAsInt(index),
              Integer.toString(index).getBytes(UTF_8),
              Sources.avro(vector)));
    }
    producer.flush();
  }

  void send(ProducerRecord<byte[], byte[]> record) {
    producer.send(record);
  }

  void order(Control.Action action, String model, long codebook) {
    byte[] order = ControlFormat.write(new Control(action, model, codebook));
    producer.send(new ProducerRecord<>(topics.control(), order));
    producer.flush();
  }

  /** Orders a publication, and waits for the shared model to show exactly so many events. */
  Codebook publish(long events) {
    order(Control.Action.PUBLISH, null, 0);
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .untilAsserted(
            () ->
                assertThat(current())
                    .isNotNull()
                    .extracting(Publication::events)
                    .isEqualTo(events));
    return decoder.codebooks().get(current().codebook());
  }

  Publication current() {
    return decoder.codebooks().current("");
  }

  /** Waits for at least {@code count} committed records. */
  List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
    producer.flush();
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (Consumer<byte[], byte[]> consumer = Clients.reader(settings)) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList());
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (records.size() < count) {
        consumer.poll(Duration.ofMillis(50)).forEach(records::add);
        assertThat(System.nanoTime())
            .as("%d of %d records", records.size(), count)
            .isLessThan(deadline);
        pipelines.forEach(Deployed::rethrow);
      }
    }
    return records;
  }

  /** One code for each vector sent, in the order of sending, each checked against its error. */
  List<Decoded> codes() {
    Decoded[] decoded = new Decoded[sent.size()];
    for (ConsumerRecord<byte[], byte[]> record : read(topics.codes(), sent.size())) {
      int index = Integer.parseInt(new String(record.key(), UTF_8));
      assertThat(decoded[index]).as("an earlier code for record %d", index).isNull();
      decoded[index] = decoder.decode(record.value(), record.headers());
      double error = Sources.distance(sent.get(index), decoded[index].vector(0));
      if (Math.abs(error - decoded[index].error(0)) > 0.01 * error + 1e-3) {
        assertThat((double) decoded[index].error(0)).isCloseTo(error, within(0.01 * error));
      }
    }
    return List.of(decoded);
  }

  @Override
  public void close() {
    pipelines.forEach(Pipeline::close);
    producer.close();
    decoder.close();
  }

  private static void rethrow(Pipeline pipeline) {
    try {
      pipeline.awaitRunning(Duration.ZERO);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
