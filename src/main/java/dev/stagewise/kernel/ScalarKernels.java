package dev.stagewise.kernel;

import java.util.Arrays;

/** The twin of {@link VectorKernels} in plain Java. Four sums at a time keep the pipes busy. */
final class ScalarKernels implements Kernels {
  private static final int PANEL = 8;
  private static final int HALF = ROW_LANES / 2;

  @Override
  public String name() {
    return "scalar";
  }

  @Override
  public CoarseKernels coarse() {
    return new ScalarCoarseKernels();
  }

  @Override
  public int panelUnits() {
    return PANEL;
  }

  @Override
  public float dot(float[] a, int aAt, float[] b, int bAt, int length) {
    float total = 0;
    for (int half = 0; half < ROW_LANES; half += HALF) {
      float s0 = 0;
      float s1 = 0;
      float s2 = 0;
      float s3 = 0;
      for (int j = half; j < length; j += ROW_LANES) {
        s0 = fma(a[aAt + j], b[bAt + j], s0);
        s1 = fma(a[aAt + j + 1], b[bAt + j + 1], s1);
        s2 = fma(a[aAt + j + 2], b[bAt + j + 2], s2);
        s3 = fma(a[aAt + j + 3], b[bAt + j + 3], s3);
      }
      total += (s0 + s1) + (s2 + s3);
    }
    return total;
  }

  @Override
  public float distance(float[] a, int aAt, float gain, float[] b, int bAt, int length) {
    float total = 0;
    for (int half = 0; half < ROW_LANES; half += HALF) {
      float s0 = 0;
      float s1 = 0;
      float s2 = 0;
      float s3 = 0;
      for (int j = half; j < length; j += ROW_LANES) {
        s0 = addSquare(fma(b[bAt + j], -gain, a[aAt + j]), s0);
        s1 = addSquare(fma(b[bAt + j + 1], -gain, a[aAt + j + 1]), s1);
        s2 = addSquare(fma(b[bAt + j + 2], -gain, a[aAt + j + 2]), s2);
        s3 = addSquare(fma(b[bAt + j + 3], -gain, a[aAt + j + 3]), s3);
      }
      total += (s0 + s1) + (s2 + s3);
    }
    return total;
  }

  @Override
  public float lead(float[] a, int aAt, float gain, float[] pair, int length) {
    float total = 0;
    for (int half = 0; half < ROW_LANES; half += HALF) {
      total +=
          (lead(a, aAt, gain, pair, length, half) + lead(a, aAt, gain, pair, length, half + 1))
              + (lead(a, aAt, gain, pair, length, half + 2)
                  + lead(a, aAt, gain, pair, length, half + 3));
    }
    return total;
  }

  private static float lead(float[] a, int aAt, float gain, float[] pair, int length, int lane) {
    float first = 0;
    float second = 0;
    for (int j = lane; j < length; j += ROW_LANES) {
      first = addSquare(fma(pair[j], -gain, a[aAt + j]), first);
      second = addSquare(fma(pair[length + j], -gain, a[aAt + j]), second);
    }
    return second - first;
  }

  @Override
  public float subtract(
      float[] a, int aAt, float gain, float[] b, int bAt, float[] out, int outAt, int length) {
    for (int j = 0; j < length; j++) {
      out[outAt + j] = fma(b[bAt + j], -gain, a[aAt + j]);
    }
    return dot(out, outAt, out, outAt, length);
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
    for (int j = 0; j < length; j++) {
      out[outAt + j] = fma(a[aAt + j], aFactor, b[bAt + j] * bFactor);
    }
  }

  @Override
  public float aim(float[] residuals, int at, int lastAt, float share, float[] aims, int length) {
    combine(share, residuals, at, 1 - share, aims, at + length, aims, at, length);
    return dot(residuals, at, residuals, lastAt, length);
  }

  @Override
  public void move(
      float[] unit, int unitAt, float[] aim, int aimAt, float[] moved, float step, float gain) {
    float unitStep = step / gain;
    for (int j = 0; j < moved.length; j++) {
      float way = aim[aimAt + j] - moved[j];
      unit[unitAt + j] = fma(way, unitStep, unit[unitAt + j]);
      moved[j] = fma(way, step, moved[j]);
    }
  }

  @Override
  public void sum(
      float[][] sources, int[] offsets, float[] gains, int terms, float[] out, int at, int length) {
    sumFrom(0, sources, offsets, gains, terms, out, at, length);
  }

  /** {@link #sum} of the values from {@code first} on. */
  static void sumFrom(
      int first,
      float[][] sources,
      int[] offsets,
      float[] gains,
      int terms,
      float[] out,
      int at,
      int length) {
    for (int j = first; j < length; j++) {
      float total = 0;
      for (int t = 0; t < terms; t++) {
        total += sources[t][offsets[t] + j] * gains[t];
      }
      out[at + j] = total;
    }
  }

  @Override
  public void products(
      float[] panels, int width, int units, float[] rows, int at, int count, float[] out) {
    compare(false, panels, width, units, rows, at, count, out);
  }

  @Override
  public void distances(
      float[] panels, int width, int units, float[] rows, int at, int count, float[] out) {
    compare(true, panels, width, units, rows, at, count, out);
  }

  private static void compare(
      boolean apart,
      float[] panels,
      int width,
      int units,
      float[] rows,
      int at,
      int count,
      float[] out) {
    int stride = Kernels.padded(width);
    for (int k = 0; k < units; k += HALF) {
      int panel = k / PANEL * PANEL * width + k % PANEL;
      for (int i = 0; i < count; i++) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        for (int j = 0; j < width; j++) {
          float x = rows[at + i * stride + j];
          int w = panel + j * PANEL;
          s0 = term(apart, panels[w], x, s0);
          s1 = term(apart, panels[w + 1], x, s1);
          s2 = term(apart, panels[w + 2], x, s2);
          s3 = term(apart, panels[w + 3], x, s3);
        }
        out[i * units + k] = s0;
        out[i * units + k + 1] = s1;
        out[i * units + k + 2] = s2;
        out[i * units + k + 3] = s3;
      }
    }
  }

  @Override
  public void addPacked(
      float[] before,
      int[] packed,
      int[] offsets,
      float[] factors,
      int terms,
      int units,
      float[] out) {
    System.arraycopy(before, 0, out, 0, units);
    for (int t = 0; t < terms; t++) {
      for (int k = 0; k < units; k++) {
        int both = packed[offsets[t] + k / PANEL * HALF + k % HALF];
        out[k] =
            fma((float) (k % PANEL < HALF ? both << 16 : both & 0xFFFF0000), factors[t], out[k]);
      }
    }
  }

  @Override
  public int best(float[] raw, int at, float factor, float[] bias, float gain, int units) {
    int best = 0;
    float least = Float.POSITIVE_INFINITY;
    for (int k = 0; k < units; k++) {
      float score = fma(raw[at + k], factor, bias[k] * gain);
      if (score < least) {
        least = score;
        best = k;
      }
    }
    return best;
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
    Arrays.fill(minima, minimaAt, minimaAt + PANEL, Integer.MAX_VALUE);
    for (int k = 0; k < units; k++) {
      float score = fma(raw[at + k], factor, fma(bias[k], gain, base));
      out[outAt + k] = Float.floatToRawIntBits(score) & Integer.MAX_VALUE;
      minima[minimaAt + k % PANEL] = Math.min(minima[minimaAt + k % PANEL], out[outAt + k]);
    }
  }

  @Override
  public void fold(int[] values, int count, int[] out) {
    Arrays.fill(out, Integer.MAX_VALUE);
    for (int k = 0; k < count; k++) {
      out[k % out.length] = Math.min(out[k % out.length], values[k]);
    }
  }

  @Override
  public int nthLeast(int[] values, int n) {
    int found = Integer.MIN_VALUE;
    for (int value : values) {
      int below = 0;
      for (int other : values) {
        below += other < value ? 1 : 0;
      }
      found = below < n ? Math.max(found, value) : found;
    }
    return found;
  }

  @Override
  public int onlyAtMost(float[] scores, int count, float bound) {
    int found = 0;
    int place = -1;
    for (int k = 0; k < count; k++) {
      if (scores[k] <= bound) {
        found++;
        place = k;
      }
    }
    return found == 1 ? place : -1;
  }

  @Override
  public int atMost(float[] scores, int count, float bound, int[] places) {
    int found = 0;
    for (int k = 0; k < count; k++) {
      if (scores[k] <= bound) {
        places[found++] = k;
      }
    }
    return found;
  }

  private static float term(boolean apart, float weight, float x, float sum) {
    return apart ? addSquare(weight - x, sum) : fma(weight, x, sum);
  }

  private static float addSquare(float value, float sum) {
    return fma(value, value, sum);
  }

  static float fma(float a, float b, float c) {
    return KernelChoice.FMA ? Math.fma(a, b, c) : a * b + c;
  }
}
