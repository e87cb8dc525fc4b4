package dev.stagewise.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagewise.client.Clients;
import dev.stagewise.client.Topics;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.StreamSettings;
import dev.stagewise.wire.Control;
import dev.stagewise.wire.ControlFormat;
import dev.stagewise.wire.PatternFormat;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A seeded producer of drifting clusters: Avro with one vector or several, JSON, and now and then a
 * bad record. Each record has a time and a header of its own, and one of the keys is null.
 * Thread-safe.
 */
final class Traffic implements AutoCloseable {
  private static final int RECORDS_A_SECOND = Integer.getInteger("faults.rate", 1000);
  private static final int RECORDS_A_BEAT = RECORDS_A_SECOND / 50;
  private static final int RECORDS_A_SOURCE = 30 * RECORDS_A_SECOND;
  private static final byte[][] BAD = {
    "[1, 2".getBytes(UTF_8), "[1e999]".getBytes(UTF_8), "[1]".getBytes(UTF_8), {}, null
  };

  private final Producer<byte[], byte[]> producer;
  private final Topics topics;
  private final Random random;
  private final int window;
  private final int partitions;
  private final float[][] centres;
  private final int[] waiting;
  private final long[] events;
  private final ScheduledExecutorService beat = Executors.newSingleThreadScheduledExecutor();
  private final AtomicReference<Exception> failure = new AtomicReference<>();
  private long records;

  /**
   * It counts records, so a slow machine opens no gap in a window. It starts within the last day,
   * or a restarted broker would take the producer for expired and accept its retries as new.
   */
  private long timeMs = System.currentTimeMillis() - Duration.ofHours(3).toMillis();

  Traffic(Settings settings, long seed, int dimension, int keys) {
    Map<String, Object> config = Clients.producerConfig(settings);
    config.put("delivery.timeout.ms", Integer.MAX_VALUE);
    config.put("max.block.ms", Patience.LIMIT.toMillis());
    producer = new KafkaProducer<>(config);
    topics = new Topics(settings);
    random = new Random(seed);
    window = settings.get(ModelSettings.WINDOW);
    partitions = settings.find(StreamSettings.PARTITIONS).orElse(1);
    centres = new float[24][dimension];
    waiting = new int[keys];
    events = new long[keys];
  }

  /** Sends about {@link #RECORDS_A_SECOND} until {@link #finish}. */
  void flow() {
    beat.scheduleWithFixedDelay(() -> send(RECORDS_A_BEAT), 0, 20, TimeUnit.MILLISECONDS);
  }

  /** The first ten records are good and hold one vector each. */
  synchronized void send(int count) {
    for (int i = 0; i < count; i++) {
      if (records % RECORDS_A_SOURCE == 0) {
        moveClusters();
      }
      int key = random.nextInt(events.length);
      int kind = records < 10 ? 99 : random.nextInt(100);
      if (kind == 0) {
        send(key, BAD[random.nextInt(BAD.length)]);
      } else {
        sendGood(key, kind < 4 && window == 1 ? 2 + random.nextInt(6) : 1, kind > 90);
      }
    }
  }

  /** Lets an hour of record time pass, so that each key's next record closes its window. */
  synchronized void gap() {
    timeMs += Duration.ofHours(1).toMillis();
    Arrays.fill(waiting, 0);
    for (int key = 0; key < waiting.length; key++) {
      sendGood(key, 1, false);
    }
  }

  /** Ends the flow, fills the open windows, and returns when the broker has every record. */
  void finish() throws Exception {
    beat.shutdown();
    assertThat(beat.awaitTermination(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    synchronized (this) {
      for (int key = 0; key < waiting.length; key++) {
        while (waiting[key] > 0) {
          sendGood(key, 1, false);
        }
      }
    }
    producer.flush();
    assertThat(failure.get()).isNull();
  }

  void orderPublication(Topics deployment) throws Exception {
    byte[] order = ControlFormat.write(new Control(Control.Action.PUBLISH, null, 0));
    producer.send(new ProducerRecord<>(deployment.control(), order)).get();
  }

  /** The good vectors so far, or their whole windows. */
  synchronized long events() {
    return Arrays.stream(events).sum();
  }

  @Override
  public void close() {
    beat.shutdownNow();
    producer.close(Duration.ZERO);
  }

  private void sendGood(int key, int count, boolean asJson) {
    int dimension = centres[0].length;
    float[] values = new float[count * dimension];
    for (int i = 0; i < count; i++) {
      float[] centre = centres[random.nextInt(centres.length)];
      for (int j = 0; j < dimension; j++) {
        values[i * dimension + j] = centre[j] + (float) random.nextGaussian();
      }
    }
    send(
        key,
        asJson
            ? Arrays.toString(values).getBytes(UTF_8)
            : PatternFormat.write(Patterns.of(dimension, values)));
    events[key] += (waiting[key] + count) / window;
    waiting[key] = (waiting[key] + count) % window;
  }

  private void send(int key, byte[] value) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            topics.patterns(),
            key % partitions,
            timeMs++,
            key == 0 ? null : ("k" + key).getBytes(UTF_8),
            value);
    record.headers().add("n", Long.toString(records++).getBytes(UTF_8));
    producer.send(record, (place, cause) -> failure.compareAndSet(null, cause));
  }

  private void moveClusters() {
    for (float[] centre : centres) {
      for (int j = 0; j < centre.length; j++) {
        centre[j] = (float) (10 * random.nextGaussian());
      }
    }
  }
}
