import dev.stagewise.client.ClientSettings;
import dev.stagewise.client.Clients;
import dev.stagewise.client.CodeDecoder;
import dev.stagewise.client.Topics;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.model.Coded;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.Source;
import dev.stagewise.server.EmbeddedBroker;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.Observer;
import dev.stagewise.streams.Pipeline;
import dev.stagewise.streams.StreamSettings;
import dev.stagewise.wire.Control;
import dev.stagewise.wire.ControlFormat;
import dev.stagewise.wire.PatternFormat;
import dev.stagewise.wire.Publication;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The error of one model on several partitions; see docs/scaling.md. Takes a training file, a test
 * file, and then runs such as {@code 3,7,20,70} (the partitions' percentages, on a topic that is
 * already full) or {@code 25,25,25,25@20000} (sent at that rate while the service runs).
 */
final class Partitions implements Observer {
  private final Patterns training;
  private final float[] stated;
  private final CountDownLatch uncoded;

  private Partitions(Patterns training) {
    this.training = training;
    stated = new float[training.count()];
    Arrays.fill(stated, Float.NaN);
    uncoded = new CountDownLatch(training.count());
  }

  public static void main(String[] args) throws Exception {
    Patterns training = PatternFiles.readAll(Path.of(args[0]), Settings.DEFAULTS);
    Patterns test = PatternFiles.readAll(Path.of(args[1]), Settings.DEFAULTS);
    for (String run : Arrays.copyOfRange(args, 2, args.length)) {
      String[] parts = run.split("@");
      int[] shares = Arrays.stream(parts[0].split(",")).mapToInt(Integer::parseInt).toArray();
      Partitions bench = new Partitions(training);
      Codebook last = bench.run(shares, parts.length > 1 ? Integer.parseInt(parts[1]) : 0);
      float[] errors =
          last.encoder(EncodeOptions.GREEDY).encode(test.values(), test.count()).errors();
      System.out.printf(
          "| %s | %,.0f | %,.0f | %,.0f |%n",
          run,
          mean(errors, 0),
          mean(bench.stated, 0),
          mean(bench.stated, training.count() / 4 * 3));
    }
  }

  @Override
  public void coded(String model, byte[] key, Patterns input, Source source, Coded coded) {
    if (coded.body() instanceof Coded.Packed packed) {
      stated[ByteBuffer.wrap(key).getInt()] = packed.errors()[0];
    }
    uncoded.countDown();
  }

  private Codebook run(int[] shares, int rate) throws Exception {
    Path folder = Files.createTempDirectory("stagewise-bench");
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder, 0)) {
      Settings settings =
          Settings.DEFAULTS
              .with(ClientSettings.BOOTSTRAP_SERVER, broker.bootstrapServer())
              .with(StreamSettings.PARTITIONS, shares.length);
      Topics topics = new Topics(settings);
      Pipeline.createTopics(settings);
      try (Producer<byte[], byte[]> producer =
              new KafkaProducer<>(Clients.producerConfig(settings));
          Pipeline pipeline = new Pipeline(settings, folder, this);
          CodeDecoder decoder = new CodeDecoder(settings)) {
        if (rate == 0) {
          send(producer, topics.patterns(), shares, Integer.MAX_VALUE);
        }
        pipeline.start();
        pipeline.awaitRunning(Duration.ofMinutes(1));
        if (rate > 0) {
          send(producer, topics.patterns(), shares, rate);
        }
        uncoded.await();
        byte[] order = ControlFormat.write(new Control(Control.Action.PUBLISH, null, 0));
        producer.send(new ProducerRecord<>(topics.control(), order));
        Publication last = null;
        while (last == null || last.events() < training.count()) {
          Thread.sleep(100);
          last = decoder.codebooks().current("");
        }
        return decoder.codebooks().get(last.codebook());
      }
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private void send(Producer<byte[], byte[]> producer, String topic, int[] shares, int rate) {
    int[] lots =
        IntStream.range(0, shares.length)
            .flatMap(p -> IntStream.generate(() -> p).limit(shares[p]))
            .toArray();
    SplittableRandom random = new SplittableRandom(1);
    int size = training.dimension();
    long start = System.nanoTime();
    for (int i = 0; i < training.count(); i++) {
      LockSupport.parkNanos(start + 1_000_000_000L * i / rate - System.nanoTime());
      float[] vector = Arrays.copyOfRange(training.values(), i * size, (i + 1) * size);
      producer.send(
          new ProducerRecord<>(
              topic,
              lots[random.nextInt(lots.length)],
              ByteBuffer.allocate(Integer.BYTES).putInt(i).array(),
              PatternFormat.write(Patterns.of(size, vector))));
    }
    producer.flush();
  }

  /** Warm-up records, which are raw and state no error, are left out. */
  private static double mean(float[] errors, int from) {
    return IntStream.range(from, errors.length)
        .mapToDouble(i -> errors[i])
        .filter(error -> !Double.isNaN(error))
        .average()
        .orElseThrow();
  }
}
