package dev.stagewise.model;

import static dev.stagewise.model.Feed.named;
import static dev.stagewise.model.Feed.noise;
import static dev.stagewise.model.Feed.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.stagewise.learn.State;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharingTest {
  private static final String SMALL = "stages=2 units=8 warm-up=200 ";

  @ParameterizedTest
  @ValueSource(strings = {"", "window=3 hop=2"})
  void lessonsTeachTheOwnerAsTheRecordsWould(String options) {
    Patterns all = ModelTest.sensors();
    Feed follower = new Feed(SMALL + options);
    follower.model.sharing().teachAt(Sharing.Teaching.BOTH);
    follower.send(all, 7);
    Feed owner = new Feed(SMALL + options);
    follower.lessons.forEach(
        lesson -> owner.model.sharing().teach(lesson, new Source(0, 0), owner));
    assertThat(owner.learned()).isEqualTo(follower.learned());
    assertThat(owner.coded).isEmpty();
    assertThat(owner.codebooks).isNotEmpty();
    assertThat(follower.model.sharing().takeChanges().longs("events")[0]).isZero();
  }

  @Test
  void anIdleOwnerCountsRescalesAndPublishesWhatFollowersLearn() {
    Feed owner =
        new Feed(SMALL + "snapshot-every=4000").send(named("a,b,c", noise(1, 2000, 3, 0)), 1);
    assertThat(owner.model.sharing().averages()).isTrue();
    float scale = owner.model.snapshot().layout().scaling().scales()[0];
    List<Feed> followers = List.of(new Feed(SMALL), new Feed(SMALL));
    Feed alone = new Feed(SMALL).send(named("a,b,c", noise(1, 2000, 3, 0)));
    for (int round = 0; round < 20; round++) {
      State shared = owner.model.sharing().share();
      for (Feed follower : followers) {
        follower.codebooks.putAll(owner.codebooks);
        follower.model.sharing().follow(shared);
        follower.model.adopt(owner.model.published());
        Patterns wider = wider(10 + follower.offset + followers.indexOf(follower));
        follower.send(wider, 50).restart();
        alone.send(wider);
        owner.model.sharing().merge(follower.model.sharing().takeChanges(), owner);
        assertThat(follower.publishedAt).isEmpty();
      }
    }
    assertThat(owner.model.status().events()).isEqualTo(2000 + 40 * 500);
    assertThat(owner.model.published().layout().scaling().scales()[0]).isGreaterThan(1.8f * scale);
    assertThat(TrainerTest.error(owner.model.published(), wider(1)))
        .isLessThan(1.25 * TrainerTest.error(alone.model.snapshot(), wider(1)));
  }

  @Test
  void anEncoderCodesWithWhatItAdoptsAndLearnsNothing() {
    Feed source = new Feed(SMALL).send(named("a,b", noise(1, 500, 2, 7)));
    Feed encoder = new Feed("anomalies");
    encoder.codebooks.putAll(source.codebooks);
    encoder.model.freeze();
    encoder.model.adopt(source.model.published());
    encoder.restart();
    encoder.send(named("b", 7));
    assertThat(encoder.decode(encoder.last())).containsExactly(new float[] {7, 7}, within(0.6f));
    encoder.send(named("a,b", noise(2, 300, 2, 7)), 1).send(named("a,b", 70, 7)).restart();
    assertThat(encoder.last().anomalies().get(0).flagged()).isTrue();
    assertThat(encoder.model.status().events()).isZero();
    assertThat(encoder.publishedAt).isEmpty();
  }

  @Test
  void aKeyCodesWithTheFleetsCodebookUntilItsOwnPays() throws IOException {
    SavedModel fleet =
        TrainerTest.train("stages=2 units=32", null, named("a,b,c", noise(1, 5000, 3, 0)));
    Models models = new Models(settings(""), true, fleet);
    Feed usual = new Feed(models);
    Feed odd = new Feed(models);
    for (Feed key : List.of(usual, odd)) {
      key.codebooks.put(fleet.codebook().id(), fleet.codebook());
      key.send(named("a,b,c", noise(2, 5, 3, key == odd ? 40 : 0)), 1).restart();
      assertThat(((Coded.Packed) key.coded.get(0).body()).codebook())
          .isEqualTo(fleet.codebook().id());
      assertThat(key.model.save().state("publisher").has("codebook")).isFalse();
    }
    assertThat(usual.send(named("a,b,c", noise(3, 300, 3, 0)), 1).publishedAt).isEmpty();
    assertThat(odd.send(named("a,b,c", noise(3, 2000, 3, 40)), 1).publishedAt).isNotEmpty();
    assertThat(odd.statedError(200)).isLessThan(0.2);
  }

  private static Patterns wider(long seed) {
    float[] values = noise(seed, 500, 3, 0);
    for (int i = 0; i < values.length; i += 3) {
      values[i] *= 4;
    }
    return named("a,b,c", values);
  }
}
