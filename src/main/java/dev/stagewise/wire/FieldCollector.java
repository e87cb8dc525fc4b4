package dev.stagewise.wire;

import static dev.stagewise.settings.BadInputException.quote;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.stagewise.learn.Target;
import dev.stagewise.model.FieldChoice;
import dev.stagewise.model.FieldChoice.Role;
import dev.stagewise.model.MissingValues;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.FieldTree.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the fields of one record's objects, whether from JSON or from Avro, into patterns: one
 * vector for each object, with the inputs in the order in which they first appear.
 */
final class FieldCollector {
  private static final Logger LOG = LoggerFactory.getLogger(PatternReader.class);
  private static final int NAMES_IN_LOG = 20;

  private record TargetValue(int rank, float value) {}

  private final FieldTree tree;
  private final MissingValues markers;
  private final List<Field> columns = new ArrayList<>();
  private final List<Field> blanks = new ArrayList<>();
  private final List<Target> targets = new ArrayList<>();
  private final List<TargetValue> targetValues = new ArrayList<>();

  // The inputs of all the record's objects: which object, which column, what value.
  private int[] rowOf = new int[64];
  private int[] columnOf = new int[64];
  private float[] values = new float[64];
  private int size;
  private int rows;

  private long record;
  private long object;
  private @Nullable String key;
  private boolean objectHasKey;
  private List<String> names = List.of();

  /** The reasons for leaving fields out, until the choice has been logged. */
  private @Nullable Map<String, String> leftOut;

  FieldCollector(Settings settings) {
    tree = new FieldTree(settings);
    markers = new MissingValues(settings);
    leftOut = tree.isExplicit() ? null : new LinkedHashMap<>();
  }

  void startRecord() {
    tree.startRecord();
    record++;
    size = 0;
    rows = 0;
    key = null;
    columns.clear();
    blanks.clear();
    targets.clear();
    if (leftOut != null) {
      leftOut.clear();
    }
  }

  /** Returns the field under which the object's own lie. */
  Field startObject() {
    object++;
    objectHasKey = false;
    targetValues.clear();
    return tree.root();
  }

  /** Whether a number in this field is wanted as it was written, through {@link #text}. */
  boolean wantsText(Field field) {
    return field.isKey || (field.role == Role.TARGET && tree.isLabel(field));
  }

  void number(Field field, float value) {
    Role role =
        field.role != field.roleOfDate && FieldChoice.isSinceEpoch(value)
            ? field.roleOfDate
            : field.role;
    if (role != Role.INPUT && role != Role.TARGET) {
      leaveOut(field, role);
    } else if (!Float.isFinite(value)) {
      throw PatternChecks.notFinite("the field '" + field.path + "'", value);
    } else {
      add(field, markers.isMissing(value) ? Float.NaN : value);
    }
  }

  void text(Field field, String text) {
    if (field.isKey) {
      setKey(text);
    }
    if (field.role != Role.TARGET && (field.isKey || field.role != Role.INPUT)) {
      leaveOut(field, field.isKey ? Role.ID : field.role);
    } else if (markers.isMissing(text)) {
      absent(field);
    } else if (tree.isLabel(field)) {
      once(field);
      targets.add(new Target.Label(PatternChecks.name(text.strip())));
    } else if (isNumber(text)) {
      number(field, parse(text));
    } else if (tree.isExplicit() || field.role == Role.TARGET) {
      throw new BadInputException(
          "the field '" + field.path + "' holds " + quote(text) + ", not a number");
    } else {
      note(field, "text");
    }
  }

  /** A switch or a time, which is an input only if {@code --fields} names it. */
  void onRequest(Field field, float value, String kind) {
    if (tree.isExplicit() || field.role != Role.INPUT) {
      number(field, value);
    } else {
      note(field, kind);
    }
  }

  void truth(Field field, boolean value) {
    if (wantsText(field)) {
      text(field, Boolean.toString(value));
    } else {
      onRequest(field, value ? 1 : 0, "true or false");
    }
  }

  /**
   * Unless it was asked for, a field with no value may well be a text field, so it is no column.
   */
  void absent(Field field) {
    if (field.role == Role.TARGET) {
      targetValues.add(new TargetValue(0, Float.NaN));
    } else if (field.role == Role.INPUT && !field.isKey) {
      if (tree.isExplicit()) {
        add(field, Float.NaN);
      } else if (rows == 0) {
        blanks.add(field);
      }
    }
  }

  void endObject() {
    if (tree.keyField() != null && !objectHasKey) {
      throw new BadInputException("the key field '" + tree.keyField() + "' is absent or empty");
    }
    if (!targetValues.isEmpty() && targetValues.stream().noneMatch(t -> Float.isNaN(t.value()))) {
      targetValues.sort(Comparator.comparingInt(TargetValue::rank));
      float[] numbers = new float[targetValues.size()];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = targetValues.get(i).value();
      }
      targets.add(new Target.Values(numbers));
    }
    PatternChecks.values(++rows);
  }

  KeyedPatterns finish() {
    if (columns.isEmpty()) {
      blanks.forEach(this::column);
    }
    if (columns.isEmpty()) {
      throw new BadInputException(
          tree.isExplicit()
              ? "the record has none of the fields that --fields names"
              : "the record has no numeric field but times, ids and labels; see --fields");
    }
    if (!targets.isEmpty() && targets.size() != rows) {
      throw new BadInputException("only some of the record's objects have a target");
    }
    int dimension = columns.size();
    PatternChecks.shape(dimension, rows);
    float[] vectors = new float[rows * dimension];
    Arrays.fill(vectors, Float.NaN);
    for (int i = 0; i < size; i++) {
      vectors[rowOf[i] * dimension + columnOf[i]] = values[i];
    }
    Patterns patterns = new Patterns(dimension, rows, vectors, names(), List.copyOf(targets));
    logChoice();
    return new KeyedPatterns(patterns, key);
  }

  static boolean isNumber(String text) {
    return text.length() <= WireLimits.NAME_LENGTH
        && NumberInput.looksLikeValidNumber(text.strip());
  }

  static float parse(String number) {
    return NumberInput.parseFloat(number.strip(), true);
  }

  private void add(Field field, float value) {
    once(field);
    if (field.role == Role.TARGET) {
      targetValues.add(new TargetValue(tree.targetRank(field), value));
      return;
    }
    if (size == values.length) {
      PatternChecks.values(size + 1L);
      rowOf = Arrays.copyOf(rowOf, 2 * size);
      columnOf = Arrays.copyOf(columnOf, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    rowOf[size] = rows;
    columnOf[size] = column(field);
    values[size++] = value;
  }

  private int column(Field field) {
    if (field.columnInRecord != record) {
      field.columnInRecord = record;
      field.column = columns.size();
      columns.add(field);
    }
    return field.column;
  }

  private void once(Field field) {
    if (field.seenInObject == object) {
      throw new BadInputException("the field '" + field.path + "' appears twice");
    }
    field.seenInObject = object;
  }

  private void setKey(String text) {
    if (key != null && !key.equals(text)) {
      throw new BadInputException("the record holds several keys; send each in its own record");
    }
    objectHasKey = !text.isEmpty();
    key = PatternChecks.name(text);
  }

  /** The same list as long as the names repeat, so that comparing them costs nothing later. */
  private List<String> names() {
    boolean same = names.size() == columns.size();
    for (int i = 0; same && i < names.size(); i++) {
      same = names.get(i).equals(columns.get(i).path);
    }
    if (!same) {
      names = columns.stream().map(field -> field.path).toList();
    }
    return names;
  }

  private void leaveOut(Field field, Role role) {
    if (leftOut != null) {
      note(field, Setting.word(role));
    }
  }

  private void note(Field field, String reason) {
    if (leftOut != null) {
      leftOut.put(field.path, field.path + " (" + reason + ")");
    }
  }

  private void logChoice() {
    if (leftOut != null) {
      String rest = leftOut.isEmpty() ? "" : "; left out: " + brief(List.copyOf(leftOut.values()));
      LOG.info("Reading the fields {}{}", brief(names), rest);
      leftOut = null;
    }
  }

  private static String brief(List<String> names) {
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), NAMES_IN_LOG)));
    String more =
        names.size() > NAMES_IN_LOG ? " and " + (names.size() - NAMES_IN_LOG) + " more" : "";
    return shown.replaceAll("[\\p{Cc}\\p{Cf}]", "?") + more;
  }
}
