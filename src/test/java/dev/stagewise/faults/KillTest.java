package dev.stagewise.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagewise.client.CodebookTopic;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.model.Coded;
import dev.stagewise.wire.CodeFormat;
import dev.stagewise.wire.CodebookRecords;
import dev.stagewise.wire.ModelNames;
import dev.stagewise.wire.RejectFormat;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILL of the one instance. What it commits must equal the output of an uninterrupted run. */
class KillTest {
  private static final String LONG_TRANSACTIONS = " kafka.commit.interval.ms=400";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void aKillWhileIdleAndThreeInMidStreamChangeNothing() throws Exception {
    String settings = "stages=4 units=64 warm-up=200 snapshot-every=1500" + LONG_TRANSACTIONS;
    try (Rig rig = Rig.of(folder, 24, 5, settings)) {
      rig.traffic.send(10);
      rig.start("a");
      rig.until(
          "ten events are out",
          () -> Transcript.read(rig.settings, rig.topics.codes(), true).size() == 10);
      rig.kill("a");

      rig.start("a");
      rig.traffic.send(2000);
      rig.traffic.flow();
      int kills = 0;
      int aborted = 0;
      while (kills < 3) {
        rig.awaitProgress();
        rig.killWhileWriting("a", rig.topics.codes());
        int open = rig.probe.aborted(rig.topics.codes());
        kills += open > aborted ? 1 : 0;
        aborted = Math.max(aborted, open);
        rig.start("a");
      }

      Transcript run = rig.verify();
      assertThat(rig.probe.aborted(rig.topics.codes())).isPositive();
      assertThat(run.rejects().stream().map(reject -> RejectFormat.read(reject.value()).size()))
          .as("rejects of a null value, empty bytes, a wrong length, broken JSON and 1e999")
          .contains(-1, 0, 3, 5, 7);
      assertThat(run.codes().stream().map(Transcript.Entry::key)).containsNull();
      rig.assertEqualsUninterrupted(run);
    }
  }

  @Test
  void keysKeepTheirModelsAndOpenWindowsEvenOffTheHeap() throws Exception {
    String settings = "scope=key partitions=2 threads=1 dimension=4 window=3 warm-up=4 cache-mb=1";
    // Longer than the test waits: a restart must end its old transaction, state folder or none.
    try (Rig rig =
        Rig.of(
            folder,
            4,
            200,
            settings + " kafka.transaction.timeout.ms=900000" + LONG_TRANSACTIONS)) {
      rig.start("a");
      rig.traffic.flow();
      rig.awaitProgress();
      Fault.KILL.inflict(rig, null, new Random(1));
      rig.traffic.gap();
      Fault.DELETE_STATE.inflict(rig, null, new Random(1));

      Transcript run = rig.verify();
      assertThat(Checker.counts(run.codebooks())).hasSize(200);
      assertThat(run.codes().stream().map(code -> CodeFormat.read(code.value()).body()))
          .anyMatch(body -> body instanceof Coded.Packed)
          .anyMatch(body -> body instanceof Coded.Raw raw && raw.reason() != Coded.Reason.WARM_UP);
      rig.assertEqualsUninterrupted(run);
    }
  }

  @Test
  void sixMegabytesSurviveAKillBetweenTheChunksOfASnapshot() throws Exception {
    try (Rig rig = Rig.of(folder, 768, 1, "stages=8 units=256 groups=1")) {
      rig.start("a");
      rig.traffic.send(14_000);
      rig.traffic.finish();
      rig.until("all input is done", rig.probe::isDrained);

      // Past its quota the broker stops listening to the producer, with most chunks still to come.
      String producer = rig.clientId("a") + "-StreamThread-1-producer";
      rig.probe.throttle(producer, 1000.0);
      rig.traffic.orderPublication(rig.topics);
      rig.killWhileWriting("a", rig.topics.codebooks());
      rig.probe.throttle(producer, null);
      int written = rig.probe.aborted(rig.topics.codebooks());
      rig.start("a");

      Transcript run = rig.verify();
      try (CodebookTopic codebooks = new CodebookTopic(rig.settings)) {
        Codebook last = codebooks.get(codebooks.current(ModelNames.SHARED).codebook());
        assertThat(written).isBetween(1, CodebookRecords.chunks(last).size() - 1);
        assertThat(
                last.weights().stages().stream().mapToLong(stage -> stage.weights().length).sum())
            .isGreaterThan(5_500_000 / Float.BYTES);
      }
      rig.assertEqualsUninterrupted(run);
    }
  }
}
