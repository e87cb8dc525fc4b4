package dev.stagewise.codebook;

import dev.stagewise.kernel.Kernels;
import java.util.Arrays;

/**
 * Picks the few least of many errors; ties go to the one offered first. Errors are kept as their
 * bits, which sort alike. It avoids branches, since none here could be predicted. Not thread-safe.
 */
final class Shortlist {
  private static final Kernels KERNELS = Kernels.get();
  private static final int PANEL = KERNELS.panelUnits();
  private static final int MOST_BITS = Float.floatToRawIntBits(Float.MAX_VALUE);
  private static final long NONE = (MOST_BITS + 1L) << 32;

  private final int[] scores;
  private final int[] passed;

  /** The least score in each <em>column</em>: every {@code PANEL}th score of one offer. */
  private final int[] minima;

  /** The least over disjoint sets of columns, of which there are twice the list's length. */
  private final int[] merged;

  private final int[] columns;

  /** Score and place in one sortable word each, least first. */
  private final long[] kept;

  private int offered;
  private int units;
  private int columnCount;

  /** A list of {@code length}, from that many offers of up to {@code units} scores. */
  Shortlist(int length, int units) {
    scores = new int[length * units];
    minima = new int[length * PANEL];
    merged = new int[(2 * length + PANEL - 1) / PANEL * PANEL];
    passed = new int[Math.max(scores.length, merged.length) + 1];
    columns = new int[minima.length + 1];
    kept = new long[length];
  }

  void offer(float error) {
    scores[offered++] = Float.floatToRawIntBits(error) & Integer.MAX_VALUE;
  }

  /** Offers {@code base + factor * raw + gain * bias} for each unit. */
  void offer(float[] raw, int at, float factor, float[] bias, float gain, float base, int units) {
    KERNELS.scores(raw, at, factor, bias, gain, base, units, scores, offered, minima, columnCount);
    this.units = units;
    offered += units;
    columnCount += PANEL;
  }

  /** Chooses among what was offered since the last call, and returns how many it kept. */
  int choose() {
    int count = columnCount == 0 ? offered : screen(bound());
    Arrays.fill(kept, NONE);
    for (int i = 0; i < count; i++) {
      int place = columnCount == 0 ? i : passed[i];
      keep((long) scores[place] << 32 | place);
    }
    if (kept[0] == NONE) {
      // Every score overflowed. Any code is as good as another, but there must be one.
      kept[0] = (long) MOST_BITS << 32;
    }
    offered = 0;
    columnCount = 0;
    int size = kept.length;
    while (kept[size - 1] == NONE) {
      size--;
    }
    return size;
  }

  /** Where the one of this rank came in the order of offers. */
  int place(int rank) {
    return (int) kept[rank];
  }

  float score(int rank) {
    return Float.intBitsToFloat((int) (kept[rank] >> 32));
  }

  /** If n disjoint sets each have a score within a bound, the n least scores are all within it. */
  private int bound() {
    KERNELS.fold(minima, columnCount, merged);
    return Math.min(MOST_BITS, KERNELS.nthLeast(merged, kept.length));
  }

  /** Lists the places of the scores within the bound, looking only in columns that have one. */
  private int screen(int bound) {
    int found = 0;
    int sets = 0;
    for (int set = 0; set < merged.length; set++) {
      passed[sets] = set;
      sets += ~(bound - merged[set]) >>> 31;
    }
    for (int i = 0; i < sets; i++) {
      for (int column = passed[i]; column < columnCount; column += merged.length) {
        columns[found] = column;
        found += ~(bound - minima[column]) >>> 31;
      }
    }
    int count = 0;
    for (int i = 0; i < found; i++) {
      int first = columns[i] / PANEL * units + columns[i] % PANEL;
      for (int place = first; place < first + units - PANEL + 1; place += PANEL) {
        passed[count] = place;
        count += ~(bound - scores[place]) >>> 31;
      }
    }
    return count;
  }

  private void keep(long offer) {
    long word = offer;
    for (int rank = 0; rank < kept.length; rank++) {
      long excess = kept[rank] - word;
      long swap = excess & ~(excess >> 63);
      kept[rank] -= swap;
      word += swap;
    }
  }
}
