package dev.stagewise.model;

import dev.stagewise.codebook.Layout;
import dev.stagewise.codebook.Limits;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings of a model's inputs, its publishing and its anomaly scores. */
public final class ModelSettings {
  /** The most events that a model ever passes on raw. */
  public static final int MAX_WARM_UP = 1000;

  /** What happens to a pattern that lacks a value. */
  public enum IfMissing {
    FILL,
    REJECT
  }

  /** Whether each field gets an offset and a scale of its own. */
  public enum Standardise {
    AUTO,
    STANDARD,
    NONE
  }

  public static final Setting<Integer> DIMENSION =
      Setting.integer(
          "dimension",
          1,
          Limits.DIMENSION,
          "Values in one pattern; any other length is rejected. Default: that of most of the"
              + " first patterns.");

  public static final Setting<List<String>> FIELDS =
      Setting.names(
          "fields",
          "The fields or columns that are inputs; a.b is field b inside a. Default: all numeric"
              + " ones but times, ids and labels.");

  public static final Setting<List<String>> IGNORE =
      Setting.names("ignore", "Fields or columns that are not inputs.");

  public static final Setting<List<String>> TARGET =
      Setting.names(
          "target",
          "The field that holds a label, or the fields of a target vector. Never an input.");

  public static final Setting<List<String>> MISSING =
      Setting.names(
          "missing",
          "Further values that mean 'missing', such as -200. Absent, null, empty and NA always"
              + " do.");

  public static final Setting<IfMissing> IF_MISSING =
      Setting.choice(
              "if-missing",
              IfMissing.class,
              "Fill a missing value with its field's mean (in a window, with the reading before"
                  + " it) and flag it, or reject the record.")
          .withDefault("fill");

  public static final Setting<Standardise> SCALING =
      Setting.choice(
              "scaling",
              Standardise.class,
              "Whether to standardise each field. Auto does so for named fields, unless they are"
                  + " a numbered series on one scale, such as pixels.")
          .withDefault("auto");

  public static final Setting<Integer> WINDOW =
      Setting.integer(
              "window", 1, Limits.DIMENSION, "Consecutive readings of one key in each vector.")
          .withDefault("1");

  public static final Setting<Integer> HOP =
      Setting.integer(
          "hop",
          1,
          Limits.DIMENSION,
          "Readings from the start of one window to the next; at most --window, the default.");

  public static final Setting<Duration> MAX_GAP =
      Setting.period(
          "max-gap",
          "A longer pause in a key's record times closes its window. Default: ten times the"
              + " key's usual pause, and at least a minute.");

  public static final Setting<Layout.Patch> PATCH =
      new Setting<>(
          "patch",
          "WxH[xC]",
          null,
          "The vectors are image patches of this width, height and number of channels (1 or 3).",
          ModelSettings::parsePatch);

  public static final Setting<Integer> WARM_UP =
      Setting.integer(
          "warm-up",
          1,
          MAX_WARM_UP,
          "Events that go out raw before the first codebook. Default: 1000, or 100 for each key"
              + " under --scope key.");

  public static final Setting<SnapshotPeriod> SNAPSHOT_EVERY =
      new Setting<>(
          "snapshot-every",
          "N|TIME",
          null,
          "Publish a codebook every N events, or every 30s, 5m or 2h of record time. Default:"
              + " when the gain is worth its bytes, and at least every million events.",
          SnapshotPeriod::parse);

  public static final Setting<Boolean> ANOMALIES =
      Setting.flag(
          "anomalies",
          "Give each vector an anomaly score and a flag. Flagged vectors are coded but do not"
              + " teach.");

  public static final Setting<Double> ANOMALY_THRESHOLD =
      Setting.number("anomaly-threshold", 0.1, 1000, "The score from which a vector is flagged.")
          .withDefault("1");

  public static final Setting<Integer> ANOMALY_HOLD =
      Setting.integer(
              "anomaly-hold",
              0,
              Integer.MAX_VALUE,
              "Flagged vectors in a row after which a change counts as the new normal and is"
                  + " learned. With 0, every vector teaches.")
          .withDefault("500");

  /** What a reader of records or files needs to pick the inputs. */
  public static final List<Setting<?>> READING = List.of(FIELDS, IGNORE, TARGET, MISSING);

  public static final List<Setting<?>> ALL =
      List.of(
          DIMENSION,
          FIELDS,
          IGNORE,
          TARGET,
          MISSING,
          IF_MISSING,
          SCALING,
          WINDOW,
          HOP,
          MAX_GAP,
          PATCH,
          WARM_UP,
          SNAPSHOT_EVERY,
          ANOMALIES,
          ANOMALY_THRESHOLD,
          ANOMALY_HOLD);

  private ModelSettings() {}

  /** The readings from the start of one window to the next. */
  public static int hop(Settings settings) {
    return settings.find(HOP).orElse(settings.get(WINDOW));
  }

  /** A patch's size as {@link #PATCH} takes it. */
  public static String text(Layout.Patch patch) {
    return patch.width() + "x" + patch.height() + "x" + patch.channels();
  }

  private static Layout.Patch parsePatch(String text) {
    Matcher sides =
        Pattern.compile("([1-9]\\d{0,2})(?:x([1-9]\\d{0,2})(?:x([13]))?)?").matcher(text);
    if (!sides.matches()) {
      throw new IllegalArgumentException("a size such as 8x8, or 8x8x3 for colour");
    }
    return new Layout.Patch(
        Integer.parseInt(sides.group(1)),
        Integer.parseInt(Objects.requireNonNullElse(sides.group(2), sides.group(1))),
        Integer.parseInt(Objects.requireNonNullElse(sides.group(3), "1")));
  }
}
