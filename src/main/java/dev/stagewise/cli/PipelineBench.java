package dev.stagewise.cli;

import dev.stagewise.client.ClientSettings;
import dev.stagewise.client.Clients;
import dev.stagewise.client.Topics;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Patterns;
import dev.stagewise.server.EmbeddedBroker;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.Pipeline;
import dev.stagewise.streams.ServiceConfig;
import dev.stagewise.streams.Stagewise;
import dev.stagewise.streams.StreamSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ReplicaInfo;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures the service on a broker of its own. Each figure is of the second half of the events. */
@Command(
    name = "bench-kafka",
    description = "Measure throughput, latency, bytes and memory through a temporary broker.")
@SuppressWarnings("NullAway.Init")
final class PipelineBench extends ConfiguredCommand {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int STORE_EACH_EVENTS = 10_000;

  @Parameters(paramLabel = "FILE", description = "Vectors to send, over and over.")
  Path file;

  @Option(names = "--events", paramLabel = "N", description = "Vectors in all. Default: 1000000.")
  long events = 1_000_000;

  @Option(names = "--per-record", paramLabel = "N", description = "Vectors a record. Default: 1.")
  int perRecord = 1;

  @Option(names = "--keys", paramLabel = "N", description = "Keys that take turns. Default: none.")
  int keys;

  @Option(names = "--json-input", description = "Send JSON, not Avro.")
  boolean json;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "Send N vectors a second while the service runs, and measure latency and memory."
              + " Default: fill the topic first, and measure throughput.")
  int rate;

  @Option(
      names = "--baselines",
      description =
          "Also time a pass-through topology, and one that gets and puts the model for each event.")
  boolean baselines;

  @Override
  List<Setting<?>> settings() {
    return Stagewise.SETTINGS.stream().filter(s -> !ClientSettings.ALL.contains(s)).toList();
  }

  @Override
  void run(Settings given) throws Exception {
    if (perRecord < 1 || events < 100L * perRecord || keys < 0 || rate < 0) {
      throw new BadInputException(
          "--events must fill at least 100 records, and no count may be negative");
    }
    if (baselines && given.get(ModelSettings.WINDOW) > 1) {
      throw new BadInputException(
          "the baselines keep no windows; leave out --baselines or --window");
    }
    events -= events % perRecord;
    Patterns vectors = PatternFiles.readAll(file, given);
    try (Lifetime lifetime = new Lifetime()) {
      Path folder = lifetime.open(Scratch::create).folder();
      EmbeddedBroker broker = lifetime.open(() -> EmbeddedBroker.start(folder, 0));
      Settings settings = given.with(ClientSettings.BOOTSTRAP_SERVER, broker.bootstrapServer());
      Pipeline.createTopics(settings);
      BenchFeed feed = new BenchFeed(settings, vectors, perRecord, keys, json);
      BenchMeter meter = new BenchMeter(events, ModelSettings.hop(settings));
      double speed =
          service(
              settings, lifetime.open(() -> new Pipeline(settings, folder, meter)), feed, meter);
      if (baselines) {
        long records = events / perRecord;
        BenchMeter passed = new BenchMeter(records, 1);
        double pass =
            baseline(settings, folder, BenchBaselines.passThrough(settings, passed), passed);
        BenchMeter stored = new BenchMeter(Math.min(records, STORE_EACH_EVENTS), 1);
        double store =
            baseline(settings, folder, BenchBaselines.storeEach(settings, stored), stored);
        print(
            "pass-through",
            "%,.0f events/s; the service has %.0f%% of that",
            pass,
            100 * speed / pass);
        print(
            "store each event",
            "%,.0f events/s; the service has %.0f times that",
            store,
            speed / store);
      }
    }
  }

  private double service(Settings settings, Pipeline pipeline, BenchFeed feed, BenchMeter meter)
      throws Exception {
    Topics topics = new Topics(settings);
    String changelog = Pipeline.changelogTopic(settings);
    if (rate == 0) {
      feed.send(events, 0, meter);
    }
    try (Admin admin = Admin.create(Clients.adminConfig(settings))) {
      pipeline.start();
      pipeline.awaitRunning(PATIENCE);
      KafkaStreams streams = pipeline.kafkaStreams();
      CompletableFuture<BenchFeed.Latency> live = null;
      if (rate > 0) {
        live = feed.sendAndWatch(events, rate, meter);
        meter.await(events / 10, streams);
        print("memory at " + events / 10, "%s", BenchMeter.memory());
      }
      meter.await(events / 2, streams);
      long counted = meter.count();
      Map<String, Double> before = BenchMeter.bytesWritten(streams);
      meter.await(events, streams);
      if (live != null) {
        print(
            "latency",
            "median %d ms, 99th percentile %d ms",
            live.get().median(),
            live.get().high());
        print("memory at " + events, "%s", BenchMeter.memory());
      }
      Thread.sleep(500);
      Map<String, Double> written = BenchMeter.bytesWritten(streams);
      written.replaceAll(
          (topic, bytes) ->
              (bytes - before.getOrDefault(topic, 0.0)) / Math.max(1, events - counted));
      pipeline.close();
      double codes = written.getOrDefault(topics.codes(), 0.0);
      double snapshots = written.getOrDefault(topics.codebooks(), 0.0);
      print("service", "%,.0f events/s, stated error %.5g", meter.perSecond(), meter.meanError());
      print(
          "bytes an event",
          "codes %.1f, codebooks %.2f (%.1f%% of codes), changelog %.1f, merge %.1f",
          codes,
          snapshots,
          100 * snapshots / codes,
          written.getOrDefault(changelog, 0.0),
          written.getOrDefault(topics.merge(), 0.0));
      print(
          "on disk, in all",
          "%.1f bytes an input, %.1f bytes a code, changelog %.0f MB",
          (double) onDisk(admin, topics.patterns()) / events,
          (double) onDisk(admin, topics.codes()) / events,
          onDisk(admin, changelog) / 1e6);
    }
    return meter.perSecond();
  }

  /** Runs a topology over the same input with the service's configuration. */
  private double baseline(Settings settings, Path folder, Topology topology, BenchMeter meter)
      throws InterruptedException {
    Settings own = settings.with(StreamSettings.APPLICATION_ID, "baseline-" + UUID.randomUUID());
    int partitions = settings.find(StreamSettings.PARTITIONS).orElse(1);
    try (KafkaStreams streams =
        new KafkaStreams(topology, ServiceConfig.of(own, folder, partitions))) {
      streams.start();
      meter.await(meter.total(), streams);
    }
    return meter.perSecond() * perRecord;
  }

  private static long onDisk(Admin admin, String topic)
      throws ExecutionException, InterruptedException {
    int broker = admin.describeCluster().nodes().get().iterator().next().id();
    return admin.describeLogDirs(List.of(broker)).allDescriptions().get().values().stream()
        .flatMap(folders -> folders.values().stream())
        .flatMap(folder -> folder.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic))
        .map(Map.Entry::getValue)
        .mapToLong(ReplicaInfo::size)
        .sum();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String name, String format, Object... figures) {
    out().printf(Locale.ROOT, "%-19s %s%n", name, String.format(Locale.ROOT, format, figures));
    out().flush();
  }
}
