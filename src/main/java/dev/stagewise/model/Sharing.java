package dev.stagewise.model;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.learn.Averaging;
import dev.stagewise.learn.State;
import java.util.Objects;

/**
 * A model's part in learning side by side with copies of itself. One copy, the owner, decides on
 * shape, scaling and codebooks. A follower sends it either its vectors or its changes.
 */
public final class Sharing {
  /** Which copy learns from the vectors that a model accepts. */
  public enum Teaching {
    HERE,
    /** They go to {@link Model.Output#lesson}. A model with no codebook yet learns them too. */
    OWNER,
    /** They go there, and this copy learns them for its own use without reporting them. */
    BOTH
  }

  private final Model model;
  private final Entrance entrance;
  private final Publisher publisher;
  private Teaching teaching = Teaching.HERE;

  /** The events learned since the last {@link #takeChanges} or {@link #share}. */
  private long round;

  Sharing(Model model, Entrance entrance, Publisher publisher) {
    this.model = model;
    this.entrance = entrance;
    this.publisher = publisher;
  }

  /** Follower: holds until the next call, and is not saved. */
  public void teachAt(Teaching where) {
    teaching = where;
  }

  /**
   * Follower: takes over the owner's shape, scaling and weights. From then on it neither rescales
   * nor publishes. What it learned before it first followed is dropped.
   */
  public void follow(State shared) {
    Shape shape = Shape.restore(shared.state("shape"));
    Track track = entrance.track();
    if (track == null || !track.shape().equals(shape) || !track.live().follows()) {
      track = entrance.replace(shape);
      round = 0;
    }
    track.live().follow(shared.state("live"));
  }

  /** Follower: what it has learned {@link Teaching#HERE} since the last call. */
  public State takeChanges() {
    LiveWeights live = entrance.live();
    Codebook codebook = model.published();
    State changes =
        new State()
            .putLongs("events", round, codebook == null ? 0 : codebook.id())
            .putDoubles("waste", publisher.schedule().takeWaste())
            .putState("live", live == null ? new State() : live.takeChanges());
    round = 0;
    return changes;
  }

  /** Owner: as {@link Model#accept} for a follower's lesson, but with no code. */
  public void teach(Patterns lesson, Source source, Model.Output out) {
    model.teach(lesson, source, out, true);
    round += lesson.count();
  }

  /** Owner: whether followers may learn by themselves now, rather than send lessons. */
  public boolean averages() {
    LiveWeights live = entrance.live();
    if (live == null || !live.hasLearned() || !live.isSettled() || publisher.coder() == null) {
      return false;
    }
    Averaging averaging = live.learner().averaging();
    return averaging != null && averaging.grown() && !publisher.schedule().isDrifting();
  }

  /** Owner: the model for followers. Starts a new round. It must have seen a pattern. */
  public State share() {
    Track track = Objects.requireNonNull(entrance.track(), "the model has seen no patterns");
    round = 0;
    return new State()
        .putState("shape", track.shape().save())
        .putState("live", track.live().share());
  }

  /** Owner: counts a follower's events, averages in its changes, and publishes if that is due. */
  public void merge(State changes, Model.Output out) {
    Track track = Objects.requireNonNull(entrance.track(), "the model has seen no patterns");
    long[] events = changes.longs("events", 2);
    round += events[0];
    track.live().merge(changes.state("live"), events[0], round);
    Codebook codebook = model.published();
    boolean sameCodebook = codebook != null && codebook.id() == events[1];
    publisher.schedule().absorb(events[0], sameCodebook ? changes.doubles("waste", 1)[0] : 0);
    publisher.catchUp(track.live(), out);
    model.review(track, out);
  }

  Teaching teaching() {
    return teaching;
  }

  void count(long events) {
    round += events;
  }

  long save() {
    return round;
  }

  void restore(long saved) {
    round = saved;
  }
}
