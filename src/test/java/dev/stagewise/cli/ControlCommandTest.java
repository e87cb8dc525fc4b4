package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stagewise.client.CodebookTopic;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.server.Feed;
import dev.stagewise.server.ServerSettings;
import dev.stagewise.server.Service;
import dev.stagewise.server.TestBroker;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.ModelNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line's orders, as a running service obeys them. */
class ControlCommandTest {
  private static final int ROUND = 100;

  private final Settings cluster = TestBroker.shared().settings();
  private final Feed feed = new Feed(cluster);
  @AutoClose private final CodebookTopic codebooks = new CodebookTopic(cluster);
  private int sent;

  @Test
  void publishFreezePinAndResumeSteerTheCodes(@TempDir Path folder) throws IOException {
    Settings settings =
        cluster
            .with(ServerSettings.HTTP_PORT, 0)
            .with(ModelSettings.WARM_UP, ROUND / 2)
            .with(ModelSettings.SNAPSHOT_EVERY, 1_000_000)
            .with(LearnSettings.STAGES, 2)
            .with(LearnSettings.UNITS, 4);
    try (Service service = new Service(settings, folder)) {
      service.start();
      long first = codebookOfMoreCodes();

      control("publish");
      long second = awaitOtherThan(first);

      // Orders are obeyed in turn, so the pin's effect shows that the freeze has had its own.
      control("freeze");
      control("pin", Codebook.idText(first));
      assertThat(awaitOtherThan(second)).isEqualTo(first);
      assertThat(codebookOfMoreCodes()).isEqualTo(first);

      control("resume");
      control("publish");
      assertThat(awaitOtherThan(first)).as("nothing was learned while frozen").isEqualTo(second);
      assertThat(codebookOfMoreCodes()).isEqualTo(second);

      control("publish");
      assertThat(awaitOtherThan(second)).as("learning has gone on").isNotEqualTo(first);
    }
  }

  private void control(String... words) {
    Cli.ok(
        Stream.of(new String[] {"control"}, words, TestBroker.flags(cluster))
            .flatMap(Stream::of)
            .toArray());
  }

  private long codebookOfMoreCodes() {
    feed.send(ROUND);
    sent += ROUND;
    return feed.decode(sent).get(sent - 1).codebook().id();
  }

  private long awaitOtherThan(long codebook) {
    return await()
        .atMost(Feed.PATIENCE)
        .until(() -> codebooks.current(ModelNames.SHARED).codebook(), id -> id != codebook);
  }
}
