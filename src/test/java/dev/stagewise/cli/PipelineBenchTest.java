package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagewise.data.NpyWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That {@code bench-kafka} ends and reports; what it measures is not judged. */
class PipelineBenchTest {
  @TempDir static Path folder;
  private static Path file;

  @BeforeAll
  static void write() throws IOException {
    Random random = new Random(1);
    float[] values = new float[200 * 16];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
    }
    file = folder.resolve("v.npy");
    NpyWriter.write(file, values, 200, 16);
  }

  @Test
  void reportsTheServiceBesideItsBaselines() {
    assertThat(Cli.ok("bench-kafka", file, "--events", 3000, "--units", 4, "--baselines").out())
        .containsPattern("service +[\\d,]+ events/s")
        .contains("bytes an event", "pass-through", "store each event");
  }

  @Test
  void windowsThatDoNotDivideTheEventsEndToo() {
    assertThat(
            Cli.ok(
                    "bench-kafka",
                    file,
                    "--events",
                    1000,
                    "--window",
                    7,
                    "--keys",
                    3,
                    "--rate",
                    5000)
                .out())
        .contains("latency", "events/s");
  }

  @Test
  void aRecordThatCannotBeSentEndsTheRun() {
    assertThat(Cli.failure("bench-kafka", file, "--events", 2_000_000, "--per-record", 20_000))
        .contains("could not be sent");
  }
}
