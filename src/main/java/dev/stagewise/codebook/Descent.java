package dev.stagewise.codebook;

import dev.stagewise.kernel.Kernels;

/**
 * One row's way down the stages, with all that it met: what a learner needs in order to move the
 * winners. The arrays that it hands out are its own, and hold until the next row. Not thread-safe.
 */
public final class Descent implements Search {
  private static final Kernels KERNELS = Kernels.get();

  private final UnitTable[] tables;
  private final Contest contest;
  private final int stride;
  private final float[] residuals;
  private final float[] squares;
  private final float[] gains;
  private final int[] winners;

  /** The array is shared: its tables may be replaced by others of the same size. */
  public Descent(UnitTable[] tables) {
    this.tables = tables;
    contest = new Contest(tables, 1);
    stride = tables[0].stride();
    residuals = new float[(tables.length + 1) * stride];
    squares = new float[tables.length + 1];
    gains = new float[tables.length];
    winners = new int[tables.length];
  }

  /** Row {@code s} is stage {@code s}'s input, and the last row is what all stages leave. */
  public float[] residuals() {
    return residuals;
  }

  /** The squared length of each row of the {@link #residuals}. */
  public float[] squares() {
    return squares;
  }

  public float[] gains() {
    return gains;
  }

  public int[] winners() {
    return winners;
  }

  /** The squared distance from a stage's input to one of its units. */
  public float distance(int stage, int unit) {
    return tables[stage].distance(unit, gains[stage], residuals, stage * stride);
  }

  /** Takes each stage's winner for the values at {@code patterns[at]}, and returns the error. */
  public float greedily(float[] patterns, int at) {
    enter(patterns, at);
    int last = tables.length - 1;
    UnitTable table = tables[0];
    int winner = contest.winner(table, residuals, 0, 1, squares[0]);
    float gain = 1;
    for (int s = 0; s < last; s++) {
      UnitTable following = tables[s + 1];
      int row = s * stride;
      int next = row + stride;
      float nextGain = note(s, winner, gain);
      if (table.fusesWith(following)) {
        winner =
            table.passTo(
                following, winner, gain, nextGain, residuals, row, residuals, next, squares, s + 1);
      } else {
        squares[s + 1] = table.pass(winner, gain, residuals, row, residuals, next);
        winner = contest.winner(following, residuals, next, nextGain, squares[s + 1]);
      }
      table = following;
      gain = nextGain;
    }
    pass(last, winner, gain);
    return squares[tables.length];
  }

  /** The same with the winners that a beam finds. */
  public float by(BeamSearch beam, float[] patterns, int at) {
    enter(patterns, at);
    beam.search(residuals, 0, winners);
    float gain = 1;
    for (int s = 0; s < tables.length; s++) {
      gain = pass(s, winners[s], gain);
    }
    return squares[tables.length];
  }

  @Override
  public void run(float[] rows, int count) {
    greedily(rows, 0);
  }

  @Override
  public float error(int row, int depth) {
    return squares[depth];
  }

  @Override
  public void winners(int row, int depth, int[] units, int at, int step) {
    for (int s = 0; s < depth; s++) {
      units[at + s * step] = winners[s];
    }
  }

  private void enter(float[] patterns, int at) {
    System.arraycopy(patterns, at, residuals, 0, tables[0].width());
    squares[0] = KERNELS.dot(residuals, 0, residuals, 0, stride);
  }

  /** Returns the next stage's gain, as {@link #note} does. */
  private float pass(int s, int winner, float gain) {
    int row = s * stride;
    squares[s + 1] = tables[s].pass(winner, gain, residuals, row, residuals, row + stride);
    return note(s, winner, gain);
  }

  private float note(int s, int winner, float gain) {
    winners[s] = winner;
    gains[s] = gain;
    return UnitTable.nextGain(gain, tables[s].dilations()[winner]);
  }
}
