package dev.stagewise.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Vector API loops give the scalar ones' bits, at awkward lengths and offsets. */
class KernelParityTest {
  private final Kernels vector = Kernels.get();
  private final Kernels scalar = new ScalarKernels();
  private final Random random = new Random(1);

  @Test
  void theVectorApiIsInUse() {
    assertThat(vector).isInstanceOf(VectorKernels.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 24, 72, 136})
  void rows(int length) {
    float[] a = values(length + 3);
    float[] b = values(length + 5);
    assertThat(vector.dot(a, 3, b, 5, length)).isEqualTo(scalar.dot(a, 3, b, 5, length));
    float distance = scalar.distance(a, 3, 0.7f, b, 5, length);
    assertThat(vector.distance(a, 3, 0.7f, b, 5, length)).isEqualTo(distance);

    float[] pair = values(2 * length);
    assertThat(vector.lead(a, 3, 0.7f, pair, length))
        .isEqualTo(scalar.lead(a, 3, 0.7f, pair, length));

    float[][] outs = new float[2][2 * length];
    float[][] fused = new float[2][2];
    float[][] units = {b.clone(), b.clone()};
    float[][] moved = {Arrays.copyOf(b, length), Arrays.copyOf(b, length)};
    for (int i = 0; i < 2; i++) {
      Kernels kernels = i == 0 ? vector : scalar;
      assertThat(kernels.subtract(a, 3, 0.7f, b, 5, outs[i], 0, length)).isEqualTo(distance);
      fused[i][1] =
          kernels.subtractAndLead(a, 3, 0.7f, b, 5, outs[i], 0, length, fused[i], 0, 0.4f, pair);
      kernels.combine(0.3f, a, 3, -1.1f, b, 5, outs[i], length, length);
      kernels.move(units[i], 5, a, 3, moved[i], 0.05f, 1.7f);
    }
    assertThat(vector.aim(pair, 0, length, 0.25f, outs[0], length))
        .isEqualTo(scalar.aim(pair, 0, length, 0.25f, outs[1], length));
    assertThat(outs[0]).isEqualTo(outs[1]);
    assertThat(units[0]).isEqualTo(units[1]).isNotEqualTo(b);
    assertThat(fused[0]).isEqualTo(fused[1]);
    assertThat(moved[0]).isEqualTo(moved[1]);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 9, 31, 33, 64, 131})
  void sums(int length) {
    float[][] sources = {values(length + 2), values(length), values(length + 9)};
    int[] offsets = {2, 0, 9};
    float[] gains = values(3);
    float[] fast = new float[length + 1];
    float[] slow = new float[length + 1];
    vector.sum(sources, offsets, gains, 3, fast, 1, length);
    scalar.sum(sources, offsets, gains, 3, slow, 1, length);
    assertThat(fast).isEqualTo(slow);
    assertThat(slow[1])
        .isEqualTo(sources[0][2] * gains[0] + sources[1][0] * gains[1] + sources[2][9] * gains[2]);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 5, 6, 7, 13})
  void panels(int count) {
    int width = 11;
    int units = 160;
    int stride = Kernels.padded(width);
    float[] weights = values(units * width);
    float[] rows = values(count * stride);
    float[][] products = new float[2][count * units];
    float[][] distances = new float[2][count * units];
    for (int i = 0; i < 2; i++) {
      Kernels kernels = i == 0 ? vector : scalar;
      float[] panels = new float[weights.length];
      for (int unit = 0; unit < units; unit++) {
        kernels.toPanels(weights, unit * width, width, 1, panels, unit);
      }
      kernels.products(panels, width, units, rows, 0, count, products[i]);
      kernels.distances(panels, width, units, rows, 0, count, distances[i]);
    }
    assertThat(products[0]).isEqualTo(products[1]);
    assertThat(distances[0]).isEqualTo(distances[1]);
    float product = 0;
    for (int j = 0; j < width; j++) {
      product += rows[(count - 1) * stride + j] * weights[(units - 1) * width + j];
    }
    assertThat(products[0][count * units - 1]).isCloseTo(product, within(1e-4f));
  }

  @Test
  void selection() {
    int units = 96;
    for (int trial = 0; trial < 200; trial++) {
      float[] raw = new float[units + 1];
      float[] bias = new float[units];
      for (int k = 0; k < units; k++) {
        raw[k + 1] = random.nextInt(12);
        bias[k] = random.nextInt(9) == 0 ? Float.POSITIVE_INFINITY : random.nextInt(3);
      }
      assertThat(vector.best(raw, 1, -2, bias, 1, units))
          .isEqualTo(scalar.best(raw, 1, -2, bias, 1, units));
      int[][] scores = new int[2][units];
      int[][] places = new int[2][];
      float[] plain = Arrays.copyOf(raw, units);
      plain[0] = 5;
      plain[trial % units] = -1;
      for (int i = 0; i < 2; i++) {
        Kernels kernels = i == 0 ? vector : scalar;
        int[] minima = new int[kernels.panelUnits()];
        kernels.scores(raw, 1, -2, bias, 0.5f, 3, units, scores[i], 0, minima, 0);
        assertThat(Arrays.stream(minima).min()).isEqualTo(Arrays.stream(scores[i]).min());
        int[] found = new int[units + 1];
        int count = kernels.atMost(plain, units, 1, found);
        places[i] = Arrays.copyOf(found, count);
        assertThat(kernels.onlyAtMost(plain, units, -1)).isEqualTo(trial % units);
        assertThat(kernels.onlyAtMost(plain, units, -2)).isEqualTo(-1);
        assertThat(kernels.onlyAtMost(plain, units, 5)).isEqualTo(-1);
      }
      assertThat(scores[0]).isEqualTo(scores[1]);
      assertThat(places[0]).isEqualTo(places[1]).isNotEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 24, 72})
  void coarseProductsAreExact(int length) {
    int units = 128;
    int pairs = CoarseKernels.pairs(length);
    float[] weights = values(units * length);
    float[] scales = values(units);
    float factor = 90 / (float) Math.sqrt(length);
    float[][] scores = new float[2][units];
    float[] least = new float[2];
    for (int i = 0; i < 2; i++) {
      CoarseKernels kernels = (i == 0 ? vector : scalar).coarse();
      int[] rows = new int[units * pairs];
      short[] panels = new short[2 * units * pairs];
      float[] squares = new float[units];
      for (int k = 0; k < units; k++) {
        squares[k] = kernels.round(weights, k * length, length, factor, rows, k * pairs);
        kernels.toPanels(rows, k * pairs, pairs, panels, k);
      }
      int[] sums = new int[3 * units];
      kernels.products(panels, pairs, units, rows, 3, sums);
      for (int k = 0; k < 3; k++) {
        int both = sums[k * units + k];
        assertThat((float) (short) (both + (both >> 16))).isEqualTo(squares[k]);
      }
      least[i] = kernels.scores(sums, units, 1e-6f, scales, 2, squares, 1e4f, units, scores[i]);
    }
    assertThat(scores[0]).isEqualTo(scores[1]).contains(least[0]);
    assertThat(least[0]).isEqualTo(least[1]);
  }

  @Test
  void packedRowsAndRanks() {
    int[] values = random.ints(64, 0, 40).toArray();
    int[] sorted = Arrays.stream(values).sorted().toArray();
    float[] before = values(64);
    for (Kernels kernels : new Kernels[] {vector, scalar}) {
      for (int n = 1; n <= values.length; n++) {
        assertThat(kernels.nthLeast(values, n)).isEqualTo(sorted[n - 1]);
      }
      int half = kernels.panelUnits() / 2;
      int[] packed = new int[65];
      for (int k = 0; k < 128; k++) {
        packed[1 + k / (2 * half) * half + k % half] |=
            ((k < 64 ? values : sorted)[k % 64] - 20 & 0xFFFF) << k / half % 2 * 16;
      }
      float[] out = new float[64];
      kernels.addPacked(
          before, packed, new int[] {1, 33}, new float[] {0x1p-17f, -0x1p-16f}, 2, 64, out);
      for (int k = 0; k < 64; k++) {
        assertThat(out[k]).isEqualTo(before[k] + (values[k] - 20) / 2f - (sorted[k] - 20));
      }
      int[] folded = new int[32];
      kernels.fold(values, 64, folded);
      for (int k = 0; k < 32; k++) {
        assertThat(folded[k]).isEqualTo(Math.min(values[k], values[k + 32]));
      }
    }
  }

  private float[] values(int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }
}
