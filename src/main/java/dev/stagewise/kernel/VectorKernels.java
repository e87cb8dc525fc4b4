package dev.stagewise.kernel;

import static dev.stagewise.kernel.Lanes.LANES;
import static dev.stagewise.kernel.Lanes.PANEL;
import static dev.stagewise.kernel.Lanes.ROW;
import static dev.stagewise.kernel.Lanes.SPECIES;
import static dev.stagewise.kernel.Lanes.STEP;
import static dev.stagewise.kernel.Lanes.addSquare;
import static dev.stagewise.kernel.Lanes.all;
import static dev.stagewise.kernel.Lanes.fma;
import static dev.stagewise.kernel.Lanes.known;
import static dev.stagewise.kernel.Lanes.row;
import static dev.stagewise.kernel.Lanes.small;
import static dev.stagewise.kernel.Lanes.total;

import jdk.incubator.vector.FloatVector;

/** The Vector API loops. */
@SuppressWarnings("StaticAssignmentOfThrowable") // See NotInlined.
final class VectorKernels extends VectorScores {
  private static final CoarseKernels COARSE = new VectorCoarseKernels();
  private static final PanelTiles PRODUCTS = new VectorProducts();
  private static final PanelTiles DISTANCES = new VectorDistances();

  static boolean isWideEnough() {
    return LANES >= STEP;
  }

  @Override
  public String name() {
    return "Vector API, " + SPECIES.vectorBitSize() + " bits";
  }

  @Override
  public CoarseKernels coarse() {
    return COARSE;
  }

  @Override
  public int panelUnits() {
    return PANEL;
  }

  @Override
  public float dot(float[] a, int aAt, float[] b, int bAt, int length) {
    float total = 0;
    for (int lane = 0; lane < ROW_LANES; lane += STEP) {
      FloatVector sum = FloatVector.zero(ROW);
      for (int j = lane; j < small(length); j += ROW_LANES) {
        sum = fma(row(a, small(aAt) + j), row(b, small(bAt) + j), sum);
      }
      total += total(sum);
    }
    return total;
  }

  @Override
  public float distance(float[] a, int aAt, float gain, float[] b, int bAt, int length) {
    FloatVector minus = all(ROW, -gain);
    float total = 0;
    for (int lane = 0; lane < ROW_LANES; lane += STEP) {
      FloatVector sum = FloatVector.zero(ROW);
      for (int j = lane; j < small(length); j += ROW_LANES) {
        sum = addSquare(fma(row(b, small(bAt) + j), minus, row(a, small(aAt) + j)), sum);
      }
      total += total(sum);
    }
    return total;
  }

  @Override
  public float lead(float[] a, int aAt, float gain, float[] pair, int length) {
    FloatVector minus = all(ROW, -gain);
    float total = 0;
    for (int lane = 0; lane < ROW_LANES; lane += STEP) {
      FloatVector first = FloatVector.zero(ROW);
      FloatVector second = first;
      for (int j = lane; j < small(length); j += ROW_LANES) {
        FloatVector x = row(a, small(aAt) + j);
        first = addSquare(fma(row(pair, j), minus, x), first);
        second = addSquare(fma(row(pair, small(length) + j), minus, x), second);
      }
      total += total(known(ROW, second).sub(known(ROW, first)));
    }
    return total;
  }

  @Override
  public float subtract(
      float[] a, int aAt, float gain, float[] b, int bAt, float[] out, int outAt, int length) {
    FloatVector minus = all(ROW, -gain);
    float total = 0;
    for (int lane = 0; lane < ROW_LANES; lane += STEP) {
      FloatVector sum = FloatVector.zero(ROW);
      for (int j = lane; j < small(length); j += ROW_LANES) {
        FloatVector rest = fma(row(b, small(bAt) + j), minus, row(a, small(aAt) + j));
        rest.intoArray(out, small(outAt) + j);
        sum = addSquare(rest, sum);
      }
      total += total(sum);
    }
    return total;
  }

  @Override
  public float subtractAndLead(
      float[] a,
      int aAt,
      float gain,
      float[] b,
      int bAt,
      float[] out,
      int outAt,
      int length,
      float[] squares,
      int squareAt,
      float nextGain,
      float[] pair) {
    FloatVector minus = all(ROW, -gain);
    FloatVector nextMinus = all(ROW, -nextGain);
    float lead = 0;
    float square = 0;
    for (int lane = 0; lane < ROW_LANES; lane += STEP) {
      FloatVector sum = FloatVector.zero(ROW);
      FloatVector first = sum;
      FloatVector second = sum;
      for (int j = lane; j < small(length); j += ROW_LANES) {
        FloatVector rest = fma(row(b, small(bAt) + j), minus, row(a, small(aAt) + j));
        first = addSquare(fma(row(pair, j), nextMinus, rest), first);
        second = addSquare(fma(row(pair, small(length) + j), nextMinus, rest), second);
        sum = addSquare(rest, sum);
        rest.intoArray(out, small(outAt) + j);
      }
      lead += total(known(ROW, second).sub(known(ROW, first)));
      square += total(sum);
    }
    squares[squareAt] = square;
    return lead;
  }

  @Override
  public void combine(
      float aFactor,
      float[] a,
      int aAt,
      float bFactor,
      float[] b,
      int bAt,
      float[] out,
      int outAt,
      int length) {
    FloatVector first = all(ROW, aFactor);
    FloatVector second = all(ROW, bFactor);
    for (int j = 0; j < small(length); j += STEP) {
      fma(row(a, small(aAt) + j), first, row(b, small(bAt) + j).mul(second))
          .intoArray(out, small(outAt) + j);
    }
  }

  @Override
  public float aim(float[] residuals, int at, int lastAt, float share, float[] aims, int length) {
    FloatVector own = all(ROW, share);
    FloatVector later = all(ROW, 1 - share);
    float total = 0;
    for (int lane = 0; lane < ROW_LANES; lane += STEP) {
      FloatVector sum = FloatVector.zero(ROW);
      for (int j = lane; j < small(length); j += ROW_LANES) {
        FloatVector residual = row(residuals, small(at) + j);
        fma(residual, own, row(aims, small(at + length) + j).mul(later))
            .intoArray(aims, small(at) + j);
        sum = fma(residual, row(residuals, small(lastAt) + j), sum);
      }
      total += total(sum);
    }
    return total;
  }

  @Override
  public void move(
      float[] unit, int unitAt, float[] aim, int aimAt, float[] moved, float step, float gain) {
    FloatVector steps = all(ROW, step);
    FloatVector unitSteps = all(ROW, step / gain);
    for (int j = 0; j < small(moved.length); j += STEP) {
      FloatVector before = row(moved, j);
      FloatVector way = row(aim, small(aimAt) + j).sub(before);
      fma(way, unitSteps, row(unit, small(unitAt) + j)).intoArray(unit, small(unitAt) + j);
      fma(way, steps, before).intoArray(moved, j);
    }
  }

  @Override
  public void sum(
      float[][] sources, int[] offsets, float[] gains, int terms, float[] out, int at, int length) {
    VectorSums.sum(sources, offsets, gains, terms, out, at, length);
  }

  @Override
  public void products(
      float[] panels, int width, int units, float[] rows, int at, int count, float[] out) {
    PRODUCTS.cover(panels, width, units, rows, at, count, out);
  }

  @Override
  public void distances(
      float[] panels, int width, int units, float[] rows, int at, int count, float[] out) {
    DISTANCES.cover(panels, width, units, rows, at, count, out);
  }
}
