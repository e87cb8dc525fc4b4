package dev.stagewise.kernel;

/**
 * The loops that time is spent in. Each sum runs in one fixed order, so the scalar twin and every
 * vector width give the same bits. Stateless and thread-safe.
 *
 * <p>A <em>row</em> is one vector padded with zeros to {@link #padded} values. <em>Panels</em> hold
 * a stage's units across the lanes: with {@code P =} {@link #panelUnits}, value {@code j} of unit
 * {@code k} lies at {@code (k / P) * P * width + j * P + k % P}. Counts of units and of scores are
 * multiples of {@code P}.
 */
public interface Kernels {
  /** The partial sums that a row's reduction keeps, whatever the vector width. */
  int ROW_LANES = 8;

  /** The most scores that {@link #onlyAtMost} takes. */
  int MOST_PLACES = 1 << 14;

  /** The Vector API loops where the JVM can run them well, else the scalar ones. */
  static Kernels get() {
    return KernelChoice.CHOSEN;
  }

  /** The length of a row that holds {@code width} values. */
  static int padded(int width) {
    return (width + ROW_LANES - 1) / ROW_LANES * ROW_LANES;
  }

  String name();

  /** The 16-bit loops that go with these. */
  CoarseKernels coarse();

  int panelUnits();

  /** Writes {@code factor} times the {@code width} values at {@code values[at]} as one unit. */
  default void toPanels(float[] values, int at, int width, float factor, float[] panels, int unit) {
    int size = panelUnits();
    int column = (unit - unit % size) * width + unit % size;
    for (int j = 0; j < width; j++) {
      panels[column + j * size] = values[at + j] * factor;
    }
  }

  /** The inner product of two rows. */
  float dot(float[] a, int aAt, float[] b, int bAt, int length);

  /** {@code |a - gain * b|^2} of two rows. */
  float distance(float[] a, int aAt, float gain, float[] b, int bAt, int length);

  /** How much less the {@link #distance} to the first row of {@code pair} is than to its second. */
  float lead(float[] a, int aAt, float gain, float[] pair, int length);

  /** Row {@code out = a - gain * b}; returns {@code |out|^2}, as {@link #distance} would. */
  float subtract(
      float[] a, int aAt, float gain, float[] b, int bAt, float[] out, int outAt, int length);

  /**
   * {@link #subtract} and then the {@link #lead} of the result, in one pass. Returns the lead, and
   * puts what {@code subtract} returns into {@code squares[squareAt]}.
   */
  default float subtractAndLead(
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
    squares[squareAt] = subtract(a, aAt, gain, b, bAt, out, outAt, length);
    return lead(out, outAt, nextGain, pair, length);
  }

  /** Row {@code out = aFactor * a + bFactor * b}. */
  void combine(
      float aFactor,
      float[] a,
      int aAt,
      float bFactor,
      float[] b,
      int bAt,
      float[] out,
      int outAt,
      int length);

  /**
   * Within arrays of rows: {@code aims[at] = share * residuals[at] + (1 - share) * aims[the next
   * row]}. Returns the inner product of {@code residuals[at]} and {@code residuals[lastAt]}.
   */
  float aim(float[] residuals, int at, int lastAt, float share, float[] aims, int length);

  /**
   * With {@code d = step * (aim - moved)}: {@code unit += d / gain} and {@code moved += d}. The row
   * {@code moved} starts at 0.
   */
  void move(
      float[] unit, int unitAt, float[] aim, int aimAt, float[] moved, float step, float gain);

  /**
   * {@code out = sum of gains[t] * sources[t][offsets[t]...]} over {@code terms} terms, in order
   * and with each product rounded. Any length; nothing is padded.
   */
  void sum(
      float[][] sources, int[] offsets, float[] gains, int terms, float[] out, int at, int length);

  /** {@code out[i * units + k] = row i . unit k}, for {@code count} rows end to end. */
  void products(float[] panels, int width, int units, float[] rows, int at, int count, float[] out);

  /** Like {@link #products}, but squared distances, which stay exact far from the origin. */
  void distances(
      float[] panels, int width, int units, float[] rows, int at, int count, float[] out);

  /**
   * {@code out[k] = before[k] + sum of factors[t] * 2^16 * p[t][k]} over {@code terms} terms, in
   * order. The 16-bit numbers {@code p[t]} lie two to an int from {@code packed[offsets[t]]} on: in
   * each {@code P}, the first half low and the second half high. All arrays need room for {@code
   * units} rounded up to {@code 2 * P}.
   */
  void addPacked(
      float[] before,
      int[] packed,
      int[] offsets,
      float[] factors,
      int terms,
      int units,
      float[] out);

  /** The lowest {@code k} with the least {@code factor * raw[at + k] + gain * bias[k]}. */
  int best(float[] raw, int at, float factor, float[] bias, float gain, int units);

  /**
   * {@code out[outAt + k]} takes the bits of {@code |base + factor * raw[at + k] + gain *
   * bias[k]|}, which sort as that number does. {@code minima[minimaAt + c]} takes the least for
   * which {@code k % P} is {@code c}.
   */
  void scores(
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
      int minimaAt);

  /**
   * {@code out[c]} takes the least of the first {@code count} values whose place is {@code c}
   * modulo the length of {@code out}, or the largest int. Both numbers are multiples of {@code P}.
   */
  void fold(int[] values, int count, int[] out);

  /**
   * The {@code n}th least, from 1, of a few non-negative values, whose number is a multiple of
   * {@code P}.
   */
  int nthLeast(int[] values, int n);

  /** The place of the only score that is at most {@code bound}; -1 if there are more, or none. */
  int onlyAtMost(float[] scores, int count, float bound);

  /** Lists, in order, the places of the scores that are at most {@code bound}; returns how many. */
  int atMost(float[] scores, int count, float bound, int[] places);
}
