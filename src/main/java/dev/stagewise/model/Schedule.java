package dev.stagewise.model;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Stage;
import dev.stagewise.learn.State;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a codebook is worth publishing.
 *
 * <p>One percent more error is taken to be worth one percent more bytes. So each block of events
 * adds its length times the logarithm of published over live error to a sum of codes wasted, and a
 * snapshot is due when that sum would have paid for it. A block counts for a bounded amount,
 * whatever its errors.
 */
final class Schedule {
  /** A codebook is published at least this often. */
  static final long MAX_EVENTS = 1_000_000;

  private static final int BLOCK = 32;
  private static final long BLOCK_MS = 3_600_000;
  private static final double MAX_LOG_RATIO = StrictMath.log(10_000);
  private static final double DRIFT_LOG_RATIO = StrictMath.log(2);

  /** The blocks over which the recent errors and their ratio are averaged. */
  private static final int RECENT = 16;

  /**
   * The part of its price that a snapshot must repay once the model is twice as old as its
   * codebook. That happens only a few times in a stream's life, and while errors fall fastest.
   */
  private static final double YOUTH = 0.25;

  /**
   * Until its codes weigh as much as this many snapshots a model still improves steadily, and any
   * gain is published once the codes since the last snapshot weigh {@link #YOUNG_PERIOD} of them.
   */
  private static final double YOUNG_AGE = 16;

  private static final double YOUNG_PERIOD = 2;

  /** The chunk's and the pointer's records. */
  private static final int ENVELOPE_BYTES = 200;

  /** After so many records in a row from before the last publication, its time was wrong. */
  private static final int MAX_BEHIND = 100;

  private final @Nullable SnapshotPeriod period;
  private final ErrorLevel live = new ErrorLevel();
  private final ErrorLevel published = new ErrorLevel();
  private long sinceEvents;
  private long sinceMs = Long.MIN_VALUE;
  private long nowMs;
  private long behind;
  private long blockMs;
  private long blockEvents;
  private double waste;
  private double unreported;
  private double logRatio;

  /** A snapshot's size, in codes. */
  private double price;

  Schedule(@Nullable SnapshotPeriod period) {
    this.period = period;
  }

  /** Counts a record's vectors, whether they taught or not. */
  void advance(long events, long timeMs) {
    sinceEvents += events;
    nowMs = timeMs;
    behind = timeMs < sinceMs ? behind + 1 : 0;
    if (sinceMs == Long.MIN_VALUE || behind > MAX_BEHIND) {
      sinceMs = timeMs;
    }
  }

  /** Counts events that other copies of the model have learned from, and the codes they wasted. */
  void absorb(long events, double wasted) {
    sinceEvents += events;
    waste = Math.max(0, waste + wasted);
  }

  /**
   * Takes in one event's errors. Returns whether the block is complete.
   *
   * @param publishedError NaN if it was not measured
   * @param comparing whether there is a codebook, so that only events with both errors count
   */
  boolean observe(double liveError, double publishedError, boolean comparing) {
    if (blockEvents++ == 0) {
      blockMs = nowMs;
    }
    if (!Double.isNaN(publishedError)) {
      published.add(publishedError);
      live.add(liveError);
    } else if (!comparing) {
      live.add(liveError);
    }
    return blockEvents >= BLOCK || nowMs - blockMs >= BLOCK_MS;
  }

  /** Closes a block. Errors below {@code noise} are rounding, and count as equal. */
  void compare(double noise) {
    double liveMean = live.closeBlock();
    double ratio = StrictMath.log((published.closeBlock() + noise) / (liveMean + noise));
    if (!Double.isNaN(ratio)) {
      ratio = Math.max(-MAX_LOG_RATIO, Math.min(ratio, MAX_LOG_RATIO));
      waste = Math.max(0, waste + blockEvents * ratio);
      unreported += blockEvents * ratio;
      logRatio += (ratio - logRatio) / RECENT;
    }
    blockEvents = 0;
  }

  /** Whether a codebook must be published, whatever it gains. */
  boolean isOverdue() {
    if (period == null) {
      return sinceEvents >= MAX_EVENTS;
    }
    return period.events() > 0
        ? sinceEvents >= period.events()
        : nowMs - sinceMs >= period.millis();
  }

  /**
   * Whether the gain would pay for a snapshot like the last that was priced.
   *
   * @param age the events learned in all, or {@link Long#MAX_VALUE} to make no allowance for youth
   */
  boolean pays(long age) {
    if (period != null || waste == 0) {
      return false;
    }
    return waste >= (sinceEvents >= age / 2 ? YOUTH * price : price)
        || (age < YOUNG_AGE * price && sinceEvents >= YOUNG_PERIOD * price);
  }

  /** Prices a snapshot against codes of at most {@code maxCodeBytes}. */
  void price(Codebook snapshot, double maxCodeBytes) {
    long bytes =
        ENVELOPE_BYTES + (snapshot.layout().scaling() == null ? 0 : 8L * snapshot.dimension());
    for (Stage stage : snapshot.weights().stages()) {
      float[] rotations = stage.rotations();
      bytes += (stage.step() > 0 ? 1L : 4L) * stage.weights().length + 4L * stage.units();
      bytes += rotations == null ? 0 : 4L * rotations.length;
    }
    double codeBytes = Math.min(snapshot.bits(snapshot.stages()) / 8.0, maxCodeBytes);
    price = bytes / Math.max(1, codeBytes);
  }

  /** Starts a new period, with a new codebook. */
  void restart() {
    sinceEvents = 0;
    sinceMs = sinceMs == Long.MIN_VALUE ? sinceMs : nowMs;
    waste = 0;
    unreported = 0;
    logRatio = 0;
    blockEvents = 0;
    live.closeBlock();
    published.closeBlock();
  }

  /** The codes wasted since the last call; negative if the live weights did worse. */
  double takeWaste() {
    double wasted = unreported;
    unreported = 0;
    return wasted;
  }

  boolean isDrifting() {
    return logRatio > DRIFT_LOG_RATIO;
  }

  double liveError() {
    return live.recent();
  }

  double publishedError() {
    return published.recent();
  }

  void save(State state) {
    state
        .putLongs("clock", sinceEvents, sinceMs, nowMs, behind, blockMs, blockEvents)
        .putDoubles("gain", waste, unreported, logRatio, price)
        .putDoubles("live", live.save())
        .putDoubles("coded", published.save());
  }

  void restore(State state) {
    long[] clock = state.longs("clock", 6);
    sinceEvents = clock[0];
    sinceMs = clock[1];
    nowMs = clock[2];
    behind = clock[3];
    blockMs = clock[4];
    blockEvents = clock[5];
    double[] gain = state.doubles("gain", 4);
    waste = gain[0];
    unreported = gain[1];
    logRatio = gain[2];
    price = gain[3];
    live.restore(state.doubles("live", ErrorLevel.SAVED));
    published.restore(state.doubles("coded", ErrorLevel.SAVED));
  }
}
