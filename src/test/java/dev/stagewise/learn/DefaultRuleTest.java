package dev.stagewise.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.stagewise.codebook.Budget;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.codebook.Encoded;
import dev.stagewise.codebook.Encoder;
import dev.stagewise.codebook.Layout;
import dev.stagewise.codebook.Samples;
import dev.stagewise.settings.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultRuleTest {
  private static final int DIMENSION = 16;
  private static final double SPREAD = 0.05;

  private final Random random = new Random(1);
  private final float[] textures = Samples.textures(random, 40_000, DIMENSION);
  private final float[] unseen = Samples.textures(random, 4000, DIMENSION);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void tightClustersEachGetAUnit(int seed) {
    Random own = new Random(seed);
    float[] centres = new float[32];
    for (int c = 0; c < 16; c++) {
      centres[2 * c] = 100 + 3 * (c % 4) + own.nextFloat();
      centres[2 * c + 1] = 100 + 3 * (c / 4) + own.nextFloat();
    }
    Learner learner = learn(shape(1, 16), 2, around(centres, 20_000, own));
    float[] test = around(centres, 2000, own);
    Codebook codebook = codebook(learner);
    Encoded encoded = codebook.encoder(EncodeOptions.GREEDY).encode(test, 2000);
    assertThat(Arrays.stream(codebook.units(encoded.codes())).map(code -> code[0]).distinct())
        .hasSize(16);
    assertThat(Samples.mean(encoded.errors())).isLessThan(1.2 * 2 * SPREAD * SPREAD);
  }

  @Test
  void unitsMoveToDistantClustersAndStay() {
    Learner learner =
        learn(shape(1, 4), 2, around(new float[] {0, 0, 0, 5, 5, 0, 5, 5}, 5000, random));
    float[] distant = {900, 900, 900, 905, 905, 900, 905, 905};
    for (int round = 0; round < 3; round++) {
      feed(learner, 2, around(distant, 5000, random));
      assertThat(error(learner, around(distant, 500, random))).isLessThan(2 * 2 * SPREAD * SPREAD);
    }
  }

  /** A wild first pattern is recognised once 16 have followed it, and costs those. */
  @ParameterizedTest
  @CsvSource({"0,16", "5,1", "20000,1"})
  void oneHugeVectorIsAsIfItNeverCame(int position, int lost) {
    Learner clean = learn(shape(4, 32), DIMENSION, Arrays.copyOf(textures, position * DIMENSION));
    feed(
        clean,
        DIMENSION,
        Arrays.copyOfRange(textures, (position + lost) * DIMENSION, textures.length));
    Arrays.fill(textures, position * DIMENSION, (position + 1) * DIMENSION, 1e15f);
    assertThat(error(learn(shape(4, 32), DIMENSION, textures), unseen))
        .isCloseTo(error(clean, unseen), withinPercentage(2));
  }

  @Test
  void aConstantStreamSettles() {
    float[] ones = new float[2 * 5000];
    Arrays.fill(ones, 1);
    Learner learner = learn(shape(3, 8), 2, Arrays.copyOf(ones, 2000));
    Codebook settled = codebook(learner);
    assertThat(error(learner, ones)).isLessThan(1e-10);
    feed(learner, 2, ones);
    assertThat(codebook(learner)).isEqualTo(settled);
  }

  @Test
  void aChangeOfSourceIsLearnedAsWellAsANewSource() {
    float[] other = Samples.gaussian(random, 60_000 * DIMENSION, 0.01);
    float[] test = Samples.gaussian(random, 2000 * DIMENSION, 0.01);
    Learner veteran = learn(shape(4, 32), DIMENSION, textures);
    feed(veteran, DIMENSION, other);
    assertThat(error(veteran, test))
        .isLessThan(1.1 * error(learn(shape(4, 32), DIMENSION, other), test));
  }

  @Test
  void everyStageAndALearningBeamHelp() {
    Learner learner = learn(shape(6, 16), DIMENSION, textures);
    double earlier = Double.POSITIVE_INFINITY;
    for (int stages = 1; stages <= 6; stages++) {
      double error = error(learner, EncodeOptions.GREEDY.withStages(stages), unseen);
      assertThat(error).isLessThan(0.9 * earlier);
      earlier = error;
    }
    Learner wide = learn(shape(6, 16).with(LearnSettings.LEARN_BEAM, 8), DIMENSION, textures);
    EncodeOptions beam = EncodeOptions.GREEDY.withBeam(8);
    assertThat(error(wide, beam, unseen)).isLessThan(error(learner, beam, unseen));
  }

  @Test
  void aBudgetHoldsAndBeatsFixedLengths() {
    Codebook codebook = codebook(learn(shape(12, 16), DIMENSION, textures));
    double fixed =
        Samples.mean(
            codebook.encoder(EncodeOptions.GREEDY.withStages(6)).encode(unseen, 4000).errors());
    EncodeOptions options = EncodeOptions.GREEDY.withBytes(3);
    Encoder encoder = codebook.encoder(options);
    for (Budget budget :
        List.of(Budget.fitted(codebook, options, unseen, 4000), Budget.adaptive(options))) {
      Encoded encoded = encoder.encode(unseen, 0, 4000, null, budget);
      assertThat(encoded.codes().bits().length / 4000.0).isBetween(2.85, 3.0);
      assertThat(Samples.mean(encoded.errors())).isLessThan(0.9 * fixed);
    }
  }

  @Test
  void rescalingKeepsWhatWasLearned() {
    Learner learner = learn(shape(4, 16).with(LearnSettings.GROUPS, 2), DIMENSION, textures);
    double before = error(learner, unseen);
    float[] factors = new float[DIMENSION];
    float[] shifts = Samples.gaussian(random, DIMENSION, 50);
    Arrays.fill(factors, 0.5f);
    learner.rescale(factors, shifts);
    for (int i = 0; i < unseen.length; i++) {
      unseen[i] = unseen[i] / 2 + shifts[i % DIMENSION];
    }
    assertThat(error(learner, unseen)).isCloseTo(before / 4, withinPercentage(2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void averagedCopiesComeCloseToOneLearner(boolean ownerIsIdle) {
    Settings settings = shape(4, 32);
    Learner[] copies = new Learner[4];
    Arrays.setAll(copies, i -> Learners.create(settings, DIMENSION));
    Averaging owner = copies[0].averaging();
    // The owner grows on another source, so the copies must also revive its units.
    feed(copies[0], DIMENSION, Samples.gaussian(random, 2000 * DIMENSION, 20));
    assertThat(owner.grown()).isTrue();
    for (int round = 0; round < 40; round++) {
      State shared = owner.share();
      for (int i = ownerIsIdle ? 1 : 0; i < copies.length; i++) {
        if (i > 0) {
          copies[i].averaging().follow(shared);
        }
        feed(copies[i], DIMENSION, Samples.textures(random, 1000, DIMENSION));
        if (i > 0) {
          Learner restarted = Learners.create(settings, DIMENSION);
          restarted.restore(copies[i].save());
          copies[i] = restarted;
          owner.merge(restarted.averaging().takeChanges());
        }
      }
    }
    assertThat(error(copies[0], unseen))
        .isLessThan(1.1 * error(learn(settings, DIMENSION, textures), unseen));
  }

  @Test
  void noUnitIsTakenForIdleBeforeTheRoundIsOver() {
    Learner owner = learn(shape(2, 8), DIMENSION, textures);
    Learner follower = Learners.create(shape(2, 8), DIMENSION);
    State shared = owner.averaging().share();
    int[] births = births(owner);
    // The first copies to report have used a single unit.
    float[] same = Arrays.copyOf(textures, DIMENSION);
    for (int copy = 0; copy < 4; copy++) {
      follower.averaging().follow(shared);
      for (int event = 0; event < 1100; event++) {
        follower.learn(same, 0, null);
      }
      owner.averaging().merge(follower.averaging().takeChanges());
    }
    assertThat(births(owner)).isEqualTo(births);
  }

  private static int[] births(Learner learner) {
    return learner.save().state("averaging").state("s0").ints("births");
  }

  @Test
  void aCopyFromBeforeAChangeOfSourceIsLeftOut() {
    Learner owner = learn(shape(2, 8), DIMENSION, textures);
    Learner follower = Learners.create(shape(2, 8), DIMENSION);
    follower.averaging().follow(owner.averaging().share());
    float[] other = Samples.gaussian(random, 20_000 * DIMENSION, 0.01);
    feed(owner, DIMENSION, other);
    feed(follower, DIMENSION, Arrays.copyOf(other, 500 * DIMENSION));
    Codebook recovered = codebook(owner);
    owner.averaging().merge(follower.averaging().takeChanges());
    assertThat(codebook(owner)).isEqualTo(recovered);
  }

  @ParameterizedTest
  @CsvSource({
    "1,1,1",
    "2,2,1",
    "9,3,1",
    "64,8,1",
    "256,8,1",
    "768,48,6",
    "1536,96,12",
    "4096,96,12"
  })
  void theShapeFollowsTheDimension(int dimension, int stages, int groups) {
    Shape shape = Shape.of(Settings.DEFAULTS, dimension);
    assertThat(List.of(shape.stages(), shape.groups().count(), shape.units()))
        .containsExactly(stages, groups, 256);
  }

  private static Settings shape(int stages, int units) {
    return Settings.DEFAULTS.with(LearnSettings.STAGES, stages).with(LearnSettings.UNITS, units);
  }

  private static Learner learn(Settings settings, int dimension, float[] patterns) {
    Learner learner = Learners.create(settings, dimension);
    feed(learner, dimension, patterns);
    return learner;
  }

  private static void feed(Learner learner, int dimension, float[] patterns) {
    for (int at = 0; at < patterns.length; at += dimension) {
      learner.learn(patterns, at, null);
    }
  }

  private static Codebook codebook(Learner learner) {
    return new Codebook(learner.weights(), Layout.PLAIN);
  }

  private static double error(Learner learner, float[] patterns) {
    return error(learner, EncodeOptions.GREEDY, patterns);
  }

  private static double error(Learner learner, EncodeOptions options, float[] patterns) {
    Codebook codebook = codebook(learner);
    int count = patterns.length / codebook.dimension();
    return Samples.mean(codebook.encoder(options).encode(patterns, count).errors());
  }

  private static float[] around(float[] centres, int count, Random random) {
    float[] points = Samples.gaussian(random, 2 * count, SPREAD);
    for (int i = 0; i < count; i++) {
      int centre = 2 * random.nextInt(centres.length / 2);
      points[2 * i] += centres[centre];
      points[2 * i + 1] += centres[centre + 1];
    }
    return points;
  }
}
