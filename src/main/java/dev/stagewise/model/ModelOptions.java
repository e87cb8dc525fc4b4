package dev.stagewise.model;

import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.codebook.Layout;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.learn.Learner;
import dev.stagewise.learn.Learners;
import dev.stagewise.learn.PaperSettings;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A model's settings, parsed once.
 *
 * @param small whether the default shape must keep the state small, as for one model per key
 * @param width the pinned width of a reading, or 0
 * @param maxGapMs negative for a gap that follows from the usual pause
 * @param probe how to encode so that the error compares with the learner's own
 * @param lasting the given settings that a saved state remembers, as {@code name=value}
 * @param sized remembers the learner's settings for each shape
 */
record ModelOptions(
    Settings settings,
    boolean small,
    int width,
    List<String> fields,
    Layout.@Nullable Patch patch,
    MissingValues missing,
    boolean rejectsMissing,
    ModelSettings.Standardise scaling,
    int window,
    int hop,
    long maxGapMs,
    int warmUp,
    @Nullable SnapshotPeriod period,
    boolean anomalies,
    float threshold,
    int hold,
    EncodeOptions encoding,
    EncodeOptions probe,
    List<String> lasting,
    Map<Shape, Settings> sized) {

  private static final int SMALL_WARM_UP = 100;

  private static final int MAX_REMEMBERED = 1024;

  static ModelOptions of(Settings settings, boolean small) {
    Learners.check(settings);
    int window = settings.get(ModelSettings.WINDOW);
    int hop = ModelSettings.hop(settings);
    if (hop > window) {
      throw new BadInputException(
          "--hop is " + hop + ", so windows of " + window + " would skip readings; lower it");
    }
    Layout.Patch patch = settings.find(ModelSettings.PATCH).orElse(null);
    int width =
        settings.find(ModelSettings.DIMENSION).orElse(patch == null ? 0 : patch.dimension());
    if (patch != null && (width != patch.dimension() || window > 1)) {
      throw new BadInputException("--patch sets the dimension; leave out --dimension and --window");
    }
    EncodeOptions probe = EncodeOptions.GREEDY.withBeam(settings.get(LearnSettings.LEARN_BEAM));
    return new ModelOptions(
        settings,
        small,
        width,
        settings.find(ModelSettings.FIELDS).orElse(List.of()),
        patch,
        new MissingValues(settings),
        settings.get(ModelSettings.IF_MISSING) == ModelSettings.IfMissing.REJECT,
        settings.get(ModelSettings.SCALING),
        window,
        hop,
        settings.find(ModelSettings.MAX_GAP).map(Duration::toMillis).orElse(-1L),
        settings
            .find(ModelSettings.WARM_UP)
            .orElse(small ? SMALL_WARM_UP : ModelSettings.MAX_WARM_UP),
        settings.find(ModelSettings.SNAPSHOT_EVERY).orElse(null),
        settings.get(ModelSettings.ANOMALIES),
        settings.get(ModelSettings.ANOMALY_THRESHOLD).floatValue(),
        settings.get(ModelSettings.ANOMALY_HOLD),
        EncodeOptions.of(settings, 1),
        probe,
        settings.only(Models.LASTING).texts().entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue())
            .toList(),
        new ConcurrentHashMap<>());
  }

  /** Whether the settings fix the shape, so that no vote can change it. */
  boolean pinsShape() {
    return width > 0 || !fields.isEmpty();
  }

  /** The shape that a model takes from its first patterns. Throws if the settings rule it out. */
  Shape firstShape(Patterns patterns) {
    Shape shape = fields.isEmpty() ? Shape.of(patterns) : Shape.named(expand(patterns.fields()));
    if (width > 0 && shape.width() != width) {
      throw new BadInputException(
          "the pattern has " + shape + ", but the model takes " + new Shape(width, List.of()));
    }
    return shape;
  }

  /** Whether a model of this shape could have come from these settings. */
  boolean allows(Shape shape) {
    List<String> ignored = settings.find(ModelSettings.IGNORE).orElse(List.of());
    return (width == 0 || width == shape.width())
        && (fields.isEmpty()
            || Set.copyOf(expand(shape.fields())).equals(Set.copyOf(shape.fields())))
        && shape.fields().stream().noneMatch(name -> FieldChoice.covers(ignored, name));
  }

  static boolean usesDefaultLearner(Settings settings) {
    return Learners.rule(settings) == PaperSettings.Rule.RESIDUAL;
  }

  Learner newLearner(Shape shape) {
    if (sized.size() > MAX_REMEMBERED) {
      sized.clear();
    }
    Settings learning =
        sized.computeIfAbsent(
            shape,
            key -> small && usesDefaultLearner(settings) ? KeyShape.fit(this, key) : settings);
    return Learners.create(learning, shape.width() * window);
  }

  /** {@code --fields}, with each name replaced by those of {@code present} that lie under it. */
  private List<String> expand(List<String> present) {
    Set<String> names = new LinkedHashSet<>();
    for (String field : fields) {
      List<String> under =
          present.stream().filter(name -> FieldChoice.covers(field, name)).toList();
      names.addAll(under.isEmpty() ? List.of(field) : under);
    }
    return new ArrayList<>(names);
  }
}
