package dev.stagewise.learn;

import dev.stagewise.codebook.Descent;
import dev.stagewise.codebook.Limits;
import dev.stagewise.codebook.UnitTable;
import dev.stagewise.codebook.Weights;
import dev.stagewise.codebook.WinnerRule;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Iterative competitive learning as Mozer (1990) gives it. Each stage learns from its own input
 * alone; only dilation and rotation look at the stages after it.
 */
final class IclLearner extends CompetitiveLearner {
  /** The equal-use step falls in so many equal drops, one every {@link #EVENTS_A_DROP}. */
  private static final int DROPS = 50;

  private static final int EVENTS_A_DROP = 100;

  private final IclOptions options;
  private final Shape shape;
  private final long seed;
  private final boolean preset;
  private final IclStage[] stages;
  private final List<Round> rounds;
  private final @Nullable Transforms transforms;
  private final Descent descent;

  IclLearner(Settings settings, int dimension) {
    super(dimension);
    options = IclOptions.of(settings);
    shape =
        Shape.of(
            settings.with(LearnSettings.UNITS, options.units()).with(LearnSettings.GROUPS, 1),
            dimension);
    long turns = (long) shape.stages() * shape.units() * dimension * dimension;
    if (options.rotation() && turns > Limits.WEIGHTS) {
      throw new BadInputException(
          "--rotation would take %d weights, and the limit is %d; use fewer --stages or --units"
              .formatted(turns, Limits.WEIGHTS));
    }
    seed = settings.get(LearnSettings.SEED);
    preset = settings.isGiven(PaperSettings.PRESET);
    stages = new IclStage[shape.stages()];
    Arrays.setAll(stages, s -> new IclStage(options, dimension, s == 0));
    // A mean of rotations is no rotation, and a mean of pairs no pair.
    boolean averages = !options.rotation() && !options.paired();
    rounds = averages ? Arrays.stream(stages).map(stage -> stage.round).toList() : List.of();
    UnitTable[] tables = Arrays.stream(stages).map(stage -> stage.table).toArray(UnitTable[]::new);
    transforms = options.transforms() ? new Transforms(options, tables) : null;
    descent = new Descent(tables);
  }

  @Override
  void start() {
    Random random = new Random(seed);
    for (IclStage stage : stages) {
      stage.start(random);
    }
    if (transforms != null) {
      transforms.start();
    }
  }

  @Override
  float search() {
    return descent.greedily(pattern, 0);
  }

  /** The first stage's, so that the stages do not depend on how many follow them. */
  @Override
  float telltale(float error) {
    return descent.squares()[1];
  }

  @Override
  void update(@Nullable Target target) {
    float[] residuals = descent.residuals();
    float[] gains = descent.gains();
    int[] winners = descent.winners();
    if (transforms != null) {
      transforms.learn(residuals, gains, winners, events());
    }
    float equalUse = options.equalUse() * Math.max(0, DROPS - events() / EVENTS_A_DROP) / DROPS;
    for (int s = 0; s < stages.length; s++) {
      stages[s].learn(residuals, s * pattern.length, gains[s], winners[s], equalUse);
    }
  }

  @Override
  Weights freeze() {
    return new Weights(
        shape.groups(),
        Arrays.stream(stages).map(stage -> stage.table.freeze(0)).toList(),
        options.innerProduct() ? WinnerRule.INNER_PRODUCT : WinnerRule.NEAREST,
        null);
  }

  /** A rotation or an inner product means something else once the axes have been stretched. */
  @Override
  public boolean takesScaling() {
    return !preset && !options.rotation() && !options.innerProduct();
  }

  @Override
  void rescaleWeights(float[] factors, float[] shifts) {
    for (int s = 0; s < stages.length; s++) {
      stages[s].rescale(factors, s == 0 ? shifts : null);
    }
  }

  @Override
  State saveWeights() {
    State state = transforms == null ? new State() : transforms.save();
    for (int s = 0; s < stages.length; s++) {
      state.putState("s" + s, stages[s].save());
    }
    return state;
  }

  @Override
  void restoreWeights(State state) {
    for (int s = 0; s < stages.length; s++) {
      stages[s].restore(state.state("s" + s));
    }
    if (transforms != null) {
      transforms.restore(state);
    }
  }

  @Override
  List<Round> rounds() {
    return rounds;
  }

  @Override
  boolean isSettled() {
    return events() >= DROPS * EVENTS_A_DROP;
  }

  @Override
  public String describe() {
    return "icl, " + shape + options.variant();
  }
}
