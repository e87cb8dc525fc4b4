package dev.stagewise.server;

import dev.stagewise.codebook.Stage;
import dev.stagewise.report.StageUse;
import java.util.ArrayList;
import java.util.List;

/**
 * How evenly one stage's units win.
 *
 * @param stage counted from 1
 * @param entropyBits the information that the winners carry; {@code log2(units)} if all win alike
 * @param shares wins as a multiple of the fair share, for each unit or each run of units
 */
record UnitUse(int stage, int units, int used, double entropyBits, float[] shares) {
  private static final int ROWS = 128;
  private static final int COLUMNS = 256;

  /** A row for each stage, or for an even spread of very many; none if there are no codes. */
  static List<UnitUse> of(List<Stage> stages, List<int[]> winners) {
    List<UnitUse> rows = new ArrayList<>();
    int step = (stages.size() + ROWS - 1) / ROWS;
    for (int stage = 0; stage < stages.size() && !winners.isEmpty(); stage += step) {
      long[] wins = new long[stages.get(stage).units()];
      for (int[] code : winners) {
        if (stage < code.length && code[stage] >= 0 && code[stage] < wins.length) {
          wins[code[stage]]++;
        }
      }
      rows.add(row(stage, wins));
    }
    return rows;
  }

  private static UnitUse row(int stage, long[] wins) {
    StageUse use = StageUse.of(wins);
    int run = (wins.length + COLUMNS - 1) / COLUMNS;
    float[] shares = new float[(wins.length + run - 1) / run];
    for (int unit = 0; unit < wins.length; unit++) {
      shares[unit / run] += (float) wins[unit] * shares.length / Math.max(1, use.vectors());
    }
    return new UnitUse(stage + 1, use.units(), use.used(), use.entropyBits(), shares);
  }
}
