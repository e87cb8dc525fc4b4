package dev.stagewise.streams;

import static dev.stagewise.streams.Sources.clusters;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.model.Model;
import dev.stagewise.model.OpenWindow;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.Source;
import dev.stagewise.wire.Control.Action;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that share a model, or share out the keys, on a real broker. */
class SeveralPartitionsTest {
  @TempDir Path folder;

  @Test
  void aFullTopicIsLearnedAsWellAsByOneTaskAndAnIdleOwnerFollowsDrift() throws Exception {
    float[][] first = clusters(1, 1, 140_000, 8);
    float[][] second = clusters(5, 2, 60_000, 8);
    try (Deployed service =
        new Deployed(folder, "partitions", 4, "threads", 2, "stages", 2, "units", 32)
            .createTopics()) {
      service.send(first, index -> index % 10 < 7 ? 3 : index % 10 - 7);
      service.start("a");
      service.read(service.topics.codes(), first.length);
      Model alone = new Model(service.settings);
      assertThat(error(service.publish(first.length), first))
          .isLessThan(1.2 * error(learn(alone, first), first));

      service.send(second, index -> 1 + index % 3);
      service.codes();
      Codebook last = service.publish(first.length + second.length);
      assertThat(error(last, second)).isLessThan(1.5 * error(learn(alone, second), second));

      for (ConsumerRecord<byte[], byte[]> code : service.read(service.topics.codes(), 200_000)) {
        int index = Integer.parseInt(new String(code.key(), UTF_8));
        int expected = index >= first.length ? 1 + index % 3 : index % 10 < 7 ? 3 : index % 10 - 7;
        if (code.partition() != expected) {
          assertThat(code.partition()).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void aSharedModelCarriesOnWithMorePartitionsAndOnTwoInstances() throws Exception {
    try (Deployed service =
            new Deployed(folder, "partitions", 2, "threads", 1, "units", 8, "warm-up", 100);
        Cluster cluster = new Cluster(service.settings)) {
      Pipeline first = service.start("a");
      service.send(clusters(1, 1, 1000, 4), index -> index % 2);
      service.codes();
      service.publish(1000);
      first.close();

      cluster.grow(service.topics.patterns(), 4);
      service.start("a", "standbys", 1);
      service.start("b", "standbys", 1);

      try (Deployed later = new Deployed(folder, service.settings)) {
        later.send(clusters(1, 2, 1000, 4), index -> index % 4);
        later.read(service.topics.codes(), 2000);
        long id = later.publish(2000).id();
        int[] sent = {2000};
        await()
            .atMost(Deployed.PATIENCE)
            .pollInSameThread()
            .untilAsserted(
                () -> {
                  later.send(clusters(1, 3, 4, 4), index -> index % 4);
                  sent[0] += 4;
                  long[] lastOfPartition = new long[4];
                  for (var code : later.read(service.topics.codes(), sent[0])) {
                    Codebook used = later.decoder.decode(code.value()).codebook();
                    lastOfPartition[code.partition()] = used == null ? 0 : used.id();
                  }
                  assertThat(lastOfPartition).containsOnly(id);
                });
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"art", "icl", "cosine", "som", "counterprop"})
  void everyLearnerCountsEachEventAndAllTasksCodeWithIt(String learner) throws Exception {
    try (Deployed service =
        new Deployed(folder, "partitions", 3, "threads", 1, "learner", learner, "warm-up", 50)) {
      service.start("a");
      service.send(clusters(1, 1, 3000, 4), index -> index % 3);
      assertThat(service.codes().subList(2997, 3000)).allMatch(code -> code.codebook() != null);
      service.publish(3000);
    }
  }

  @Test
  void windowsThatComeWithASavedModelRefuseMorePartitionsToo() throws Exception {
    Model windowed = new Model(Sources.settings("window", 2));
    OpenWindow window = new OpenWindow();
    for (float[] reading : clusters(1, 1, 100, 4)) {
      windowed.learn(Patterns.of(reading.length, reading), new Source(0, 0), window);
    }
    try (Deployed service =
            new Deployed(folder, "model", Sources.save(folder, windowed)).createTopics();
        Cluster cluster = new Cluster(service.settings)) {
      cluster.grow(service.topics.patterns(), 2);
      assertThatThrownBy(() -> service.start("a")).hasMessageContaining("now has 2 partitions");
    }
  }

  @Test
  void ordersReachKeysInAllPartitionsAndMovedKeysAreRefused() throws Exception {
    try (Deployed service = new Deployed(folder, "partitions", 2, "threads", 1, "scope", "key");
        Cluster cluster = new Cluster(service.settings)) {
      Pipeline pipeline = service.start("a");
      service.send(clusters(1, 1, 6, 4), index -> index % 2);
      service.codes();
      service.order(Action.PUBLISH, null, 0);
      await()
          .atMost(Deployed.PATIENCE)
          .pollInSameThread()
          .until(() -> service.decoder.codebooks().current().size() == 6);
      pipeline.close();

      cluster.grow(service.topics.patterns(), 4);
      assertThatThrownBy(() -> service.start("a"))
          .hasMessageContainingAll("now has 4 partitions", "stagewise reset");
    }
  }

  private static Codebook learn(Model model, float[][] vectors) {
    for (float[] vector : vectors) {
      model.learn(Patterns.of(vector.length, vector), new Source(0, 0), null);
    }
    return model.snapshot();
  }

  private static double error(Codebook codebook, float[][] vectors) {
    var encoder = codebook.encoder(EncodeOptions.GREEDY);
    return Arrays.stream(vectors, 0, 5000)
        .mapToDouble(v -> encoder.encode(v, 1).errors()[0])
        .average()
        .orElseThrow();
  }
}
