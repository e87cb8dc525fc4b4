package dev.stagewise.kernel;

import static dev.stagewise.kernel.Lanes.LANES;
import static dev.stagewise.kernel.Lanes.ROW;
import static dev.stagewise.kernel.Lanes.SPECIES;
import static dev.stagewise.kernel.Lanes.STEP;
import static dev.stagewise.kernel.Lanes.all;
import static dev.stagewise.kernel.Lanes.known;
import static dev.stagewise.kernel.Lanes.load;
import static dev.stagewise.kernel.Lanes.plus;
import static dev.stagewise.kernel.Lanes.row;
import static dev.stagewise.kernel.Lanes.small;

import jdk.incubator.vector.FloatVector;

/**
 * {@link Kernels#sum}, in runs as wide as fit, so that a row's cache lines are fetched together.
 */
final class VectorSums extends NotInlined {
  private VectorSums() {}

  static void sum(
      float[][] sources, int[] offsets, float[] gains, int terms, float[] out, int at, int length) {
    int j = 0;
    for (; j + 8 * LANES <= length; j += 8 * LANES) {
      FloatVector s0 = FloatVector.zero(SPECIES);
      FloatVector s1 = s0;
      FloatVector s2 = s0;
      FloatVector s3 = s0;
      FloatVector s4 = s0;
      FloatVector s5 = s0;
      FloatVector s6 = s0;
      FloatVector s7 = s0;
      for (int t = 0; t < terms; t++) {
        float[] source = sources[t];
        int from = small(offsets[t] + j);
        FloatVector gain = all(SPECIES, gains[t]);
        s0 = plus(load(source, from).mul(gain), s0);
        s1 = plus(load(source, from + LANES).mul(gain), s1);
        s2 = plus(load(source, from + 2 * LANES).mul(gain), s2);
        s3 = plus(load(source, from + 3 * LANES).mul(gain), s3);
        s4 = plus(load(source, from + 4 * LANES).mul(gain), s4);
        s5 = plus(load(source, from + 5 * LANES).mul(gain), s5);
        s6 = plus(load(source, from + 6 * LANES).mul(gain), s6);
        s7 = plus(load(source, from + 7 * LANES).mul(gain), s7);
      }
      int to = small(at + j);
      known(SPECIES, s0).intoArray(out, to);
      known(SPECIES, s1).intoArray(out, to + LANES);
      known(SPECIES, s2).intoArray(out, to + 2 * LANES);
      known(SPECIES, s3).intoArray(out, to + 3 * LANES);
      known(SPECIES, s4).intoArray(out, to + 4 * LANES);
      known(SPECIES, s5).intoArray(out, to + 5 * LANES);
      known(SPECIES, s6).intoArray(out, to + 6 * LANES);
      known(SPECIES, s7).intoArray(out, to + 7 * LANES);
    }
    if (j < length) {
      sumRest(j, sources, offsets, gains, terms, out, at, length);
    }
  }

  private static void sumRest(
      int first,
      float[][] sources,
      int[] offsets,
      float[] gains,
      int terms,
      float[] out,
      int at,
      int length) {
    int j = first;
    for (; j + 4 * STEP <= length; j += 4 * STEP) {
      FloatVector s0 = FloatVector.zero(ROW);
      FloatVector s1 = s0;
      FloatVector s2 = s0;
      FloatVector s3 = s0;
      for (int t = 0; t < terms; t++) {
        int from = small(offsets[t] + j);
        FloatVector gain = all(ROW, gains[t]);
        s0 = plus(row(sources[t], from).mul(gain), s0);
        s1 = plus(row(sources[t], from + STEP).mul(gain), s1);
        s2 = plus(row(sources[t], from + 2 * STEP).mul(gain), s2);
        s3 = plus(row(sources[t], from + 3 * STEP).mul(gain), s3);
      }
      known(ROW, s0).intoArray(out, at + j);
      known(ROW, s1).intoArray(out, at + j + STEP);
      known(ROW, s2).intoArray(out, at + j + 2 * STEP);
      known(ROW, s3).intoArray(out, at + j + 3 * STEP);
    }
    for (; j + STEP <= length; j += STEP) {
      FloatVector sum = FloatVector.zero(ROW);
      for (int t = 0; t < terms; t++) {
        sum = plus(row(sources[t], offsets[t] + j).mul(all(ROW, gains[t])), sum);
      }
      known(ROW, sum).intoArray(out, at + j);
    }
    ScalarKernels.sumFrom(j, sources, offsets, gains, terms, out, at, length);
  }
}
