package dev.stagewise.learn;

import dev.stagewise.codebook.Groups;
import dev.stagewise.codebook.Stage;
import dev.stagewise.codebook.Weights;
import dev.stagewise.codebook.WinnerRule;
import dev.stagewise.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The default learner: a {@link Cascade} of stages for each group of dimensions. */
final class ResidualLearner implements Learner {
  private final Shape shape;
  private final Cascade[] cascades;
  private final CascadeAveraging averaging;

  ResidualLearner(Settings settings, int dimension) {
    shape = Shape.of(settings, dimension);
    Groups groups = shape.groups();
    long memory = settings.get(LearnSettings.MEMORY);
    int beam = settings.get(LearnSettings.LEARN_BEAM);
    cascades = new Cascade[groups.count()];
    for (int g = 0; g < cascades.length; g++) {
      int depth = groups.depth(g, shape.stages());
      cascades[g] = new Cascade(depth, shape.units(), groups.width(g), memory, beam);
    }
    averaging = new CascadeAveraging(this, groups, cascades);
  }

  @Override
  public float learn(float[] patterns, int at, @Nullable Target target) {
    boolean grows = !averaging.isFollower();
    float error = 0;
    for (int g = 0; g < cascades.length; g++) {
      error += cascades[g].learn(patterns, at + shape.groups().start(g), grows);
    }
    averaging.note(patterns, at, error);
    return Math.min(error, Float.MAX_VALUE);
  }

  @Override
  public Weights weights() {
    List<Stage> stages = new ArrayList<>();
    for (int s = 0; s < shape.stages(); s++) {
      stages.add(cascades[s % cascades.length].freeze(s / cascades.length));
    }
    return new Weights(shape.groups(), stages, WinnerRule.NEAREST, null);
  }

  @Override
  public void rescale(float[] factors, float[] shifts) {
    for (int g = 0; g < cascades.length; g++) {
      cascades[g].rescale(factors, shifts, shape.groups().start(g));
    }
  }

  @Override
  public State save() {
    State state = new State();
    for (int g = 0; g < cascades.length; g++) {
      state.putState("g" + g, cascades[g].save());
    }
    return averaging.saveInto(state);
  }

  @Override
  public void restore(State state) {
    for (int g = 0; g < cascades.length; g++) {
      cascades[g].restore(state.state("g" + g));
    }
    averaging.restoreFrom(state);
  }

  @Override
  public Averaging averaging() {
    return averaging;
  }

  @Override
  public String describe() {
    return shape.toString();
  }
}
