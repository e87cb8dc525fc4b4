package dev.stagewise.model;

import static dev.stagewise.model.Feed.slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.stagewise.learn.State;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.StateFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The fixtures are a model and an open window after the first 502 readings of the sensors. */
class StoredStateTest {
  static final String OPTIONS = "stages=2 units=4 warm-up=100 window=4 hop=3 anomalies";

  @Test
  void versionOneStillOpensAndResumes() throws IOException {
    Feed feed = new Feed(OPTIONS);
    State stored = read("model-v1.state");
    feed.model = feed.models.restore(stored, Models::unknownCodebook);
    feed.window = OpenWindow.restore(read("window-v1.state"));
    assertThat(feed.model.save()).isEqualTo(stored);
    assertThat(feed.model.status().events() + feed.model.status().withheld()).isEqualTo(167);
    feed.published(feed.model.published());
    feed.offset = 502;
    feed.send(slice(ModelTest.sensors(), 502, 505), 1);
    assertThat(feed.last().span()).isEqualTo(new Coded.Span(501, 504));
    assertThat(feed.decode(feed.last())[0]).isCloseTo(101_325, within(1500f));
  }

  @Test
  void anImpossibleWidthIsDamage() throws IOException {
    State stored = read("model-v1.state");
    stored.putState("shape", new Shape(-8, List.of()).save());
    assertThatThrownBy(() -> Model.restore(Settings.DEFAULTS, stored))
        .hasMessageContaining("damaged: it claims readings of -8 values");
  }

  private static State read(String name) throws IOException {
    try (InputStream in = StoredStateTest.class.getResourceAsStream(name)) {
      return StateFormat.read(in.readAllBytes());
    }
  }
}
