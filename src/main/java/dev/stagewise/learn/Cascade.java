package dev.stagewise.learn;

import dev.stagewise.codebook.BeamSearch;
import dev.stagewise.codebook.Descent;
import dev.stagewise.codebook.Stage;
import dev.stagewise.codebook.UnitTable;
import dev.stagewise.kernel.Kernels;
import java.nio.FloatBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The default rule on one group's stages: search, then move the winners. Not thread-safe. */
final class Cascade {
  private static final Kernels KERNELS = Kernels.get();

  /** An error below this share of the pattern's energy is rounding noise. */
  private static final float NOISE = 1e-13f;

  /** The share of the error that rounding the published weights may add. */
  private static final float ROUNDING_ERROR = 0.002f;

  private static final float RECENT = 1f / 256;
  private static final int RECOVERY_EVENTS = 64_000;
  private static final int SHORT_CHAIN = 16;
  private static final int LEAST_EVENTS_TO_ROUND = 2048;

  private final int units;
  private final int width;
  private final int stride;
  private final long memory;
  private final int beam;
  private final int epoch;
  private final float stepCap;

  /** A beam can do without good prefixes, so its winners aim more at the final error. */
  private final float nearness;

  private final Pool[] pools;
  private final UnitTable[] tables;
  private final OutlierGuard guard = new OutlierGuard();

  /** Recent means of each stage's squared gain and, last, of the error. */
  private final float[] recent;

  /** The events since the start, or since recovery from a change of source; below 0 during one. */
  private long settled;

  private int sinceEpoch;

  /** The last search, and its arrays. */
  private final Descent descent;

  private final float[] residuals;
  private final float[] squares;
  private final float[] gains;
  private final int[] winners;

  /** Scratch for {@link #move}. */
  private final float[] overlaps;

  private final float[] steps;
  private final float[] aims;
  private final float[] moved;
  private @Nullable BeamSearch beamSearch;

  Cascade(int stages, int units, int width, long memory, int beam) {
    this.units = units;
    this.width = width;
    this.memory = memory;
    this.beam = beam;
    stride = Kernels.padded(width);
    epoch = Math.max(32 * units, 1024);
    stepCap = Math.min(0.1f, 1.5f / stages);
    nearness = (float) (1 / Math.sqrt(beam));
    pools = new Pool[stages];
    tables = new UnitTable[stages];
    recent = new float[stages + 1];
    startOver();
    descent = new Descent(tables);
    residuals = descent.residuals();
    squares = descent.squares();
    gains = descent.gains();
    winners = descent.winners();
    overlaps = new float[stages];
    steps = new float[stages];
    aims = new float[(stages + 1) * stride];
    moved = new float[stride];
  }

  Pool[] pools() {
    return pools;
  }

  /**
   * Learns from the {@code width} values at {@code patterns[at]} and returns their error.
   *
   * @param grows whether units may be born and replaced
   */
  float learn(float[] patterns, int at, boolean grows) {
    float error = search(patterns, at);
    if (guard.openedWild(squares[0])) {
      startOver();
      error = search(patterns, at);
    }
    if (guard.admits(squares[1]) && error < Float.POSITIVE_INFINITY) {
      for (int s = 0; s < pools.length; s++) {
        pools[s].won(winners[s]);
      }
      track(error);
      if (error > NOISE * squares[0]) {
        move();
        if (grows) {
          split(1);
        }
      }
      if (grows && elapse(1)) {
        settled = -RECOVERY_EVENTS;
      }
    }
    return error;
  }

  /** The error that {@link #learn} would return. Changes nothing. */
  float error(float[] patterns, int at) {
    return search(patterns, at);
  }

  /** Lets a pattern that another copy learned from seed new units, without moving any. */
  void seed(float[] patterns, int at) {
    float error = search(patterns, at);
    if (guard.admits(squares[1]) && error > NOISE * squares[0]) {
      track(error);
      split(Pool.SPLIT_EVERY);
    }
  }

  /** Counts events toward the end of the epoch, and says if that shows a change of source. */
  boolean elapse(int count) {
    settled += count;
    sinceEpoch += count;
    if (sinceEpoch < epoch) {
      return false;
    }
    sinceEpoch = 0;
    boolean sourceChanged = pools[0].endEpoch(true);
    for (int s = 0; s < pools.length; s++) {
      if (s > 0) {
        pools[s].endEpoch(false);
      }
      if (sourceChanged) {
        pools[s].rejuvenate();
      }
    }
    return sourceChanged;
  }

  /** Whether its own events showed a change of source so lately that it should learn alone. */
  boolean isRecovering() {
    return settled < 0;
  }

  /** Whether every stage has all its units, or has had ample time to get them. */
  boolean isGrown() {
    return !isRecovering()
        && (Arrays.stream(pools).allMatch(Pool::isFull) || settled >= 2L * epoch);
  }

  /** A stage, rounded as coarsely as the recent error allows, so that it is small to publish. */
  Stage freeze(int s) {
    float error = recent[pools.length];
    double step = Math.sqrt(12 * ROUNDING_ERROR * error / (pools.length * width * recent[s]));
    boolean rounds =
        (isRecovering() || settled >= LEAST_EVENTS_TO_ROUND) && step > 1e-30 && step < 1e30;
    return pools[s].table.freeze(rounds ? Math.scalb(1f, Math.getExponent(step)) : 0);
  }

  void rescale(float[] factors, float[] shifts, int at) {
    double sum = 0;
    for (int j = 0; j < width; j++) {
      sum += (double) factors[at + j] * factors[at + j];
    }
    float squareFactor = (float) Math.min(sum / width, Float.MAX_VALUE);
    for (int s = 0; s < pools.length; s++) {
      pools[s].rescale(factors, s == 0 ? shifts : null, at, squareFactor);
    }
    guard.rescale(squareFactor);
    recent[pools.length] *= Math.min(squareFactor, 1);
  }

  State save() {
    FloatBuffer values = FloatBuffer.allocate(savedSize());
    int[] counts = new int[2 * pools.length];
    for (int s = 0; s < pools.length; s++) {
      pools[s].save(values, counts, 2 * s);
    }
    return new State()
        .putFloats("units", values.put(recent).put(guard.save()).array())
        .putInts("counts", counts)
        .putLongs("clock", settled, sinceEpoch);
  }

  void restore(State state) {
    FloatBuffer values = FloatBuffer.wrap(state.floats("units", savedSize()));
    int[] counts = state.ints("counts", 2 * pools.length);
    for (int s = 0; s < pools.length; s++) {
      pools[s].restore(values, counts, 2 * s);
    }
    float[] guarded = new float[OutlierGuard.SAVED_SIZE];
    values.get(recent).get(guarded);
    guard.restore(guarded);
    long[] clock = state.longs("clock", 2);
    settled = clock[0];
    sinceEpoch = (int) clock[1];
  }

  private int savedSize() {
    return Arrays.stream(pools).mapToInt(Pool::savedSize).sum()
        + recent.length
        + OutlierGuard.SAVED_SIZE;
  }

  private void startOver() {
    for (int s = 0; s < pools.length; s++) {
      pools[s] = new Pool(units, width, s == 0, s > 0 && s < pools.length - 1, memory, beam == 1);
      tables[s] = pools[s].table;
    }
    beamSearch = beam > 1 ? new BeamSearch(tables, beam) : null;
    Arrays.fill(recent, 0);
    settled = 0;
    sinceEpoch = 0;
  }

  private float search(float[] patterns, int at) {
    return beamSearch == null
        ? descent.greedily(patterns, at)
        : descent.by(beamSearch, patterns, at);
  }

  /**
   * Each winner aims at a mean of the later residuals, less what the winners before it have already
   * corrected. Aiming at the last residual alone would spoil the prefixes.
   */
  private void move() {
    int last = pools.length;
    int errorRow = last * stride;
    System.arraycopy(residuals, errorRow, aims, errorRow, stride);
    for (int s = last - 1; s > 0; s--) {
      float share = nearness * (last - s < 3 ? 1f / (last - s + 1) : 0.25f);
      overlaps[s] = KERNELS.aim(residuals, s * stride, errorRow, share, aims, stride);
    }
    // A loop of its own lets the stages' divisions overlap.
    for (int s = 0; s < last; s++) {
      steps[s] = age(s);
    }
    Arrays.fill(moved, 0);
    for (int s = 0; s < last; s++) {
      UnitTable table = tables[s];
      KERNELS.move(
          table.rows(), winners[s] * stride, aims, (s + 1) * stride, moved, steps[s], gains[s]);
      table.refresh(winners[s]);
    }
  }

  /** Updates all but the weights of a stage's winner, and returns their step. */
  private float age(int s) {
    int last = pools.length;
    Pool pool = pools[s];
    int winner = winners[s];
    // In a long chain the gains spread widely, and a faint event must count for less.
    float step = pool.step(winner, last <= SHORT_CHAIN ? gains[s] : gains[s] * gains[s]);
    if (s + 1 < last) {
      float overlap = overlaps[s + 1] - squares[last];
      pool.dilate(winner, squares[s + 1] - overlaps[s + 1] - overlap, overlap, stepCap / 2);
    }
    pool.blame(winner, squares[s + 1]);
    return s > 0 && step > stepCap ? stepCap : step;
  }

  private void split(int elapsed) {
    for (int s = 0; s < pools.length; s++) {
      pools[s].elapse(elapsed);
      if (pools[s].hasSlot() && squares[s + 1] > 0) {
        pools[s].considerSplit(winners[s], gains[s], residuals, s * stride);
      }
    }
  }

  /** A large error counts as a few times the mean, which errs toward rounding too finely. */
  private void track(float error) {
    int last = pools.length;
    for (int s = 0; s < last; s++) {
      recent[s] += RECENT * (gains[s] * gains[s] - recent[s]);
    }
    float mean = recent[last];
    recent[last] = mean > 0 ? mean + RECENT * (Math.min(error, 8 * mean) - mean) : error;
  }
}
