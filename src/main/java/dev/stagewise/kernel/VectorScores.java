package dev.stagewise.kernel;

import static dev.stagewise.kernel.Lanes.INTS;
import static dev.stagewise.kernel.Lanes.LANES;
import static dev.stagewise.kernel.Lanes.PANEL;
import static dev.stagewise.kernel.Lanes.SPECIES;
import static dev.stagewise.kernel.Lanes.all;
import static dev.stagewise.kernel.Lanes.allInts;
import static dev.stagewise.kernel.Lanes.bits;
import static dev.stagewise.kernel.Lanes.floats;
import static dev.stagewise.kernel.Lanes.fma;
import static dev.stagewise.kernel.Lanes.known;
import static dev.stagewise.kernel.Lanes.lanes;
import static dev.stagewise.kernel.Lanes.load;
import static dev.stagewise.kernel.Lanes.loadInts;
import static dev.stagewise.kernel.Lanes.plus;
import static dev.stagewise.kernel.Lanes.signs;
import static dev.stagewise.kernel.Lanes.small;

import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The part of {@link VectorKernels} that works on a stage's scores. */
abstract class VectorScores extends NotInlined implements Kernels {
  private static final float[] LANE_NUMBERS = laneNumbers();

  /** Above a place's bits is room to count up to {@link #MOST_PLACES} of them. */
  private static final int PLACE_BITS = 16;

  private static final int[] LANE_BITS = IntStream.range(0, LANES).map(lane -> 1 << lane).toArray();
  private static final int[] COUNTED_LANES =
      IntStream.range(0, LANES).map(lane -> (1 << PLACE_BITS) + lane).toArray();

  @Override
  public void addPacked(
      float[] before,
      int[] packed,
      int[] offsets,
      float[] factors,
      int terms,
      int units,
      float[] out) {
    IntVector highHalves = allInts(0xFFFF0000);
    for (int k = 0; k < small(units); k += 2 * PANEL) {
      FloatVector s0 = load(before, k);
      FloatVector s1 = load(before, k + LANES);
      FloatVector s2 = load(before, k + 2 * LANES);
      FloatVector s3 = load(before, k + 3 * LANES);
      for (int t = 0; t < terms; t++) {
        int at = small(offsets[t] + (k >> 1));
        FloatVector factor = all(SPECIES, factors[t]);
        IntVector first = loadInts(packed, at);
        IntVector second = loadInts(packed, at + LANES);
        s0 = fma(floats(first.lanewise(VectorOperators.LSHL, 16)), factor, s0);
        s1 = fma(floats(first.and(highHalves)), factor, s1);
        s2 = fma(floats(second.lanewise(VectorOperators.LSHL, 16)), factor, s2);
        s3 = fma(floats(second.and(highHalves)), factor, s3);
      }
      known(SPECIES, s0).intoArray(out, k);
      known(SPECIES, s1).intoArray(out, k + LANES);
      known(SPECIES, s2).intoArray(out, k + 2 * LANES);
      known(SPECIES, s3).intoArray(out, k + 3 * LANES);
    }
  }

  @Override
  public int best(float[] raw, int at, float factor, float[] bias, float gain, int units) {
    FloatVector factors = all(SPECIES, factor);
    FloatVector gains = all(SPECIES, gain);
    FloatVector step = all(SPECIES, (float) LANES);
    FloatVector least = all(SPECIES, Float.POSITIVE_INFINITY);
    FloatVector next = load(LANE_NUMBERS, 0);
    FloatVector best = FloatVector.zero(SPECIES);
    // Compare and blend: Java's min, with its rules for NaN and -0, takes five instructions.
    for (int k = 0; k < small(units); k += LANES) {
      FloatVector score = fma(load(raw, small(at) + k), factors, load(bias, k).mul(gains));
      FloatVector before = known(SPECIES, least);
      VectorMask<Float> stays = lanes(lanes(score.compare(VectorOperators.LT, before)).not());
      least = score.blend(before, stays);
      next = plus(step, next);
      best = next.blend(known(SPECIES, best), stays);
    }
    least = known(SPECIES, least);
    best = known(SPECIES, best);
    FloatVector overall = all(SPECIES, least.reduceLanes(VectorOperators.MIN));
    FloatVector never = all(SPECIES, Float.MAX_VALUE);
    float after =
        known(SPECIES, never.blend(best, lanes(overall.compare(VectorOperators.EQ, least))))
            .reduceLanes(VectorOperators.MIN);
    return Math.max(0, (int) after - LANES);
  }

  @Override
  public void scores(
      float[] raw,
      int at,
      float factor,
      float[] bias,
      float gain,
      float base,
      int units,
      int[] out,
      int outAt,
      int[] minima,
      int minimaAt) {
    FloatVector factors = all(SPECIES, factor);
    FloatVector gains = all(SPECIES, gain);
    FloatVector bases = all(SPECIES, base);
    IntVector unsigned = allInts(Integer.MAX_VALUE);
    IntVector low = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    IntVector high = low;
    for (int k = 0; k < small(units); k += PANEL) {
      IntVector first =
          bits(fma(load(raw, small(at) + k), factors, fma(load(bias, k), gains, bases)))
              .and(unsigned);
      IntVector second =
          bits(fma(
                  load(raw, small(at) + k + LANES),
                  factors,
                  fma(load(bias, k + LANES), gains, bases)))
              .and(unsigned);
      first.intoArray(out, small(outAt) + k);
      second.intoArray(out, small(outAt) + k + LANES);
      low = first.min(known(INTS, low));
      high = second.min(known(INTS, high));
    }
    known(INTS, low).intoArray(minima, minimaAt);
    known(INTS, high).intoArray(minima, minimaAt + LANES);
  }

  @Override
  public void fold(int[] values, int count, int[] out) {
    for (int k = 0; k < out.length; k += PANEL) {
      IntVector low = allInts(Integer.MAX_VALUE);
      IntVector high = low;
      for (int at = k; at < count; at += out.length) {
        low = loadInts(values, at).min(known(INTS, low));
        high = loadInts(values, at + LANES).min(known(INTS, high));
      }
      known(INTS, low).intoArray(out, k);
      known(INTS, high).intoArray(out, k + LANES);
    }
  }

  /** The largest of those with fewer than {@code n} below them. No value is negative. */
  @Override
  public int nthLeast(int[] values, int n) {
    IntVector found = IntVector.zero(INTS);
    for (int k = 0; k < values.length; k += PANEL) {
      IntVector first = loadInts(values, k);
      IntVector second = loadInts(values, k + LANES);
      IntVector firstRoom = allInts(n - 1);
      IntVector secondRoom = firstRoom;
      for (int value : values) {
        IntVector other = allInts(value);
        firstRoom = signs(other.sub(first)).add(known(INTS, firstRoom));
        secondRoom = signs(other.sub(second)).add(known(INTS, secondRoom));
      }
      // A value with no room left gets its sign set.
      found =
          first
              .or(signs(known(INTS, firstRoom)))
              .max(second.or(signs(known(INTS, secondRoom))))
              .max(known(INTS, found));
    }
    return known(INTS, found).reduceLanes(VectorOperators.MAX);
  }

  /** Without a branch: the sign of {@code bound - score} masks each place, plus a count of one. */
  @Override
  public int onlyAtMost(float[] scores, int count, float bound) {
    FloatVector bounds = all(SPECIES, bound);
    IntVector step = allInts(LANES);
    IntVector places = loadInts(COUNTED_LANES, 0);
    IntVector above = IntVector.zero(INTS);
    for (int k = 0; k < small(count); k += LANES) {
      IntVector these = known(INTS, places);
      above = signs(bits(bounds.sub(load(scores, k)))).and(these).add(known(INTS, above));
      places = step.add(these);
    }
    int all = (count << PLACE_BITS) + count * (count - 1) / 2;
    int rest = all - known(INTS, above).reduceLanes(VectorOperators.ADD);
    return rest >> PLACE_BITS == 1 ? rest - (1 << PLACE_BITS) : -1;
  }

  @Override
  public int atMost(float[] scores, int count, float bound, int[] places) {
    FloatVector bounds = all(SPECIES, bound);
    IntVector laneBits = loadInts(LANE_BITS, 0);
    int found = 0;
    for (int k = 0; k < small(count); k += LANES) {
      FloatVector these = load(scores, k);
      if (lanes(these.compare(VectorOperators.LE, bounds)).anyTrue()) {
        int above = signs(bits(bounds.sub(these))).and(laneBits).reduceLanes(VectorOperators.OR);
        for (int within = above ^ (1 << LANES) - 1; within != 0; within &= within - 1) {
          places[found++] = k + Integer.numberOfTrailingZeros(within);
        }
      }
    }
    return found;
  }

  private static float[] laneNumbers() {
    float[] numbers = new float[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      numbers[lane] = lane;
    }
    return numbers;
  }
}
