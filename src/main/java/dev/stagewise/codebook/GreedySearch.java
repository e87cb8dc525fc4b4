package dev.stagewise.codebook;

import java.util.Arrays;

/** Takes each stage's winner and never looks back. A whole block passes one stage at a time. */
final class GreedySearch implements Search {
  private final UnitTable[] tables;
  private final Contest contest;
  private final float[][] residuals;
  private final float[] gains;

  /** Both {@code stages x rows}. */
  private final int[][] winners;

  private final float[][] errors;

  GreedySearch(UnitTable[] tables, int rows) {
    this.tables = tables;
    contest = new Contest(tables, rows);
    residuals = new float[2][rows * tables[0].stride()];
    gains = new float[rows];
    winners = new int[tables.length][rows];
    errors = new float[tables.length][rows];
  }

  @Override
  public void run(float[] rows, int count) {
    Arrays.fill(gains, 0, count, 1);
    float[] current = rows;
    contest.winners(tables[0], rows, count, gains, errors[0], winners[0]);
    for (int s = 0; s < tables.length; s++) {
      float[] next = residuals[s & 1];
      boolean last = s + 1 == tables.length;
      boolean fused = !last && tables[s].fusesWith(tables[s + 1]);
      pass(s, fused, current, next, count);
      if (!last && !fused) {
        contest.winners(tables[s + 1], next, count, gains, errors[s], winners[s + 1]);
      }
      current = next;
    }
  }

  private void pass(int s, boolean fused, float[] current, float[] next, int count) {
    UnitTable table = tables[s];
    int[] units = winners[s];
    for (int row = 0; row < count; row++) {
      int at = row * table.stride();
      float gain = gains[row];
      gains[row] = UnitTable.nextGain(gain, table.dilations()[units[row]]);
      if (fused) {
        winners[s + 1][row] =
            table.passTo(
                tables[s + 1], units[row], gain, gains[row], current, at, next, at, errors[s], row);
      } else {
        errors[s][row] = table.pass(units[row], gain, current, at, next, at);
      }
    }
  }

  @Override
  public float error(int row, int depth) {
    return errors[depth - 1][row];
  }

  @Override
  public void winners(int row, int depth, int[] units, int at, int step) {
    for (int s = 0; s < depth; s++) {
      units[at + s * step] = winners[s][row];
    }
  }
}
