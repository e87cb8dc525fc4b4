package dev.stagewise.report;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Groups;
import dev.stagewise.codebook.Scaling;
import dev.stagewise.codebook.Stage;
import dev.stagewise.codebook.UnitTable;
import dev.stagewise.codebook.WinnerRule;
import java.util.Arrays;

/** Lengths, distances and vectors in the units in which a model learns. */
final class StageFigures {
  private static final int MOST_COMPARED = 1024;

  private StageFigures() {}

  /** A copy of the first {@code count} vectors, which are in the input's units. */
  static float[] scaled(Codebook codebook, float[] values, int count) {
    float[] scaled = Arrays.copyOf(values, count * codebook.dimension());
    Scaling scaling = codebook.layout().scaling();
    for (int at = 0; scaling != null && at < scaled.length; at += codebook.dimension()) {
      scaling.apply(scaled, at, scaled, at);
    }
    return scaled;
  }

  /** The root of the mean squared length of a stage's units. */
  static double length(Stage stage) {
    double squares = 0;
    for (float weight : stage.weights()) {
      squares += (double) weight * weight;
    }
    return Math.sqrt(squares / stage.units());
  }

  /**
   * The root of the mean squared distance from each unit of a stage to the nearest unit of the same
   * stage of another codebook, which must have the same groups. The order of the units does not
   * matter, and the other's weights are first brought to this one's scaling.
   */
  static double distance(Codebook codebook, Codebook other, int stage) {
    Groups groups = codebook.weights().groups();
    Stage own = codebook.weights().stages().get(stage);
    UnitTable theirs = UnitTable.of(other.weights().stages().get(stage), WinnerRule.NEAREST, true);
    float[] factors = new float[groups.dimension()];
    float[] shifts = new float[factors.length];
    Scaling from = other.layout().scaling();
    Scaling to = codebook.layout().scaling();
    for (int j = 0; j < factors.length; j++) {
      float scale = to == null ? 1 : to.scales()[j];
      factors[j] = (from == null ? 1 : from.scales()[j]) / scale;
      shifts[j] =
          ((from == null ? 0 : from.offsets()[j]) - (to == null ? 0 : to.offsets()[j])) / scale;
    }
    theirs.rescale(
        factors, stage < groups.count() ? shifts : null, groups.start(stage % groups.count()));
    float[] row = new float[theirs.stride()];
    float[] scores = new float[theirs.scratchSize()];
    int count = Math.min(own.units(), MOST_COMPARED);
    double squares = 0;
    for (int i = 0; i < count; i++) {
      System.arraycopy(own.weights(), i * own.units() / count * own.width(), row, 0, own.width());
      squares += theirs.distance(theirs.winner(row, 0, 1, scores), 1, row, 0);
    }
    return Math.sqrt(squares / count);
  }
}
