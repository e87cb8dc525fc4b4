package dev.stagewise.kernel;

import static dev.stagewise.kernel.Kernels.ROW_LANES;
import static dev.stagewise.kernel.Lanes.HALVES;
import static dev.stagewise.kernel.Lanes.INTS;
import static dev.stagewise.kernel.Lanes.LANES;
import static dev.stagewise.kernel.Lanes.ROW;
import static dev.stagewise.kernel.Lanes.SPECIES;
import static dev.stagewise.kernel.Lanes.STEP;
import static dev.stagewise.kernel.Lanes.addProduct;
import static dev.stagewise.kernel.Lanes.addSquare;
import static dev.stagewise.kernel.Lanes.all;
import static dev.stagewise.kernel.Lanes.asPairs;
import static dev.stagewise.kernel.Lanes.bits;
import static dev.stagewise.kernel.Lanes.everywhere;
import static dev.stagewise.kernel.Lanes.floats;
import static dev.stagewise.kernel.Lanes.fma;
import static dev.stagewise.kernel.Lanes.halves;
import static dev.stagewise.kernel.Lanes.known;
import static dev.stagewise.kernel.Lanes.load;
import static dev.stagewise.kernel.Lanes.loadInts;
import static dev.stagewise.kernel.Lanes.plus;
import static dev.stagewise.kernel.Lanes.row;
import static dev.stagewise.kernel.Lanes.small;
import static dev.stagewise.kernel.Lanes.total;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The 16-bit loops on the Vector API. A pair is broadcast by a plain load, as a short is not. */
final class VectorCoarseKernels extends NotInlined implements CoarseKernels {
  private static final VectorSpecies<Integer> ROW_INTS = ROW.withLanes(int.class);
  private static final int PANEL = 4 * LANES;

  @Override
  public int panelUnits() {
    return PANEL;
  }

  @Override
  public float round(float[] row, int at, int length, float factor, int[] out, int outAt) {
    FloatVector factors = all(ROW, factor);
    FloatVector rounder = all(ROW, ROUNDER);
    FloatVector square = FloatVector.zero(ROW);
    int pairs = CoarseKernels.pairs(length);
    for (int pair = 0; pair < pairs; pair += STEP) {
      int j = pair + (pair & -ROW_LANES);
      // A row that ends with low halves reads those again, times zero.
      boolean whole = j + ROW_LANES < length;
      FloatVector highFactors = all(ROW, whole ? factor : 0);
      FloatVector low = fma(row(row, at + j), factors, rounder);
      FloatVector high = fma(row(row, at + j + (whole ? ROW_LANES : 0)), highFactors, rounder);
      known(ROW_INTS, high.reinterpretAsInts())
          .lanewise(VectorOperators.LSHL, 16)
          .or(known(ROW_INTS, low.reinterpretAsInts()).and(0xFFFF))
          .intoArray(out, outAt + pair);
      square = plus(addSquare(low.sub(rounder), high.sub(rounder).mul(high.sub(rounder))), square);
    }
    return total(square);
  }

  @Override
  public void products(short[] panels, int pairs, int units, int[] rows, int count, int[] out) {
    for (int k = 0; k < units; k += PANEL) {
      int i = 0;
      for (; i + 1 < count; i += 2) {
        twoRows(panels, k * pairs, pairs, rows, i * pairs, out, i * units + k, units);
      }
      if (i < count) {
        oneRow(panels, k * pairs, pairs, rows, i * pairs, out, i * units + k);
      }
    }
  }

  private static void twoRows(
      short[] panels, int panel, int pairs, int[] rows, int at, int[] out, int outAt, int units) {
    ShortVector s00 = ShortVector.zero(HALVES);
    ShortVector s01 = s00;
    ShortVector s02 = s00;
    ShortVector s03 = s00;
    ShortVector s10 = s00;
    ShortVector s11 = s00;
    ShortVector s12 = s00;
    ShortVector s13 = s00;
    for (int j = 0; j < pairs; j++) {
      int w = small(2 * (panel + j * PANEL));
      ShortVector w0 = halves(panels, w);
      ShortVector w1 = halves(panels, w + 2 * LANES);
      ShortVector w2 = halves(panels, w + 4 * LANES);
      ShortVector w3 = halves(panels, w + 6 * LANES);
      ShortVector x = everywhere(rows[at + j]);
      s00 = addProduct(w0, x, s00);
      s01 = addProduct(w1, x, s01);
      s02 = addProduct(w2, x, s02);
      s03 = addProduct(w3, x, s03);
      x = everywhere(rows[at + pairs + j]);
      s10 = addProduct(w0, x, s10);
      s11 = addProduct(w1, x, s11);
      s12 = addProduct(w2, x, s12);
      s13 = addProduct(w3, x, s13);
    }
    asPairs(s00).intoArray(out, outAt);
    asPairs(s01).intoArray(out, outAt + LANES);
    asPairs(s02).intoArray(out, outAt + 2 * LANES);
    asPairs(s03).intoArray(out, outAt + 3 * LANES);
    asPairs(s10).intoArray(out, outAt + units);
    asPairs(s11).intoArray(out, outAt + units + LANES);
    asPairs(s12).intoArray(out, outAt + units + 2 * LANES);
    asPairs(s13).intoArray(out, outAt + units + 3 * LANES);
  }

  private static void oneRow(
      short[] panels, int panel, int pairs, int[] rows, int at, int[] out, int outAt) {
    ShortVector s0 = ShortVector.zero(HALVES);
    ShortVector s1 = s0;
    ShortVector s2 = s0;
    ShortVector s3 = s0;
    for (int j = 0; j < pairs; j++) {
      int w = small(2 * (panel + j * PANEL));
      ShortVector x = everywhere(rows[at + j]);
      s0 = addProduct(halves(panels, w), x, s0);
      s1 = addProduct(halves(panels, w + 2 * LANES), x, s1);
      s2 = addProduct(halves(panels, w + 4 * LANES), x, s2);
      s3 = addProduct(halves(panels, w + 6 * LANES), x, s3);
    }
    asPairs(s0).intoArray(out, outAt);
    asPairs(s1).intoArray(out, outAt + LANES);
    asPairs(s2).intoArray(out, outAt + 2 * LANES);
    asPairs(s3).intoArray(out, outAt + 3 * LANES);
  }

  @Override
  public float scores(
      int[] sums,
      int at,
      float factor,
      float[] scales,
      float gain,
      float[] bias,
      float base,
      int units,
      float[] out) {
    FloatVector factors = all(SPECIES, factor);
    FloatVector gains = all(SPECIES, gain);
    FloatVector bases = all(SPECIES, base);
    IntVector least = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    for (int k = 0; k < small(units); k += LANES) {
      IntVector both = loadInts(sums, small(at) + k);
      FloatVector product = floats(both.lanewise(VectorOperators.LSHL, 16).add(both));
      FloatVector score =
          fma(product.mul(load(scales, k)), factors, fma(load(bias, k), gains, bases));
      score.intoArray(out, k);
      least = bits(score).min(known(INTS, least));
    }
    return Float.intBitsToFloat(known(INTS, least).reduceLanes(VectorOperators.MIN));
  }
}
