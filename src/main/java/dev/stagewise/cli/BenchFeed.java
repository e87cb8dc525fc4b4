package dev.stagewise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagewise.client.Clients;
import dev.stagewise.client.Topics;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.StreamSettings;
import dev.stagewise.wire.PatternFormat;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A benchmark's producer, and the consumer that waits for the codes. */
final class BenchFeed {
  private static final int LONGEST_MS = 60_000;
  private static final Executor DAEMON =
      work -> {
        Thread thread = new Thread(work, "stagewise-bench");
        thread.setDaemon(true);
        thread.start();
      };

  private final Settings settings;
  private final Topics topics;
  private final Patterns vectors;
  private final int perRecord;
  private final int keys;
  private final boolean json;
  private final int partitions;

  /** Milliseconds from sending a record to reading its committed code. */
  record Latency(int median, int high) {}

  BenchFeed(Settings settings, Patterns vectors, int perRecord, int keys, boolean json) {
    this.settings = settings;
    this.vectors = vectors;
    this.perRecord = perRecord;
    this.keys = keys;
    this.json = json;
    topics = new Topics(settings);
    partitions = settings.find(StreamSettings.PARTITIONS).orElse(1);
  }

  /**
   * Sends so many vectors, and enough more to close their windows, at {@code rate} a second, or as
   * fast as it can if that is 0.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The meter keeps the failure.
  void send(long events, int rate, BenchMeter meter) {
    Callback onSent = (metadata, failure) -> meter.sent(failure);
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(Clients.producerConfig(settings))) {
      long closing = (settings.get(ModelSettings.WINDOW) - 1L) * Math.max(keys, partitions);
      long start = System.nanoTime();
      for (long record = 0; record < events / perRecord + closing; record++) {
        long due = rate == 0 ? start : start + (long) (1e9 * record * perRecord / rate);
        LockSupport.parkNanos(due - System.nanoTime());
        long key = keys == 0 ? record : record % keys;
        producer.send(
            new ProducerRecord<>(
                topics.patterns(),
                (int) (key % partitions),
                keys == 0 ? null : ("device-" + key).getBytes(UTF_8),
                value(record)),
            onSent);
      }
    }
  }

  CompletableFuture<Latency> sendAndWatch(long events, int rate, BenchMeter meter) {
    long codes = events / Math.max(perRecord, ModelSettings.hop(settings));
    return CompletableFuture.runAsync(() -> send(events, rate, meter), DAEMON)
        .thenCombine(
            CompletableFuture.supplyAsync(() -> watch(codes), DAEMON), (sent, latency) -> latency);
  }

  /** Each key reads through the file from a place of its own, as a device would. */
  private byte[] value(long record) {
    long place = keys == 0 ? record : record / keys + record % keys * 7919;
    int dimension = vectors.dimension();
    float[] values = new float[perRecord * dimension];
    for (int i = 0; i < perRecord; i++) {
      int row = (int) ((place * perRecord + i) % vectors.count());
      System.arraycopy(vectors.values(), row * dimension, values, i * dimension, dimension);
    }
    Patterns patterns = new Patterns(dimension, perRecord, values, vectors.fields(), List.of());
    return json ? PatternFormat.writeJson(patterns) : PatternFormat.write(patterns);
  }

  private Latency watch(long records) {
    long[] counts = new long[LONGEST_MS + 1];
    try (Consumer<byte[], byte[]> consumer = Clients.reader(settings)) {
      consumer.assign(
          IntStream.range(0, partitions)
              .mapToObj(p -> new TopicPartition(topics.codes(), p))
              .toList());
      for (long seen = 0; seen < records; ) {
        for (ConsumerRecord<byte[], byte[]> code : consumer.poll(Duration.ofSeconds(1))) {
          if (++seen > records / 2) {
            long ms = System.currentTimeMillis() - code.timestamp();
            counts[(int) Math.max(0, Math.min(ms, LONGEST_MS))]++;
          }
        }
      }
    }
    return new Latency(rank(counts, records / 4), rank(counts, records / 2 * 99 / 100));
  }

  private static int rank(long[] counts, long below) {
    int ms = 0;
    for (long sum = counts[0]; sum < below; sum += counts[ms]) {
      ms++;
    }
    return ms;
  }
}
