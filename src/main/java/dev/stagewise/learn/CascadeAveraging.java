package dev.stagewise.learn;

import dev.stagewise.codebook.Groups;
import java.util.Arrays;
import java.util.List;

/**
 * Averaging for the default learner. A follower's changes also carry a few of its patterns, so that
 * an owner with no events of its own can still revive units where they are needed.
 */
final class CascadeAveraging implements Averaging {
  private static final int MOST_SEEDS = 128;
  private static final int SEED_EVERY = 32;
  private static final float FAR_WORSE = 4;
  private static final float FAR_WORSE_SHARE = 0.1f;
  private static final String PART = "averaging";

  private enum Role {
    ALONE,
    OWNER,
    FOLLOWER
  }

  private final Learner learner;
  private final Groups groups;
  private final Cascade[] cascades;
  private final Turnout turnout = new Turnout();
  private Role role = Role.ALONE;
  private long unreported;

  /** Patterns, each followed by the error that it had. */
  private float[] seeds = new float[0];

  CascadeAveraging(Learner learner, Groups groups, Cascade[] cascades) {
    this.learner = learner;
    this.groups = groups;
    this.cascades = cascades;
  }

  boolean isFollower() {
    return role == Role.FOLLOWER;
  }

  /** Counts a pattern that this copy has learned. A follower now and then keeps one as a seed. */
  void note(float[] patterns, int at, float error) {
    if (role == Role.OWNER && turnout.countOwn()) {
      shareMemory();
    } else if (role == Role.FOLLOWER && unreported++ % SEED_EVERY == 0) {
      int dimension = groups.dimension();
      int place = (int) (unreported / SEED_EVERY % MOST_SEEDS) * (dimension + 1);
      if (place == seeds.length) {
        seeds = Arrays.copyOf(seeds, place + dimension + 1);
      }
      System.arraycopy(patterns, at, seeds, place, dimension);
      seeds[place + dimension] = error;
    }
  }

  /**
   * Whether the copy that kept these seeds did far worse on them than these weights do. It then
   * stems from before a change of source, and averaging with it would undo the recovery.
   */
  private boolean isOutdated(float[] theirSeeds) {
    int dimension = groups.dimension();
    int count = 0;
    int worse = 0;
    int better = 0;
    for (int at = 0; at < theirSeeds.length; at += dimension + 1) {
      float error = 0;
      for (int g = 0; g < cascades.length; g++) {
        error += cascades[g].error(theirSeeds, at + groups.start(g));
      }
      count++;
      worse += theirSeeds[at + dimension] > FAR_WORSE * error ? 1 : 0;
      better += error > FAR_WORSE * theirSeeds[at + dimension] ? 1 : 0;
    }
    // In few dimensions, chance alone makes many errors far worse, but as many far better.
    return worse > 2 * better + 1 && worse - better > FAR_WORSE_SHARE * count;
  }

  @Override
  public boolean grown() {
    return Arrays.stream(cascades).allMatch(Cascade::isGrown);
  }

  @Override
  public State share() {
    role = Role.OWNER;
    // No sooner: a unit born in this round wins nothing in the copies, and would be taken for idle.
    int averaged = turnout.endRound();
    Arrays.stream(cascades).forEach(cascade -> cascade.elapse(averaged));
    shareMemory();
    State shared = learner.save();
    pools().forEach(pool -> pool.round().clear());
    return shared;
  }

  @Override
  public void follow(State shared) {
    long ownEvents = unreported;
    float[] ownSeeds = seeds;
    State own = role == Role.FOLLOWER ? takeChanges() : null;
    learner.restore(shared);
    role = Role.FOLLOWER;
    unreported = ownEvents;
    seeds = ownSeeds;
    if (isOutdated(seeds)) {
      own = null;
      seeds = new float[0];
      unreported = 0;
    }
    List<Pool> pools = pools();
    for (int p = 0; p < pools.size(); p++) {
      Pool pool = pools.get(p);
      pool.takeBlame();
      if (own == null) {
        pool.round().clear();
      } else {
        State changes = own.state("s" + p);
        pool.credit(pool.round().resume(changes), changes.floats("blame"));
      }
    }
  }

  @Override
  public State takeChanges() {
    State changes = new State().putLongs("events", unreported).putFloats("seeds", seeds);
    List<Pool> pools = pools();
    for (int p = 0; p < pools.size(); p++) {
      Pool pool = pools.get(p);
      changes.putState("s" + p, pool.round().changes().putFloats("blame", pool.takeBlame()));
      pool.round().clear();
    }
    unreported = 0;
    seeds = new float[0];
    return changes;
  }

  @Override
  public void merge(State changes) {
    float[] theirSeeds = changes.floats("seeds");
    if (Arrays.stream(cascades).anyMatch(Cascade::isRecovering) || isOutdated(theirSeeds)) {
      return;
    }
    List<Pool> pools = pools();
    for (int p = 0; p < pools.size(); p++) {
      Pool pool = pools.get(p);
      State own = changes.state("s" + p);
      pool.credit(pool.round().merge(own), own.floats("blame", pool.table.capacity()));
    }
    turnout.countOther(changes.longs("events", 1)[0]);
    for (int g = 0; g < cascades.length; g++) {
      for (int at = 0; at < theirSeeds.length; at += groups.dimension() + 1) {
        cascades[g].seed(theirSeeds, at + groups.start(g));
      }
    }
  }

  /** Adds nothing for a model that has never been shared. */
  State saveInto(State state) {
    if (role == Role.ALONE) {
      return state;
    }
    State own =
        new State().putLongs("role", role.ordinal(), unreported).putFloats("seeds", seeds.clone());
    List<Pool> pools = pools();
    for (int p = 0; p < pools.size(); p++) {
      own.putState("s" + p, pools.get(p).round().save());
    }
    return state.putState(PART, turnout.saveInto(own));
  }

  void restoreFrom(State state) {
    State own = state.has(PART) ? state.state(PART) : new State();
    turnout.restoreFrom(own);
    shareMemory();
    if (!state.has(PART)) {
      role = Role.ALONE;
      return;
    }
    long[] numbers = own.longs("role", 2);
    role = Role.values()[(int) numbers[0]];
    unreported = numbers[1];
    seeds = own.floats("seeds").clone();
    List<Pool> pools = pools();
    for (int p = 0; p < pools.size(); p++) {
      pools.get(p).round().restore(own.state("s" + p));
    }
  }

  private void shareMemory() {
    pools().forEach(pool -> pool.shareMemory(turnout.copies()));
  }

  private List<Pool> pools() {
    return Arrays.stream(cascades).flatMap(cascade -> Arrays.stream(cascade.pools())).toList();
  }
}
