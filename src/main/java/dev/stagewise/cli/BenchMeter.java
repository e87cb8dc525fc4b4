package dev.stagewise.cli;

import dev.stagewise.model.Coded;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.Source;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.streams.Observer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/** Counts a benchmark's events, and times the second half of them. Thread-safe. */
final class BenchMeter implements Observer {
  private static final Path PROCESS_STATUS = Path.of("/proc/self/status");

  private final long total;
  private final int hop;
  private final AtomicLong count = new AtomicLong();
  private final DoubleAdder errors = new DoubleAdder();
  private final LongAdder codes = new LongAdder();
  private volatile long halfNanos;
  private volatile long endNanos;
  private volatile @Nullable String fault;

  /** Each coded vector counts as {@code hop} events. */
  BenchMeter(long total, int hop) {
    this.total = total;
    this.hop = hop;
  }

  /** The bytes that the producers have sent to each topic, after compression. */
  static Map<String, Double> bytesWritten(KafkaStreams streams) {
    Map<String, Double> bytes = new HashMap<>();
    streams
        .metrics()
        .forEach(
            (name, metric) -> {
              if (name.group().equals("producer-topic-metrics")
                  && name.name().equals("byte-total")) {
                bytes.merge(name.tags().get("topic"), (Double) metric.metricValue(), Double::sum);
              }
            });
    return bytes;
  }

  /** The whole process's, broker included, after a full collection. */
  static String memory() throws IOException {
    ManagementFactory.getMemoryMXBean().gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    String resident =
        Files.exists(PROCESS_STATUS)
            ? Files.readAllLines(PROCESS_STATUS).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .map(line -> (Long.parseLong(line.replaceAll("\\D", "")) >> 10) + " MB resident, ")
                .findAny()
                .orElse("")
            : "";
    return String.format(Locale.ROOT, "%s%d MB of live heap", resident, heap >> 20);
  }

  @Override
  public void coded(
      String model, byte @Nullable [] key, @Nullable Patterns input, Source source, Coded coded) {
    if (add(coded.body().count() * hop) > total / 2
        && coded.body() instanceof Coded.Packed packed) {
      for (float error : packed.errors()) {
        errors.add(error);
      }
      codes.add(packed.count());
    }
  }

  @Override
  public void rejected(int partition, long offset, byte @Nullable [] key, String reason) {
    fault = "a record was rejected: " + reason;
  }

  /**
   * A producer's callback, without which a record that was never sent would be awaited for ever.
   */
  void sent(@Nullable Exception failure) {
    if (failure != null) {
      fault = "a record could not be sent: " + failure.getMessage();
    }
  }

  long add(int events) {
    long now = count.addAndGet(events);
    if (now >= total / 2 && now - events < total / 2) {
      halfNanos = System.nanoTime();
    }
    if (now >= total && now - events < total) {
      endNanos = System.nanoTime();
    }
    return now;
  }

  void await(long events, KafkaStreams streams) throws InterruptedException {
    while (count.get() < events || (events == total && endNanos == 0)) {
      if (fault != null) {
        throw new BadInputException(fault);
      }
      if (streams.state().hasStartedOrFinishedShuttingDown()) {
        throw new IllegalStateException("Kafka Streams stopped");
      }
      Thread.sleep(10);
    }
  }

  long total() {
    return total;
  }

  long count() {
    return count.get();
  }

  double perSecond() {
    return total / 2.0 / ((endNanos - halfNanos) / 1e9);
  }

  double meanError() {
    return errors.sum() / codes.sum();
  }
}
