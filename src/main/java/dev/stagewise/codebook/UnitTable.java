package dev.stagewise.codebook;

import dev.stagewise.kernel.Kernels;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One stage's units, laid out for searching. Learners change theirs, and a codebook's never change.
 * A unit competes once it has been set or refreshed.
 *
 * <p>Residuals are passed as rows: padded with zeros to {@link #stride} values. Searching is
 * thread-safe, given scratch space of one's own; changing is not.
 */
public final class UnitTable {
  private static final Kernels KERNELS = Kernels.get();
  private static final float ABSENT = Float.POSITIVE_INFINITY;
  private static final float LEAST_GAIN = 1e-6f;
  private static final float MOST_GAIN = 1e6f;

  /** With so few units, comparing row by row beats spreading them over the lanes. */
  private static final int FEW = 3;

  /** What the search computes for each unit. */
  private enum Measure {
    /** {@code |r - G w|^2}, unit by unit. */
    ROW_DISTANCE,
    /** {@code |r - w|^2}, which stays exact where the input lies far from the origin. */
    PANEL_DISTANCE,
    /** {@code r . w}, with {@code |w|^2} as the bias. */
    NEAREST_PRODUCT,
    /** {@code r . w}, with no bias. */
    LARGEST_PRODUCT
  }

  private final int width;
  private final int stride;
  private final WinnerRule rule;
  private final Measure measure;
  private final float[] rows;
  private final float[] panels;
  private final float[] bias;
  private final float[] dilations;
  private final @Nullable Screen screen;
  private float @Nullable [] rotations;
  private int searched;

  /** Whether there are just two units to search, and both compete. */
  private boolean pair;

  /**
   * An empty table.
   *
   * @param first whether this is a first stage, whose gain is always 1
   */
  public UnitTable(int capacity, int width, WinnerRule rule, boolean first) {
    this(capacity, width, rule, first, false);
  }

  /**
   * An empty table.
   *
   * @param greedy whether only a {@link Contest} will search it, which allows a {@link Screen}
   */
  public UnitTable(int capacity, int width, WinnerRule rule, boolean first, boolean greedy) {
    this.width = width;
    this.stride = Kernels.padded(width);
    this.rule = rule;
    boolean screened = greedy && rule == WinnerRule.NEAREST && Screen.suits(capacity, width);
    screen = screened ? new Screen(capacity, stride, first) : null;
    if (rule != WinnerRule.NEAREST) {
      measure = Measure.LARGEST_PRODUCT;
    } else if (capacity <= FEW || screened) {
      measure = Measure.ROW_DISTANCE;
    } else {
      measure = first ? Measure.PANEL_DISTANCE : Measure.NEAREST_PRODUCT;
    }
    int slots = measure == Measure.ROW_DISTANCE ? capacity : wholePanels(capacity);
    rows = new float[capacity * stride];
    panels = new float[measure == Measure.ROW_DISTANCE ? 0 : slots * width];
    bias = new float[slots];
    dilations = new float[capacity];
    Arrays.fill(bias, ABSENT);
    Arrays.fill(dilations, 1);
  }

  /** A table of a frozen stage. */
  public static UnitTable of(Stage stage, WinnerRule rule, boolean first) {
    return of(stage, rule, first, false);
  }

  static UnitTable of(Stage stage, WinnerRule rule, boolean first, boolean greedy) {
    UnitTable table = new UnitTable(stage.units(), stage.width(), rule, first, greedy);
    for (int unit = 0; unit < stage.units(); unit++) {
      table.set(unit, stage.weights(), unit * stage.width());
      table.dilations[unit] = stage.dilations()[unit];
    }
    table.rotations = stage.rotations();
    table.recentre();
    return table;
  }

  /** The gain of the stage after a winner with this dilation. */
  public static float nextGain(float gain, float dilation) {
    float next = gain * dilation;
    return next < LEAST_GAIN ? LEAST_GAIN : next > MOST_GAIN ? MOST_GAIN : next;
  }

  public int capacity() {
    return dilations.length;
  }

  public int width() {
    return width;
  }

  public int stride() {
    return stride;
  }

  /** The weights, {@code capacity x stride}. After changing a unit's, call {@link #refresh}. */
  public float[] rows() {
    return rows;
  }

  /** One for each unit; may be changed in place. */
  public float[] dilations() {
    return dilations;
  }

  /** Gives each unit a rotation, as in {@link Stage}. The array is shared and may be changed. */
  public void rotateBy(float[] matrices) {
    rotations = matrices;
  }

  public boolean competes(int unit) {
    return bias[unit] != ABSENT;
  }

  /** Copies in {@code width} weights. */
  public void set(int unit, float[] weights, int at) {
    System.arraycopy(weights, at, rows, unit * stride, width);
    refresh(unit);
  }

  /** Moves a unit the share {@code step} of the way to a row. */
  public void moveToward(int unit, float step, float[] row, int at) {
    int own = unit * stride;
    KERNELS.combine(step, row, at, 1 - step, rows, own, rows, own, stride);
    refresh(unit);
  }

  /** Makes the search see a unit's weights as they are now. */
  public void refresh(int unit) {
    if (pair && unit < 2) {
      return; // A pair is searched in its rows.
    }
    int at = unit * stride;
    if (measure == Measure.ROW_DISTANCE) {
      bias[unit] = 0;
      searched = Math.max(searched, unit + 1);
      pair = screen == null && searched == 2 && competes(0) && competes(1);
      if (screen != null) {
        screen.refresh(unit, rows, at);
      }
      return;
    }
    bias[unit] = measure == Measure.NEAREST_PRODUCT ? KERNELS.dot(rows, at, rows, at, stride) : 0;
    float factor = 1;
    if (rule == WinnerRule.COSINE) {
      float length = (float) Math.sqrt(KERNELS.dot(rows, at, rows, at, stride));
      factor = length > 0 ? 1 / length : 0;
    }
    KERNELS.toPanels(rows, at, width, factor, panels, unit);
    searched = Math.max(searched, wholePanels(unit + 1));
  }

  /** Changes each weight to {@code factor * w + shift}, with the pairs from {@code at} on. */
  public void rescale(float[] factors, float @Nullable [] shifts, int at) {
    for (int unit = 0; unit < capacity(); unit++) {
      if (competes(unit)) {
        for (int j = 0; j < width; j++) {
          double weight = (double) rows[unit * stride + j] * factors[at + j];
          weight += shifts == null ? 0 : shifts[at + j];
          rows[unit * stride + j] =
              (float) Math.max(-Limits.MAGNITUDE, Math.min(weight, Limits.MAGNITUDE));
        }
        refresh(unit);
      }
    }
  }

  /** Takes a unit out of the competition, until it is set or refreshed again. */
  public void withdraw(int unit) {
    bias[unit] = ABSENT;
    pair &= unit >= 2;
    if (screen != null) {
      screen.withdraw(unit);
    }
  }

  /**
   * The point that a screen measures from, which is part of a learner's state; empty if there is
   * none. After changing it, refresh every unit.
   */
  public float[] centre() {
    return screen == null ? new float[0] : screen.centre();
  }

  /** Moves the {@link #centre} to the mean of the units, which keeps the screen fine. */
  public void recentre() {
    float[] centre = centre();
    if (centre.length > 0) {
      System.arraycopy(mean(), 0, centre, 0, stride);
      Arrays.stream(competing()).forEach(this::refresh);
    }
  }

  /** The scratch space that searching one row needs. */
  public int scratchSize() {
    return bias.length;
  }

  /** The unit that wins the row at {@code residuals[at]}. */
  public int winner(float[] residuals, int at, float gain, float[] scratch) {
    compare(residuals, at, 1, scratch);
    return pick(residuals, at, gain, scratch, 0);
  }

  /** The squared distance from a row to a unit's weights times {@code gain}. */
  public float distance(int unit, float gain, float[] residuals, int at) {
    return KERNELS.distance(residuals, at, gain, rows, unit * stride, stride);
  }

  /**
   * Writes the next stage's residual to another row and returns its squared length. With rotations,
   * the two rows must differ.
   */
  public float pass(int unit, float gain, float[] residuals, int at, float[] next, int nextAt) {
    if (rotations == null) {
      return KERNELS.subtract(residuals, at, gain, rows, unit * stride, next, nextAt, stride);
    }
    for (int i = 0; i < width; i++) {
      int line = (unit * width + i) * width;
      int whole = width - width % Kernels.ROW_LANES;
      float sum =
          KERNELS.dot(rotations, line, residuals, at, whole)
              - gain * KERNELS.dot(rotations, line, rows, unit * stride, whole);
      for (int j = whole; j < width; j++) {
        sum += rotations[line + j] * (residuals[at + j] - gain * rows[unit * stride + j]);
      }
      next[nextAt + i] = sum;
    }
    return distance(unit, gain, residuals, at);
  }

  /** Whether {@link #passTo} can serve for this stage and the one that follows it. */
  boolean fusesWith(UnitTable following) {
    return rotations == null && following.pair;
  }

  /**
   * {@link #pass}, with its result in {@code squares[squareAt]}, and then the following stage's
   * winner, which it returns. With two units, the calls would take longer than the arithmetic.
   */
  int passTo(
      UnitTable following,
      int unit,
      float gain,
      float nextGain,
      float[] residuals,
      int at,
      float[] next,
      int nextAt,
      float[] squares,
      int squareAt) {
    return Float.floatToRawIntBits(
            KERNELS.subtractAndLead(
                residuals,
                at,
                gain,
                rows,
                unit * stride,
                next,
                nextAt,
                stride,
                squares,
                squareAt,
                nextGain,
                following.rows))
        >>> 31;
  }

  /** The competing units, in order, as a stage. A positive {@code step} rounds the weights. */
  public Stage freeze(float step) {
    int[] kept = competing();
    int count = kept.length;
    int square = width * width;
    float[] weights = new float[count * width];
    float[] gains = new float[count];
    float[] turns = rotations == null ? null : new float[count * square];
    for (int k = 0; k < count; k++) {
      System.arraycopy(rows, kept[k] * stride, weights, k * width, width);
      gains[k] = dilations[kept[k]];
      if (rotations != null && turns != null) {
        System.arraycopy(rotations, kept[k] * square, turns, k * square, square);
      }
    }
    return new Stage(weights, gains, round(weights, step), turns);
  }

  /** The places in each row of {@link #compare}'s output. */
  int searched() {
    return searched;
  }

  /** Whether {@link #compare} gives inner products that rank by distance with {@link #score}. */
  boolean comparesByProduct() {
    return measure == Measure.NEAREST_PRODUCT;
  }

  /** The first half of a search, for {@code count} rows at once. */
  void compare(float[] residuals, int at, int count, float[] raw) {
    if (measure == Measure.PANEL_DISTANCE) {
      KERNELS.distances(panels, width, searched, residuals, at, count, raw);
    } else if (measure != Measure.ROW_DISTANCE) {
      KERNELS.products(panels, width, searched, residuals, at, count, raw);
    }
  }

  /** The second half of a search: one row's winner, given its part of {@link #compare}'s output. */
  int pick(float[] residuals, int at, float gain, float[] raw, int rawAt) {
    if (measure != Measure.ROW_DISTANCE) {
      float factor = measure == Measure.PANEL_DISTANCE ? 1 : -2;
      return KERNELS.best(raw, rawAt, factor, bias, gain, searched);
    }
    if (pair) {
      return Float.floatToRawIntBits(KERNELS.lead(residuals, at, gain, rows, stride)) >>> 31;
    }
    long least = Long.MAX_VALUE;
    for (int unit = 0; unit < searched; unit++) {
      least = Math.min(least, rank(unit, gain, residuals, at));
    }
    return (int) least;
  }

  /** The nearest of some units. */
  int nearestOf(int[] units, int count, float[] residuals, int at, float gain) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, rank(units[i], gain, residuals, at));
    }
    return (int) least;
  }

  @Nullable Screen screen() {
    return screen;
  }

  /** The mean of the competing units, as a row. */
  float[] mean() {
    int[] units = competing();
    float[] mean = new float[stride];
    for (int unit : units) {
      KERNELS.combine(1f / units.length, rows, unit * stride, 1, mean, 0, mean, 0, stride);
    }
    return mean;
  }

  private int[] competing() {
    return IntStream.range(0, capacity()).filter(this::competes).toArray();
  }

  /** Distance and unit in one word: a non-negative float's bits sort as it does. */
  private long rank(int unit, float gain, float[] residuals, int at) {
    return (long) Float.floatToIntBits(distance(unit, gain, residuals, at) + bias[unit]) << 32
        | unit;
  }

  /** Like {@link #pick}, but offers every unit, with the error that it would leave. */
  void score(
      float[] residuals, int at, float gain, float error, float[] raw, int rawAt, Shortlist list) {
    switch (measure) {
      case ROW_DISTANCE -> {
        for (int unit = 0; unit < searched; unit++) {
          list.offer(distance(unit, gain, residuals, at) + bias[unit]);
        }
      }
      case PANEL_DISTANCE -> list.offer(raw, rawAt, 1, bias, 1, 0, searched);
      default -> list.offer(raw, rawAt, -2 * gain, bias, gain * gain, error, searched);
    }
  }

  /** Rounds to multiples of {@code step} and returns it, or 0 if they would not be small. */
  private static float round(float[] weights, float step) {
    for (float weight : weights) {
      if (!(Math.abs(weight) < step * (1 << 23))) {
        return 0;
      }
    }
    for (int i = 0; i < weights.length; i++) {
      weights[i] = Math.round(weights[i] / step) * step;
    }
    return step;
  }

  private static int wholePanels(int units) {
    int panelUnits = KERNELS.panelUnits();
    return (units + panelUnits - 1) / panelUnits * panelUnits;
  }
}
