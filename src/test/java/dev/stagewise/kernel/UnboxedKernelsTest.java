package dev.stagewise.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.sun.management.ThreadMXBean;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.codebook.Encoder;
import dev.stagewise.codebook.Layout;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.learn.Learner;
import dev.stagewise.learn.Learners;
import dev.stagewise.settings.Settings;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The launcher's flags have the loops compiled before the Vector API has a profile. A vector that
 * is not {@link Lanes#known} then stays boxed for good, which shows as kilobytes of garbage.
 */
class UnboxedKernelsTest {
  private static final int COUNT = 2000;
  private static final int DIMENSION = 104;

  /** Where there is no AVX-512, the second case repeats the first. */
  @ParameterizedTest
  @ValueSource(strings = {"-XX:UseAVX=2", "-XX:UseAVX=3"})
  void learningAndEncodingAllocateOnlyTheirResults(String instructions) throws Exception {
    assumeThat(System.getProperty("os.arch")).isEqualTo("amd64");
    assumeThat(KernelChoice.FMA && Lanes.LANES >= Kernels.ROW_LANES).isTrue();
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "@bin/kernels.flags",
                instructions,
                "-XX:-PrintWarnings",
                "-Xbatch", // Compiles at once, so that nothing here depends on time.
                "-XX:CompileCommand=CompileThresholdScaling,jdk.incubator.vector.*::*,1000.0",
                "-cp",
                System.getProperty("java.class.path"),
                UnboxedKernelsTest.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(child.inputReader().lines().toList())
        .hasSize(9)
        .allSatisfy(
            line -> assertThat(Long.parseLong(line.split(" ")[0])).as(line).isLessThan(100));
  }

  /** Prints the bytes allocated for each vector. */
  public static void main(String[] args) {
    Random random = new Random(1);
    float[] vectors = new float[COUNT * DIMENSION];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = (float) random.nextGaussian();
    }
    for (int units : new int[] {2, 16, 256}) {
      Settings shape =
          Settings.DEFAULTS.with(LearnSettings.STAGES, 4).with(LearnSettings.UNITS, units);
      Learner learner = Learners.create(shape, DIMENSION);
      measure(
          "learning " + units,
          () -> {
            for (int i = 0; i < COUNT; i++) {
              learner.learn(vectors, i * DIMENSION, null);
            }
          });
      Codebook codebook = new Codebook(learner.weights(), Layout.PLAIN);
      for (int beam : new int[] {1, 5}) {
        Encoder encoder = codebook.encoder(EncodeOptions.GREEDY.withBeam(beam));
        measure("beam " + beam + " of " + units, () -> encoder.encode(vectors, COUNT));
      }
    }
  }

  private static void measure(String what, Runnable work) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (int round = 0; round < 5; round++) {
      work.run();
    }
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    System.out.println((threads.getCurrentThreadAllocatedBytes() - before) / COUNT + " " + what);
  }
}
