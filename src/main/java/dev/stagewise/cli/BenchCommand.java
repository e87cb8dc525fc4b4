package dev.stagewise.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.management.ThreadMXBean;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Codes;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.codebook.EncodeSettings;
import dev.stagewise.codebook.Encoded;
import dev.stagewise.codebook.Encoder;
import dev.stagewise.codebook.Layout;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.kernel.Kernels;
import dev.stagewise.learn.Learner;
import dev.stagewise.learn.Learners;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times the library on one thread, and gives each time beside its error. */
@Command(name = "bench", description = "Time learning, encoding and decoding on one thread.")
@SuppressWarnings("NullAway.Init")
final class BenchCommand extends ConfiguredCommand {
  private static final int LEAST_RUNS = 3;
  private static final int RUNNING_END = 100_000;
  private static final int LATE_PATTERNS = 50_000;

  @Parameters(index = "0", paramLabel = "TRAIN", description = "Vectors to learn from.")
  Path trainFile;

  @Parameters(index = "1", paramLabel = "TEST", description = "Vectors to encode and decode.")
  Path testFile;

  @Option(names = "--passes", paramLabel = "N", description = "Passes over TRAIN. Default: 1.")
  int passes = 1;

  @Option(
      names = "--seconds",
      paramLabel = "X",
      description =
          "Repeat each encoding and decoding for this long, and keep the best. Default: 1.")
  double seconds = 1;

  @Option(
      names = "--after",
      paramLabel = "FILE",
      description = "Also give the running error of a model that learned from this file first.")
  @Nullable Path earlierFile;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  private final Map<String, Object> figures = new LinkedHashMap<>();

  @Override
  List<Setting<?>> settings() {
    List<Setting<?>> settings = new ArrayList<>(Learners.SETTINGS);
    settings.addAll(List.of(EncodeSettings.BEAM, EncodeSettings.BYTES));
    return settings;
  }

  @Override
  void run(Settings settings) throws IOException {
    Patterns train = complete(trainFile, 0);
    Patterns test = complete(testFile, train.dimension());
    figures.put("model", Learners.create(settings, train.dimension()).describe());
    figures.put("kernels", Kernels.get().name());
    Codebook codebook = learn(settings, train);
    Codes greedy = encode("greedy", codebook, EncodeOptions.GREEDY, test);
    encode("beam", codebook, EncodeOptions.of(settings, FileEncoding.DEFAULT_BEAM), test);

    Encoder single = codebook.encoder(EncodeOptions.GREEDY);
    int singles = Math.min(test.count(), 1000);
    time(
        "single_us",
        singles,
        () -> {
          for (int i = 0; i < singles; i++) {
            single.encode(test.values(), i * test.dimension(), 1, null, null);
          }
        });
    time("decode_us", test.count(), () -> codebook.decode(greedy));

    if (json) {
      out().println(new ObjectMapper().writeValueAsString(figures));
    } else {
      figures.forEach((name, value) -> out().printf("%-14s %s%n", name, text(value)));
    }
  }

  /** First in a cold JVM, as a command meets it, and then in a warm one, as a service does. */
  private Codebook learn(Settings settings, Patterns train) throws IOException {
    long start = System.nanoTime();
    Learner learner = Learners.create(settings, train.dimension());
    double runningError = feed(learner, train);
    for (int pass = 1; pass < passes; pass++) {
      feed(learner, train);
    }
    Codebook codebook = new Codebook(learner.weights(), Layout.PLAIN);
    figures.put("learn_s", (System.nanoTime() - start) / 1e9);
    if (passes == 1) {
      Learner again = Learners.create(settings, train.dimension());
      long allocated = allocatedBytes();
      start = System.nanoTime();
      feed(again, train);
      figures.put("warm_learn_s", (System.nanoTime() - start) / 1e9);
      figures.put("learn_garbage", (allocatedBytes() - allocated) / (double) train.count());
    }
    figures.put("running_error", runningError);
    if (earlierFile != null) {
      Learner veteran = Learners.create(settings, train.dimension());
      feed(veteran, complete(earlierFile, train.dimension()));
      figures.put("after_error", feed(veteran, train));
    }
    figures.put("rare_units", rareUnits(codebook, train));
    return codebook;
  }

  /** Returns the mean error, before learning, of the last fifth of the first 100,000 patterns. */
  private static double feed(Learner learner, Patterns patterns) {
    int end = Math.min(patterns.count(), RUNNING_END);
    int first = end * 4 / 5;
    double sum = 0;
    for (int i = 0; i < patterns.count(); i++) {
      float error = learner.learn(patterns.values(), i * patterns.dimension(), null);
      sum += i >= first && i < end ? error : 0;
    }
    return sum / (end - first);
  }

  /** The share of units that win under 2% of their fair share of the last patterns. */
  private static double rareUnits(Codebook codebook, Patterns train) {
    int count = Math.min(train.count(), LATE_PATTERNS);
    int at = (train.count() - count) * train.dimension();
    int[][] codes =
        codebook.units(
            codebook
                .encoder(EncodeOptions.GREEDY)
                .encode(train.values(), at, count, null, null)
                .codes());
    long rare = 0;
    long all = 0;
    for (int s = 0; s < codebook.stages(); s++) {
      int[] wins = new int[codebook.weights().stages().get(s).units()];
      for (int[] code : codes) {
        wins[code[s]]++;
      }
      rare += Arrays.stream(wins).filter(won -> won < 0.02 * count / wins.length).count();
      all += wins.length;
    }
    return rare / (double) all;
  }

  private static Object text(Object value) {
    return value instanceof Double number ? String.format(Locale.ROOT, "%.5g", number) : value;
  }

  private static long allocatedBytes() {
    return ManagementFactory.getPlatformMXBean(ThreadMXBean.class).getCurrentThreadAllocatedBytes();
  }

  private Codes encode(String name, Codebook codebook, EncodeOptions options, Patterns test) {
    Encoder encoder = codebook.encoder(options);
    Encoded encoded = encoder.encode(test.values(), test.count());
    float[] errors = encoded.errors();
    figures.put(
        name + "_error",
        IntStream.range(0, errors.length).mapToDouble(i -> errors[i]).average().orElseThrow());
    figures.put(name + "_bytes", encoded.codes().bits().length / (double) test.count());
    time(name + "_us", test.count(), () -> encoder.encode(test.values(), test.count()));
    long allocated = allocatedBytes();
    encoder.encode(test.values(), test.count());
    figures.put(name + "_garbage", (allocatedBytes() - allocated) / (double) test.count());
    return encoded.codes();
  }

  private void time(String name, int vectors, Runnable work) {
    long best = Long.MAX_VALUE;
    long end = System.nanoTime() + (long) (seconds * 1e9);
    for (int run = 0; run < LEAST_RUNS || System.nanoTime() < end; run++) {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    figures.put(name, best / 1e3 / vectors);
  }

  private static Patterns complete(Path file, int dimension) throws IOException {
    Patterns patterns = PatternFiles.readAll(file, Settings.DEFAULTS);
    if (dimension > 0 && patterns.dimension() != dimension) {
      throw new BadInputException(
          "%s has %d dimensions, and TRAIN has %d"
              .formatted(file, patterns.dimension(), dimension));
    }
    for (int i = 0; i < patterns.count() * patterns.dimension(); i++) {
      if (Float.isNaN(patterns.values()[i])) {
        throw new BadInputException(file + " has missing values; bench needs complete vectors");
      }
    }
    return patterns;
  }
}
