package dev.stagewise.learn;

import dev.stagewise.codebook.UnitTable;
import dev.stagewise.codebook.WinnerRule;
import dev.stagewise.settings.BadInputException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The units of one stage under the default rule: what each remembers, and how they are born and
 * replaced. Not thread-safe.
 */
final class Pool {
  /** Events between one split and the next. */
  static final int SPLIT_EVERY = 32;

  private static final float YOUNG = 8;
  private static final float SPLIT_STEP = 0.1f;
  private static final float FAR = 8;
  private static final float MOST_DILATION = 64;

  /** A pair of units is redundant if joining them costs less than this share of the worst blame. */
  private static final float REDUNDANT = 1f / 16;

  private static final int MOST_PAIRED_UNITS = 4096;
  private static final int SAVED_TRAITS = 6;

  /** What {@link #recentWins} holds for a unit that won nothing in the last epoch or since. */
  private static final float IDLE = -1;

  final UnitTable table;

  /** Wins, up to a ceiling; the step falls as they rise. */
  private final float[] age;

  /** The forgetting sums that the steps of the weights and of the dilation are divided by. */
  private final float[] mass;

  private final float[] power;

  /** The error left behind, halved at each epoch. */
  private final float[] blame;

  private final float[] recentWins;
  private final int ordinary;
  private final float decay;
  private final float oldestAlone;
  private final float mostKeep;
  private float oldest;
  private int born = 1;
  private int idle;
  private int sinceSplit;
  private float worstBlame;
  private float keep;
  private @Nullable Round round;

  /**
   * A stage with one unit at the origin.
   *
   * @param inner whether stages come before and after it, which gives it far units
   */
  Pool(int units, int width, boolean first, boolean inner, long memory, boolean greedy) {
    table = new UnitTable(units, width, WinnerRule.NEAREST, first, greedy);
    table.refresh(0);
    age = new float[units];
    mass = new float[units];
    power = new float[units];
    blame = new float[units];
    recentWins = new float[units];
    ordinary = inner ? units - 2 * (units / 64) : units;
    decay = (float) (10 / Math.sqrt(Math.sqrt(units)));
    oldestAlone = Math.max(YOUNG, decay * memory / units);
    oldest = oldestAlone;
    mostKeep = 1 - 1 / Math.max(oldest, 1000);
  }

  int savedSize() {
    return table.centre().length + age.length * (table.width() + SAVED_TRAITS);
  }

  boolean isFull() {
    return born == ordinary;
  }

  boolean hasSlot() {
    return born < ordinary || idle > 0;
  }

  /** Counts a win, which keeps the unit from being replaced. */
  void won(int unit) {
    noteWins(unit, 1);
    if (round != null) {
      round.won(unit);
    }
  }

  /** Ages a winner and returns its step, given the weight of this event. */
  float step(int unit, float weight) {
    age[unit] = clamp(age[unit] + 1, 0, oldest);
    keep = clamp(1 - (decay - 1) / (age[unit] + 4), 0, mostKeep);
    mass[unit] = mass[unit] * keep + weight;
    return weight / mass[unit];
  }

  /**
   * After {@link #step}: scales the later stages toward the size that would have fitted best.
   *
   * @param tailSquare the squared length of what the later stages reconstructed
   * @param overlap its inner product with the final residual
   */
  void dilate(int unit, float tailSquare, float overlap, float limit) {
    power[unit] = clamp(power[unit] * keep + tailSquare, 0, Float.MAX_VALUE);
    if (age[unit] > 4 && power[unit] > 0 && born > 1) {
      float change = clamp(overlap / power[unit], -limit, limit);
      float[] dilations = table.dilations();
      float factor = 1 + change + change * change / 2;
      dilations[unit] = clamp(dilations[unit] * factor, 1 / MOST_DILATION, MOST_DILATION);
    }
  }

  void blame(int unit, float error) {
    blame[unit] = clamp(blame[unit] + error, 0, Float.MAX_VALUE);
    if (unit < ordinary) {
      // Among few units, a branch on which is worst would often be mispredicted.
      worstBlame = Math.max(worstBlame, blame[unit]);
    }
  }

  /** Counts events toward the next split. */
  void elapse(int events) {
    sinceSplit = Math.min(sinceSplit + events, SPLIT_EVERY);
  }

  /** Splits a winner that carries much of the blame, if it is time. There must be a slot. */
  void considerSplit(int unit, float gain, float[] residuals, int at) {
    if (sinceSplit < SPLIT_EVERY || unit >= ordinary || blame[unit] < worstBlame / 2) {
      return;
    }
    int slot = born < ordinary ? born++ : lowestIdle();
    blame[unit] /= 2;
    rejuvenate(unit);
    if (round != null) {
      round.replaced(unit);
    }
    copy(unit, slot, 1 - SPLIT_STEP);
    float[] rows = table.rows();
    for (int j = 0; j < table.width(); j++) {
      rows[slot * table.stride() + j] += SPLIT_STEP * residuals[at + j] / gain;
    }
    table.refresh(slot);
    noteWins(slot, 1);
    sinceSplit = 0;
    findWorstBlame();
    if (Integer.bitCount(slot) == 1) {
      table.recentre();
    }
  }

  /** Ends an epoch: units that did not win become idle. Returns whether half of them are. */
  boolean endEpoch(boolean first) {
    int redundant = first && isFull() && idle == 0 ? redundantUnit() : -1;
    idle = 0;
    for (int unit = 0; unit < born; unit++) {
      boolean useless = recentWins[unit] <= 0 || unit == redundant;
      recentWins[unit] = useless ? IDLE : 0;
      blame[unit] = useless ? 0 : blame[unit] / 2;
      idle += useless ? 1 : 0;
    }
    if (redundant >= 0) {
      table.withdraw(redundant);
    }
    findWorstBlame();
    table.recentre();
    for (int slot = ordinary; slot < age.length && (slot - ordinary) / 2 < born; slot++) {
      copy((slot - ordinary) / 2, slot, slot % 2 == 0 ? FAR : -FAR);
      table.dilations()[slot] = Math.min(table.dilations()[slot] * FAR, MOST_DILATION);
      table.refresh(slot);
    }
    return 2 * (idle - (redundant >= 0 ? 1 : 0)) >= born;
  }

  /** Gives every unit large steps again. */
  void rejuvenate() {
    for (int unit = 0; unit < age.length; unit++) {
      rejuvenate(unit);
    }
  }

  /** Follows a change of the patterns to {@code factor * x + shift}; no shift after stage 1. */
  void rescale(float[] factors, float @Nullable [] shifts, int at, float squareFactor) {
    table.rescale(factors, shifts, at);
    table.recentre();
    for (int unit = 0; unit < age.length; unit++) {
      power[unit] = Math.min(power[unit] * squareFactor, Float.MAX_VALUE);
      blame[unit] = Math.min(blame[unit] * squareFactor, Float.MAX_VALUE);
    }
    findWorstBlame();
  }

  /** This stage's part in averaging, which starts with the first call. */
  Round round() {
    if (round == null) {
      round = new Round(table, age, mass, power);
    }
    return round;
  }

  /** Each of so many copies sees its share of the events, and must forget that much sooner. */
  void shareMemory(float copies) {
    oldest = Math.max(YOUNG, oldestAlone / copies);
  }

  /** For a follower: the blame since the last call. */
  float[] takeBlame() {
    float[] taken = blame.clone();
    Arrays.fill(blame, 0);
    worstBlame = 0;
    return taken;
  }

  /** Counts another copy's wins, and its blame for the units that had some. */
  void credit(int[] wins, float[] theirBlame) {
    for (int unit = 0; unit < wins.length; unit++) {
      if (wins[unit] > 0) {
        noteWins(unit, wins[unit]);
        blame(unit, theirBlame[unit]);
      }
    }
  }

  /** Writes {@link #savedSize} numbers and two counts. A unit out of the competition has age -1. */
  void save(FloatBuffer out, int[] counts, int at) {
    out.put(table.centre());
    for (int unit = 0; unit < age.length; unit++) {
      out.put(table.rows(), unit * table.stride(), table.width());
      out.put(table.competes(unit) ? age[unit] : -1);
    }
    out.put(table.dilations()).put(mass).put(power).put(blame).put(recentWins);
    counts[at] = born;
    counts[at + 1] = sinceSplit;
  }

  void restore(FloatBuffer in, int[] counts, int at) {
    in.get(table.centre());
    for (int unit = 0; unit < age.length; unit++) {
      in.get(table.rows(), unit * table.stride(), table.width());
      age[unit] = in.get();
      if (age[unit] < 0) {
        table.withdraw(unit);
      } else {
        table.refresh(unit);
      }
    }
    in.get(table.dilations()).get(mass).get(power).get(blame).get(recentWins);
    born = counts[at];
    if (born < 1 || born > ordinary) {
      throw new BadInputException("the saved state is damaged: a stage claims " + born + " units");
    }
    sinceSplit = counts[at + 1];
    idle = 0;
    for (int unit = 0; unit < born; unit++) {
      idle += recentWins[unit] == IDLE ? 1 : 0;
    }
    findWorstBlame();
  }

  private void noteWins(int unit, int wins) {
    if (recentWins[unit] == IDLE) {
      recentWins[unit] = 0;
      idle--;
    }
    recentWins[unit] += wins;
  }

  /**
   * One of two units that share a cluster while another unit covers two, or -1. Both win, so
   * neither would ever be idle.
   */
  private int redundantUnit() {
    int found = -1;
    float least = REDUNDANT * worstBlame / 2;
    for (int a = 1; a < born && born <= MOST_PAIRED_UNITS; a++) {
      for (int b = 0; b < a; b++) {
        float weight = recentWins[a] * recentWins[b] / (recentWins[a] + recentWins[b]);
        float cost = weight * table.distance(a, 1, table.rows(), b * table.stride());
        if (cost < least && weight > 0 && Math.max(blame[a], blame[b]) < REDUNDANT * worstBlame) {
          least = cost;
          found = recentWins[a] < recentWins[b] ? a : b;
        }
      }
    }
    return found;
  }

  private int lowestIdle() {
    int unit = 0;
    while (recentWins[unit] != IDLE) {
      unit++;
    }
    return unit;
  }

  /** Puts a unit, with its weights times {@code factor}, into a slot. The caller refreshes it. */
  private void copy(int unit, int slot, float factor) {
    float[] rows = table.rows();
    for (int j = 0; j < table.width(); j++) {
      rows[slot * table.stride() + j] = factor * rows[unit * table.stride() + j];
    }
    table.dilations()[slot] = table.dilations()[unit];
    age[slot] = Math.max(0, age[unit]);
    mass[slot] = mass[unit];
    power[slot] = power[unit];
    blame[slot] = blame[unit];
    if (round != null) {
      round.replaced(slot);
    }
  }

  private void rejuvenate(int unit) {
    if (age[unit] > YOUNG) {
      mass[unit] *= YOUNG / age[unit];
      power[unit] *= YOUNG / age[unit];
      age[unit] = YOUNG;
    }
  }

  private void findWorstBlame() {
    worstBlame = 0;
    for (int unit = 0; unit < born; unit++) {
      worstBlame = Math.max(worstBlame, blame[unit]);
    }
  }

  private static float clamp(float value, float low, float high) {
    return value > high ? high : value > low ? value : low;
  }
}
