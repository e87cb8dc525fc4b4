package dev.stagewise.cli;

import dev.stagewise.client.Clients;
import dev.stagewise.client.CodeDecoder;
import dev.stagewise.client.Decoded;
import dev.stagewise.client.Topics;
import dev.stagewise.codebook.Layout;
import dev.stagewise.data.Picture;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.model.Patterns;
import dev.stagewise.server.Service;
import dev.stagewise.settings.Settings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The demo's producer and consumer. They know the service only through its topics. */
final class DemoTraffic implements AutoCloseable {
  static final int PATCHES_A_RECORD = 100;
  private static final String TILES = "tiles";
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /**
   * What came back. Bytes are those of the records' keys and values, before Kafka compresses them.
   *
   * @param tileError the mean squared error of the decoded tiles, measured against the picture
   */
  record Outcome(
      Picture decoded,
      long events,
      double seconds,
      double tileError,
      long codeBytes,
      long warmUpBytes,
      long codebookBytes) {}

  private final Settings settings;
  private final Topics topics;
  private final Service service;
  private final Picture picture;
  private final Layout.Patch patch;
  private final SplittableRandom random;
  private final PrintWriter err;
  private final PatternSender sender;

  DemoTraffic(
      Settings settings, Service service, Picture picture, Layout.Patch patch, PrintWriter err) {
    this.settings = settings;
    this.service = service;
    this.picture = picture;
    this.patch = patch;
    this.err = err;
    topics = new Topics(settings);
    random = new SplittableRandom(settings.get(LearnSettings.SEED));
    // The patches only cross loopback, and the cores are better spent on learning.
    Settings plain = settings.withKafka(ProducerConfig.COMPRESSION_TYPE_CONFIG, "none");
    sender =
        new PatternSender(plain, topics.patterns(), PATCHES_A_RECORD, Double.POSITIVE_INFINITY);
  }

  /** Sends random patches and then the tiles, and decodes them all. */
  Outcome roundTrip(long patches) throws InterruptedException {
    long began = System.nanoTime();
    try (Progress progress = new Progress(err, "Decoding")) {
      for (long sent = 0; sent < patches; sent += PATCHES_A_RECORD) {
        int count = (int) Math.min(PATCHES_A_RECORD, patches - sent);
        send(picture.randomPatches(patch, count, random), null);
      }
      int tiles = picture.tileCount(patch);
      for (int first = 0; first < tiles; first += PATCHES_A_RECORD) {
        send(picture.tiles(patch, first, Math.min(PATCHES_A_RECORD, tiles - first)), TILES);
      }
      sender.finish();
      try (Consumer<byte[], byte[]> consumer = Clients.reader(settings);
          CodeDecoder decoder = new CodeDecoder(settings)) {
        return receive(consumer, decoder, patches + tiles, began, progress);
      }
    }
  }

  /** Sends about a thousand patches a second for as long as the service lives. */
  void keepSending() throws InterruptedException {
    while (service.isLive()) {
      send(picture.randomPatches(patch, PATCHES_A_RECORD, random), null);
      Thread.sleep(100);
    }
    service.awaitTermination();
  }

  @Override
  public void close() {
    sender.close();
  }

  private void send(float[] values, @Nullable String key) {
    Patterns block = Patterns.of(patch.dimension(), values);
    for (int row = 0; row < block.count(); row++) {
      sender.add(block, row, key);
    }
  }

  private Outcome receive(
      Consumer<byte[], byte[]> consumer,
      CodeDecoder decoder,
      long expected,
      long began,
      Progress progress)
      throws InterruptedException {
    Picture result = new Picture(picture.shape());
    long events = 0;
    long codeBytes = 0;
    long warmUpBytes = 0;
    int tiles = 0;
    double error = 0;
    long lastHeard = System.nanoTime();
    consumer.assign(List.of(new TopicPartition(topics.codes(), 0)));
    while (events < expected) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        Decoded decoded = decoder.decode(record.value());
        events += decoded.count();
        if (decoded.codebook() == null) {
          warmUpBytes += size(record);
        } else {
          codeBytes += size(record);
        }
        if (record.key() != null) {
          result.putTiles(patch, tiles, decoded.count(), decoded.values());
          error += squaredDistance(picture.tiles(patch, tiles, decoded.count()), decoded.values());
          tiles += decoded.count();
        }
        lastHeard = System.nanoTime();
      }
      progress.update((double) events / expected, events);
      if (!service.isLive()) {
        service.awaitTermination();
      }
      if (System.nanoTime() - lastHeard > PATIENCE.toNanos()) {
        throw new TimeoutException("only " + events + " of " + expected + " patches came back");
      }
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    return new Outcome(
        result, events, seconds, error / tiles, codeBytes, warmUpBytes, codebookBytes());
  }

  private long codebookBytes() {
    LongAdder bytes = new LongAdder();
    try (TopicReader reader = new TopicReader(settings, topics.codebooks(), err)) {
      reader.readAll(
          record -> {
            bytes.add(size(record));
            return true;
          },
          () -> true);
    }
    return bytes.sum();
  }

  private static int size(ConsumerRecord<?, ?> record) {
    return Math.max(0, record.serializedKeySize()) + record.serializedValueSize();
  }

  private static double squaredDistance(float[] first, float[] second) {
    double sum = 0;
    for (int i = 0; i < first.length; i++) {
      sum += (first[i] - second[i]) * (first[i] - second[i]);
    }
    return sum;
  }
}
