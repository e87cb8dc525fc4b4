package dev.stagewise.report;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Groups;
import dev.stagewise.codebook.UnitTable;
import dev.stagewise.codebook.Weights;
import dev.stagewise.kernel.Kernels;
import java.util.Arrays;

/**
 * Runs vectors greedily through a codebook's stages, and keeps count of who wins and of Mozer's
 * equation 1. Not thread-safe.
 */
final class Competition {
  private final Codebook codebook;
  private final double temperature;
  private final UnitTable[] tables;
  private final long[][] wins;
  private final double[] errors;
  private final double[] measures;

  private final float[] residuals;
  private final float[] scores;
  private long vectors;

  /** With a {@code temperature} of 0, equation 1 is left out. */
  Competition(Codebook codebook, double temperature) {
    this.codebook = codebook;
    this.temperature = temperature;
    Weights weights = codebook.weights();
    int groups = weights.groups().count();
    tables = new UnitTable[codebook.stages()];
    Arrays.setAll(tables, s -> UnitTable.of(weights.stages().get(s), weights.rule(), s < groups));
    wins = Arrays.stream(tables).map(table -> new long[table.capacity()]).toArray(long[][]::new);
    errors = new double[tables.length];
    measures = new double[tables.length];

    residuals = new float[2 * Kernels.padded(codebook.dimension())];
    scores = new float[Arrays.stream(tables).mapToInt(UnitTable::scratchSize).max().orElseThrow()];
  }

  /** Takes the first {@code count} vectors, which are in the input's units. */
  void add(float[] values, int count) {
    float[] scaled = StageFigures.scaled(codebook, values, count);
    for (int at = 0; at < scaled.length; at += codebook.dimension()) {
      for (int g = 0; g < codebook.weights().groups().count(); g++) {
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
    Groups groups = codebook.weights().groups();
    int stride = tables[group].stride();
    Arrays.fill(residuals, 0, 2 * stride, 0);
    System.arraycopy(scaled, from + groups.start(group), residuals, 0, groups.width(group));
    float gain = 1;
    for (int s = group, at = 0; s < tables.length; s += groups.count(), at = stride - at) {
      UnitTable table = tables[s];
      int winner = table.winner(residuals, at, gain, scores);
      wins[s][winner]++;
      measures[s] += temperature > 0 ? softLeast(table, gain, at) : 0;
      errors[s] += table.pass(winner, gain, residuals, at, residuals, stride - at);
      gain = UnitTable.nextGain(gain, table.dilations()[winner]);
    }
  }

  /** The least distance is taken out first, so that the sum cannot vanish. */
  private double softLeast(UnitTable table, float gain, int at) {
    float least = Float.POSITIVE_INFINITY;
    for (int unit = 0; unit < table.capacity(); unit++) {
      scores[unit] = table.distance(unit, gain, residuals, at);
      least = Math.min(least, scores[unit]);
    }
    double sum = 0;
    for (int unit = 0; unit < table.capacity(); unit++) {
      sum += Math.exp((least - scores[unit]) / temperature);
    }
    return least / temperature - Math.log(sum);
  }
}
