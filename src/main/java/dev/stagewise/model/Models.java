package dev.stagewise.model;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Layout;
import dev.stagewise.learn.Learners;
import dev.stagewise.learn.State;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes and restores models with one set of settings, which it parses once. Thread-safe. */
public final class Models {
  static final int VERSION = 1;

  /** The settings that a saved state remembers, so that they need not be given again. */
  static final List<Setting<?>> LASTING =
      Stream.of(
              ModelSettings.READING,
              List.<Setting<?>>of(
                  ModelSettings.DIMENSION,
                  ModelSettings.SCALING,
                  ModelSettings.WINDOW,
                  ModelSettings.HOP,
                  ModelSettings.PATCH),
              Learners.SETTINGS)
          .flatMap(List::stream)
          .toList();

  static final Model.Output DISCARD =
      new Model.Output() {
        @Override
        public void coded(Coded coded) {}

        @Override
        public void published(Codebook codebook) {}
      };

  private static final String ADVICE =
      "; go back to the earlier settings, or start a new model ('stagewise reset' for a topic)";
  private static final int MAX_REMEMBERED = 1024;

  /** What a saved state says about its model. */
  private record Past(List<String> settings, @Nullable Shape shape) {}

  private final Settings given;
  private final boolean perKey;
  private final @Nullable SavedModel start;
  private final ModelOptions options;
  private final Map<Past, ModelOptions> checked = new ConcurrentHashMap<>();

  /**
   * Throws if the settings contradict each other or {@code start}.
   *
   * @param perKey whether there will be many models, each of which should be small
   * @param start with {@code perKey}, the fleet's model: a new model codes with its codebook, which
   *     the caller publishes, until its own repays its bytes. Otherwise a new model resumes its
   *     learning, and hands out its codebook before the first code.
   */
  public Models(Settings settings, boolean perKey, @Nullable SavedModel start) {
    this.given = settings.only(Model.SETTINGS);
    this.perKey = perKey;
    this.start = start;
    Settings inherited = start == null ? Settings.DEFAULTS : settingsOf(start);
    if (perKey) {
      inherited = inherited.only(ModelSettings.ALL);
    }
    options = ModelOptions.of(inherited.and(given), perKey);
    if (start != null && !options.allows(Shape.of(start.codebook()))) {
      throw new BadInputException(
          "the saved model takes "
              + Shape.of(start.codebook())
              + ", which --dimension, --fields or --ignore rules out");
    }
    if (start != null) {
      create();
    } else if (options.width() > 0) {
      Track.of(options, new Shape(options.width(), List.of())).live().learner();
    }
  }

  /** The settings that a model was trained with, as far as they still matter. */
  public static Settings settingsOf(SavedModel saved) {
    Layout layout = saved.codebook().layout();
    State state = saved.state();
    Settings settings = state == null ? Settings.DEFAULTS : settingsOf(state);
    Layout.Patch patch = layout.patch();
    if (patch != null) {
      settings = settings.with(ModelSettings.PATCH, ModelSettings.text(patch));
    }
    return layout.window() == 1 ? settings : settings.with(ModelSettings.WINDOW, layout.window());
  }

  static Settings settingsOf(State state) {
    return parse(past(state).settings());
  }

  /** The given settings, over those of the model to start from. */
  public Settings settings() {
    return options.settings();
  }

  /** Whether each key needs an {@link OpenWindow}. */
  public boolean windowed() {
    return options.window() > 1;
  }

  public Model create() {
    if (start == null) {
      return new Model(options);
    }
    State state = perKey ? null : start.state();
    Model model = new Model(state == null ? options : optionsFor(state));
    if (state != null) {
      load(model, state, null);
    }
    model.use(start.codebook(), perKey ? Publisher.Origin.FLEET : Publisher.Origin.UNANNOUNCED);
    return model;
  }

  /**
   * Carries on bit for bit from {@link Model#save}. The learner's settings and those of the inputs
   * are taken from the state unless they are given. A change of shape is refused.
   *
   * @param codebooks finds a pinned or adopted codebook by its id
   */
  public Model restore(State state, LongFunction<Codebook> codebooks) {
    Model model = new Model(optionsFor(state));
    if (perKey && start != null) {
      model.offer(start.codebook());
    }
    load(model, state, codebooks);
    return model;
  }

  /** Numbers that make no sense can fail anywhere in a learner; they are all the same fault. */
  private static void load(Model model, State state, @Nullable LongFunction<Codebook> codebooks) {
    try {
      model.load(state, codebooks);
    } catch (IndexOutOfBoundsException
        | NegativeArraySizeException
        | BufferUnderflowException
        | ArithmeticException e) {
      throw new BadInputException("the saved state is damaged: its parts do not agree", e);
    }
  }

  @SuppressWarnings("DoNotCallSuggester") // It is passed as a function.
  static Codebook unknownCodebook(long id) {
    throw new BadInputException(
        "the saved state needs codebook " + Codebook.idText(id) + ", which is not at hand");
  }

  static void checkVersion(long version, int known) {
    if (version != known) {
      throw new BadInputException(
          "the saved state has version " + version + ", but this release reads version " + known);
    }
  }

  private ModelOptions optionsFor(State state) {
    if (checked.size() > MAX_REMEMBERED) {
      checked.clear();
    }
    return checked.computeIfAbsent(past(state), this::reconcile);
  }

  private static Past past(State state) {
    long[] numbers = state.longs("model");
    checkVersion(numbers.length == 0 ? 0 : numbers[0], VERSION);
    Shape shape = state.has("shape") ? Shape.restore(state.state("shape")) : null;
    return new Past(List.of(state.texts("settings")), shape);
  }

  private ModelOptions reconcile(Past past) {
    Shape shape = past.shape();
    if (shape == null) {
      return options;
    }
    Settings saved = parse(past.settings());
    ModelOptions before = ModelOptions.of(saved, perKey);
    int window = options.settings().get(ModelSettings.WINDOW);
    if (window != before.window()) {
      // Not inherited: the caller keeps the keys' windows, and must know that there are any.
      throw new BadInputException(
          "the saved model has --window " + before.window() + ", not " + window + ADVICE);
    }
    ModelOptions now = ModelOptions.of(saved.and(given), perKey);
    if (!now.allows(shape)) {
      throw new BadInputException(
          "the saved model takes "
              + shape
              + ", which --dimension, --fields or --ignore rules out"
              + ADVICE);
    }
    if (now.scaling() != before.scaling()) {
      throw new BadInputException(
          "the saved model has --scaling " + Setting.word(before.scaling()) + ADVICE);
    }
    String was = before.newLearner(shape).describe();
    String is = now.newLearner(shape).describe();
    if (!was.equals(is)) {
      throw new BadInputException(
          "the saved model is '" + was + "', but the settings ask for '" + is + "'" + ADVICE);
    }
    return now;
  }

  private static Settings parse(List<String> lines) {
    Map<String, String> texts = new TreeMap<>();
    for (String line : lines) {
      int split = line.indexOf('=');
      texts.put(line.substring(0, Math.max(split, 0)), line.substring(split + 1));
    }
    return Settings.of(texts, LASTING);
  }
}
