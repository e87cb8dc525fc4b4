package dev.stagewise.report;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Descent;
import dev.stagewise.codebook.Weights;
import java.util.Arrays;

/**
 * Runs vectors greedily through a codebook's stages, and keeps count of who wins and of Mozer's
 * equation 1. Not thread-safe.
 */
final class Competition {
  private final Codebook codebook;
  private final double temperature;
  private final Descent[] descents;
  private final long[][] wins;
  private final double[] errors;
  private final double[] measures;
  private final float[] distances;
  private long vectors;

  /** With a {@code temperature} of 0, equation 1 is left out. */
  Competition(Codebook codebook, double temperature) {
    this.codebook = codebook;
    this.temperature = temperature;
    Weights weights = codebook.weights();
    descents = new Descent[weights.groups().count()];
    Arrays.setAll(descents, codebook::descent);
    wins = weights.stages().stream().map(stage -> new long[stage.units()]).toArray(long[][]::new);
    errors = new double[wins.length];
    measures = new double[wins.length];
    distances = new float[weights.mostUnits()];
  }

  /** Takes the first {@code count} vectors, which are in the input's units. */
  void add(float[] values, int count) {
    float[] scaled = StageFigures.scaled(codebook, values, count);
    for (int at = 0; at < scaled.length; at += codebook.dimension()) {
      for (int g = 0; g < descents.length; g++) {
        compete(scaled, at, g);
      }
    }
    vectors += count;
  }

  long vectors() {
    return vectors;
  }

  /** How many vectors each unit of a stage won. */
  long[] wins(int stage) {
    return wins[stage].clone();
  }

  /** The mean squared length of what a stage leaves of its group, in the learner's units. */
  double error(int stage) {
    return errors[stage] / vectors;
  }

  /** The mean of {@code -ln sum exp(-squared distance / T)} over a stage's units; NaN at T = 0. */
  double measure(int stage) {
    return temperature > 0 ? measures[stage] / vectors : Double.NaN;
  }

  private void compete(float[] scaled, int from, int group) {
    Descent descent = descents[group];
    descent.greedily(scaled, from + codebook.weights().groups().start(group));
    for (int depth = 0, s = group; s < wins.length; depth++, s += descents.length) {
      wins[s][descent.winners()[depth]]++;
      errors[s] += descent.squares()[depth + 1];
      measures[s] += temperature > 0 ? softLeast(descent, depth, wins[s].length) : 0;
    }
  }

  /** The least distance is taken out first, so that the sum cannot vanish. */
  private double softLeast(Descent descent, int depth, int units) {
    float least = Float.POSITIVE_INFINITY;
    for (int unit = 0; unit < units; unit++) {
      distances[unit] = descent.distance(depth, unit);
      least = Math.min(least, distances[unit]);
    }
    double sum = 0;
    for (int unit = 0; unit < units; unit++) {
      sum += Math.exp((least - distances[unit]) / temperature);
    }
    return least / temperature - Math.log(sum);
  }
}
