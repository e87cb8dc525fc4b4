package dev.stagewise.model;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeSettings;
import dev.stagewise.codebook.Encoded;
import dev.stagewise.learn.Learners;
import dev.stagewise.learn.Remark;
import dev.stagewise.learn.State;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One stream's step: a record's patterns go in, their codes come out, and now and then a new
 * codebook. What it does depends only on its saved state and its arguments, and it neither changes
 * nor keeps the patterns' values. {@link Models} makes and restores many. Not thread-safe.
 */
public final class Model {
  public static final List<Setting<?>> SETTINGS =
      Stream.of(ModelSettings.ALL, Learners.SETTINGS, EncodeSettings.ALL)
          .flatMap(List::stream)
          .toList();

  /** Takes what a record gives, in order. A codebook comes before any code that uses it. */
  public interface Output {
    void coded(Coded coded);

    void published(Codebook codebook);

    /** A change worth one line in a log. */
    default void noted(String news) {}

    /** Vectors for the owner of a shared model; see {@link Sharing#teachAt}. */
    default void lesson(Patterns vectors) {}

    /** A record is refused if its {@link Coded} could take more bytes than this, in Avro. */
    default long maxBytes() {
      return Long.MAX_VALUE;
    }
  }

  /** Per-vector output that is gathered while learning. */
  private record Findings(List<Anomaly> anomalies, List<Remark> remarks) {
    static final Findings NONE = new Findings(List.of(), List.of());
  }

  private final ModelOptions options;
  private final Publisher publisher;
  private final Entrance entrance;
  private final Sharing sharing;
  private boolean frozen;
  private long withheld;

  /** The most bytes that any target so far takes, and so any prediction. */
  private int targetBytes;

  public Model(Settings settings) {
    this(ModelOptions.of(settings, false));
  }

  Model(ModelOptions options) {
    this.options = options;
    publisher = new Publisher(options);
    entrance = new Entrance(options, publisher);
    sharing = new Sharing(this, entrance, publisher);
  }

  /** See {@link Models#restore}. The model must not use a codebook from outside. */
  public static Model restore(Settings settings, State state) {
    Settings all = Models.settingsOf(state).and(settings);
    return new Models(all, false, null).restore(state, Models::unknownCodebook);
  }

  /**
   * Codes a record's patterns and learns from them. A {@link BadInputException} leaves all as it
   * was, except that during warm-up a pattern of another shape counts towards that shape.
   *
   * @param window that of the record's key; null exactly if there are no windows
   */
  public void accept(Patterns patterns, Source source, @Nullable OpenWindow window, Output out) {
    Entrance.Arrival arrival = entrance.check(patterns, source, window, 0);
    Vectors vectors = arrival.vectors();
    Track track = arrival.track();
    if (isLearning()) {
      track.live().check(vectors);
    }
    int largestTarget = Math.max(targetBytes, OutputSize.targetBytes(vectors));
    boolean raw = goesRaw(track, vectors, largestTarget, out.maxBytes());
    targetBytes = largestTarget;
    entrance.admit(arrival, out);
    if (vectors.count() == 0) {
      return;
    }
    publisher.schedule().advance(vectors.count(), source.timestampMs());
    publisher.catchUp(track.live(), out);
    Encoded encoded = publisher.coder() == null ? null : publisher.encode(vectors);
    Findings findings = study(track, vectors, encoded, true, sharing.teaching(), out);
    if (encoded == null && !raw) {
      out.published(publisher.publish(track.live().snapshot()));
      encoded = publisher.encode(vectors);
    }
    Coded.Body body = encoded == null ? raw(track, vectors) : packed(encoded);
    out.coded(
        new Coded(body, vectors.missing(), vectors.span(), findings.anomalies, findings.remarks));
    review(track, out);
  }

  /**
   * Learns as {@link #accept} does, but neither codes nor publishes.
   *
   * @param source its offset counts the readings before these, for the place in a message
   * @return the vectors that the patterns made
   */
  public Vectors learn(Patterns patterns, Source source, @Nullable OpenWindow window) {
    return learn(patterns, source, window, Models.DISCARD);
  }

  Vectors learn(Patterns patterns, Source source, @Nullable OpenWindow window, Output notes) {
    return learn(entrance.check(patterns, source, window, source.offset()), notes, false);
  }

  /** Learns from whole vectors, and with {@code publishes} does all but code them. */
  void teach(Patterns lesson, Source source, Output out, boolean publishes) {
    Entrance.Arrival arrival = entrance.checkLesson(lesson);
    learn(arrival, out, publishes);
    if (publishes) {
      publisher.schedule().advance(lesson.count(), source.timestampMs());
      publisher.catchUp(arrival.track().live(), out);
      review(arrival.track(), out);
    }
  }

  private Vectors learn(Entrance.Arrival arrival, Output out, boolean compares) {
    Vectors vectors = arrival.vectors();
    Track track = arrival.track();
    track.live().check(vectors);
    entrance.admit(arrival, out);
    targetBytes = Math.max(targetBytes, OutputSize.targetBytes(vectors));
    if (arrival.isLesson()) {
      // The copy that coded these has scored them already.
      for (int i = 0; isLearning() && i < vectors.count(); i++) {
        publisher.learn(track.live(), vectors, i, null, compares);
      }
    } else {
      study(track, vectors, null, compares, Sharing.Teaching.HERE, out);
    }
    return vectors;
  }

  /** Whether a record goes out raw. Throws if it might not fit either way. */
  private boolean goesRaw(Track track, Vectors vectors, int largestTarget, long limit) {
    Coder coder = publisher.coder();
    long extras = OutputSize.extras(track, vectors, largestTarget);
    if (coder != null) {
      OutputSize.checkPacked(vectors, extras, coder.maxCodeBytes(), limit);
      return false;
    }
    if (entrance.admitted() + vectors.count() <= options.warmUp()
        && OutputSize.fitsRaw(track.shape(), vectors, extras, limit)) {
      return true;
    }
    // The first codebook will have more units than this one, at two bytes a stage at the most.
    Codebook young = track.live().snapshot();
    long codeBytes = young.maxCodeBytes(options.encoding()) + 2L * young.stages();
    OutputSize.checkPacked(vectors, extras, codeBytes, limit);
    return false;
  }

  /** Scores each vector, and then has it teach. */
  private Findings study(
      Track track,
      Vectors vectors,
      @Nullable Encoded encoded,
      boolean compares,
      Sharing.Teaching teaching,
      Output out) {
    LiveWeights live = track.live();
    AnomalyScorer scorer = track.scorer();
    boolean here =
        isLearning() && (teaching != Sharing.Teaching.OWNER || publisher.coder() == null);
    BitSet lesson = teaching == Sharing.Teaching.HERE || !isLearning() ? null : new BitSet();
    List<Anomaly> anomalies = scorer == null ? List.of() : new ArrayList<>(vectors.count());
    List<Remark> remarks = null;
    long before = live.events();
    for (int i = 0; i < vectors.count(); i++) {
      boolean teaches = true;
      if (scorer != null) {
        anomalies.add(scorer.score(vectors, i, () -> here ? snapshot() : published()));
        teaches = scorer.teaches();
        withheld += teaches || !isLearning() ? 0 : 1;
      }
      if (teaches && lesson != null) {
        lesson.set(i);
      }
      if (teaches && here) {
        publisher.learn(live, vectors, i, encoded, compares);
      }
      Remark remark = teaches && here ? live.learner().remark() : live.consider(vectors, i);
      if (remark != null) {
        remarks = remarks == null ? new ArrayList<>(vectors.count()) : remarks;
        remarks.add(remark);
      }
    }
    if (lesson == null) {
      sharing.count(live.events() - before);
    } else if (!lesson.isEmpty()) {
      out.lesson(vectors.lesson(lesson, track.shape().fields()));
    }
    if (remarks == null || remarks.size() < vectors.count()) {
      return scorer == null ? Findings.NONE : new Findings(anomalies, List.of());
    }
    return new Findings(anomalies, remarks);
  }

  /** Ends warm-up, or publishes if that is due. */
  void review(Track track, Output out) {
    LiveWeights live = track.live();
    if (publisher.coder() == null && entrance.admitted() >= options.warmUp() && live.hasLearned()) {
      out.published(publisher.publish(live.snapshot()));
    } else if (isLearning()) {
      publisher.review(live, out);
    }
  }

  private boolean isLearning() {
    return !frozen || publisher.coder() == null;
  }

  private Coded.Body packed(Encoded encoded) {
    long id = Objects.requireNonNull(published()).id();
    return new Coded.Packed(id, encoded.codes(), encoded.errors());
  }

  private static Coded.Body raw(Track track, Vectors vectors) {
    float[] values = Arrays.copyOf(vectors.values(), vectors.count() * vectors.dimension());
    return new Coded.Raw(Coded.Reason.WARM_UP, vectors.dimension(), values, track.shape().fields());
  }

  /** The codebook that codes are made with; null during warm-up. */
  public @Nullable Codebook published() {
    Coder coder = publisher.coder();
    return coder == null ? null : coder.codebook();
  }

  /** The live weights as they are now. Throws if the model has no shape yet. Changes nothing. */
  public Codebook snapshot() {
    LiveWeights live = entrance.live();
    if (live == null) {
      throw new BadInputException("the model has seen no patterns");
    }
    return live.snapshot();
  }

  /** Stops learning and publishing. A model in warm-up finishes that first. */
  public void freeze() {
    frozen = true;
  }

  /** Undoes {@link #freeze} and {@link #pin}. After a pin, the next record publishes. */
  public void resume() {
    frozen = false;
    publisher.unpin();
  }

  /**
   * Codes with the live weights from now on. The caller hands the result out.
   *
   * @return null if nothing has been learned, or while a codebook is pinned or adopted
   */
  public @Nullable Codebook publishNow() {
    LiveWeights live = entrance.live();
    boolean able = live != null && live.hasLearned() && publisher.isFree();
    return able ? publisher.publish(snapshot()) : null;
  }

  /**
   * Codes with this codebook until {@link #resume}; learning goes on. Throws if it does not fit.
   */
  public void pin(Codebook codebook) {
    entrance.require(codebook);
    publisher.pin(codebook);
  }

  /**
   * Codes with another model's codebook from now on, unless one is pinned, and never publishes
   * again. With another shape than the model's, learning starts afresh.
   */
  public void adopt(Codebook codebook) {
    if (!publisher.isPinned()) {
      use(codebook, Publisher.Origin.ADOPTED);
    }
  }

  void use(Codebook codebook, Publisher.Origin origin) {
    entrance.conform(codebook);
    publisher.use(codebook, origin);
  }

  /** Offers the fleet's codebook to {@link #load}. */
  void offer(Codebook fleet) {
    publisher.use(fleet, Publisher.Origin.FLEET);
  }

  @Nullable LiveWeights live() {
    return entrance.live();
  }

  public Sharing sharing() {
    return sharing;
  }

  /** Whether the live weights have lately done far better than the codebook. */
  public boolean isDrifting() {
    return publisher.schedule().isDrifting();
  }

  public Status status() {
    LiveWeights live = entrance.live();
    Codebook published = published();
    Schedule schedule = publisher.schedule();
    return new Status(
        live == null ? 0 : live.events(),
        withheld,
        entrance.dimension(),
        schedule.liveError(),
        schedule.publishedError(),
        published == null ? 0 : published.id(),
        publisher.publications(),
        frozen,
        publisher.isPinned(),
        isDrifting());
  }

  /** The inputs, the scaling and the learner in one line. */
  public String describe() {
    Track track = entrance.track();
    if (track == null) {
      return "no patterns yet";
    }
    return track.shape()
        + (track.live().scaling() == null ? "" : ", standardised")
        + (options.window() == 1 ? "" : ", in windows of " + options.window())
        + "; "
        + track.live().learner().describe();
  }

  /** Roughly the heap that the model holds, not counting a codebook from outside. */
  public long heapBytes() {
    Codebook published = published();
    LiveWeights live = entrance.live();
    long learner = live == null ? 0 : live.heapBytes();
    long own = published != null && publisher.isOwn() ? published.heapBytes() : 0;
    return 2048 + 64L * entrance.dimension() + learner * (options.anomalies() ? 2 : 1) + own;
  }

  /** A copy of all that the model depends on, but for a codebook from outside: only its id. */
  public State save() {
    State state =
        new State()
            .putLongs(
                "model", Models.VERSION, frozen ? 1 : 0, withheld, targetBytes, sharing.save())
            .putTexts("settings", options.lasting().toArray(String[]::new))
            .putState("publisher", publisher.save());
    entrance.save(state);
    return state;
  }

  /** Restores what has been learned, and with {@code codebooks} also what has been published. */
  void load(State state, @Nullable LongFunction<Codebook> codebooks) {
    long[] numbers = state.longs("model", 5);
    withheld = numbers[2];
    targetBytes = (int) numbers[3];
    entrance.restore(state);
    if (codebooks != null) {
      frozen = numbers[1] != 0;
      sharing.restore(numbers[4]);
      Track track = entrance.track();
      publisher.restore(state.state("publisher"), track == null ? null : track.shape(), codebooks);
    }
  }
}
