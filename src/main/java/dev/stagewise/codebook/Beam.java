package dev.stagewise.codebook;

/**
 * The best few partial codes of one vector after each stage, best first. Each names its last winner
 * and the shorter code that it extends. Not thread-safe.
 */
final class Beam {
  private final int width;

  /** All {@code stages x width}; a gain is the one that the next stage uses. */
  private final int[] units;

  private final int[] parents;
  private final float[] errors;
  private final float[] gains;
  private int size;

  Beam(int width, int stages) {
    this.width = width;
    units = new int[stages * width];
    parents = new int[stages * width];
    errors = new float[stages * width];
    gains = new float[stages * width];
  }

  /** The scratch space that searching one row needs in any of these stages. */
  static int scratchSize(UnitTable[] tables) {
    int most = 0;
    for (UnitTable table : tables) {
      most = Math.max(most, table.scratchSize());
    }
    return most;
  }

  /** The codes that reach stage {@code s}, the one about to be searched. */
  int size(int s) {
    return s == 0 ? 1 : size;
  }

  /** The gain with which a code reaches stage {@code s}. */
  float gain(int s, int code) {
    return s == 0 ? 1 : gains[(s - 1) * width + code];
  }

  /** The error with which a code reaches stage {@code s}; the first stage needs none. */
  float error(int s, int code) {
    return s == 0 ? 0 : errors[(s - 1) * width + code];
  }

  int unit(int s, int code) {
    return units[s * width + code];
  }

  int parent(int s, int code) {
    return parents[s * width + code];
  }

  void correctError(int s, int code, float error) {
    errors[s * width + code] = error;
  }

  /** Shifts the errors of the codes that reach stage {@code s}, so that the best has this one. */
  void rebase(int s, float error) {
    float shift = error - error(s, 0);
    for (int code = 1; code < size; code++) {
      errors[(s - 1) * width + code] += shift;
    }
    errors[(s - 1) * width] = error;
  }

  /** Extends the codes by the best of what stage {@code s} offered for each of them, in order. */
  void extend(int s, UnitTable table, Shortlist offers) {
    size = offers.choose();
    int offered = table.searched();
    for (int code = 0; code < size; code++) {
      int parent = offers.place(code) / offered;
      int unit = offers.place(code) - parent * offered;
      int at = s * width + code;
      units[at] = unit;
      parents[at] = parent;
      errors[at] = offers.score(code);
      gains[at] = UnitTable.nextGain(gain(s, parent), table.dilations()[unit]);
    }
  }

  /** Writes the winners of the best code of {@code depth} stages, {@code step} apart. */
  void winners(int depth, int[] out, int at, int step) {
    int code = 0;
    for (int s = depth - 1; s >= 0; s--) {
      out[at + s * step] = unit(s, code);
      code = parent(s, code);
    }
  }
}
