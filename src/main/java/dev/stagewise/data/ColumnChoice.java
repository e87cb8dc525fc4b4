package dev.stagewise.data;

import static dev.stagewise.settings.BadInputException.quote;

import dev.stagewise.model.FieldChoice;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.WireSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of a table's columns are inputs, targets and the key, and why the rest are left out. */
final class ColumnChoice {
  /** With one number to this many texts, a column is numeric and its texts are faults. */
  private static final int TEXTS_FOR_A_NUMBER = 10;

  final int[] inputs;

  /** The inputs' names; empty without a header. */
  final List<String> fields;

  final int[] targets;

  /** Negative for none. */
  final int key;

  private final Columns columns;
  private final TableShape shape;
  private final Map<Integer, String> leftOut = new TreeMap<>();

  /**
   * @param wanted the fields of the model that the table is for; null if there is no model yet. A
   *     model's settings may name a target or ignore a column that this table lacks.
   */
  ColumnChoice(
      Columns columns, TableShape shape, Settings settings, @Nullable List<String> wanted) {
    this.columns = columns;
    this.shape = shape;
    targets = find(settings, ModelSettings.TARGET, wanted == null);
    IntStream.of(find(settings, ModelSettings.IGNORE, wanted == null))
        .forEach(c -> leftOut.put(c, "ignored"));
    IntStream.of(targets).forEach(c -> leftOut.put(c, "target"));
    key =
        settings.find(WireSettings.KEY_FIELD).map(n -> require(n, "--key-field names")).orElse(-1);
    if (key >= 0) {
      leftOut.put(key, "key");
    }
    List<String> asked = settings.find(ModelSettings.FIELDS).orElse(List.of());
    Map<Integer, String> chosen = new LinkedHashMap<>();
    if (columns.areNamed && wanted != null && !wanted.isEmpty()) {
      wanted.forEach(name -> take(name, "the model takes", chosen));
    } else if (!asked.isEmpty() && (columns.areNamed || columns.find(asked.get(0)) >= 0)) {
      asked.forEach(name -> choose(name, chosen));
    } else {
      chooseNumeric(chosen);
    }
    check(chosen);
    inputs = chosen.keySet().stream().mapToInt(Integer::intValue).toArray();
    fields = columns.areNamed ? List.copyOf(chosen.values()) : List.of();
  }

  /** Which columns are used and which are not. */
  String describe() {
    List<String> used = IntStream.of(inputs).mapToObj(columns.names::get).toList();
    return "reading "
        + inputs.length
        + (inputs.length == 1 ? " column: " : " columns: ")
        + Columns.brief(used)
        + (columns.areNamed ? "" : " (no header)")
        + describeLeftOut();
  }

  private String describeLeftOut() {
    List<String> parts = new ArrayList<>();
    leftOut.forEach((c, reason) -> parts.add(columns.names.get(c) + " (" + reason + ")"));
    return parts.isEmpty() ? "" : "; left out: " + Columns.brief(parts);
  }

  private void chooseNumeric(Map<Integer, String> chosen) {
    FieldChoice choice = new FieldChoice(Settings.DEFAULTS);
    for (int c = 0; c < columns.names.size(); c++) {
      if (!leftOut.containsKey(c)) {
        String reason = reasonToLeaveOut(c, choice);
        if (reason == null) {
          chosen.put(c, columns.names.get(c));
        } else if (!reason.isEmpty()) {
          leftOut.put(c, reason);
        }
      }
    }
  }

  /** Null for an input, and empty for a column that only a trailing separator makes. */
  private @Nullable String reasonToLeaveOut(int column, FieldChoice choice) {
    List<Row> rows = columns.data;
    String name = columns.names.get(column);
    Optional<String> first = sample(column, true);
    Optional<String> text = sample(column, false);
    if (column == 0 && columns.hasRowNames) {
      return "row names";
    }
    if (first.isEmpty() && text.isEmpty()) {
      boolean isNameless = !columns.areNamed || name.startsWith("column ");
      return isNameless && column >= rows.get(0).filled()
          ? ""
          : "empty in the first " + rows.size() + " rows";
    }
    if (text.isPresent()
        && shape.count(rows, column, false)
            > TEXTS_FOR_A_NUMBER * shape.count(rows, column, true)) {
      return "text such as " + quote(text.get());
    }
    float value = Numbers.plain(first.orElseThrow());
    FieldChoice.Role role = choice.role(columns.areNamed ? name : "t", value);
    // Without names, only a value that grows like a clock tells a time from a reading.
    return role == FieldChoice.Role.INPUT || !(columns.areNamed || neverFalls(column))
        ? null
        : Setting.word(role);
  }

  private boolean neverFalls(int column) {
    List<Row> rows = columns.data;
    return IntStream.range(1, rows.size())
        .allMatch(
            r ->
                Numbers.plain(rows.get(r).cell(column))
                    >= Numbers.plain(rows.get(r - 1).cell(column)));
  }

  private Optional<String> sample(int column, boolean number) {
    return columns.data.stream()
        .map(row -> row.cell(column))
        .filter(cell -> number ? Numbers.isNumber(cell) : shape.isText(cell))
        .findFirst();
  }

  private void choose(String name, Map<Integer, String> chosen) {
    int[] covered = covered(name);
    if (covered.length == 0 || columns.find(name) >= 0) {
      take(name, "--fields names", chosen);
    } else {
      IntStream.of(covered)
          .filter(c -> !leftOut.containsKey(c))
          .forEach(c -> chosen.put(c, columns.names.get(c)));
    }
  }

  /** Names match loosely, so a field that the table lacks may find the column of another. */
  private void take(String name, String asker, Map<Integer, String> chosen) {
    int column = require(name, asker);
    String rival = chosen.put(column, name);
    if (rival != null && !rival.equals(name)) {
      throw columns.lacks(name.equals(columns.names.get(column)) ? rival : name, asker);
    }
  }

  private void check(Map<Integer, String> chosen) {
    if (chosen.isEmpty()) {
      throw new BadInputException(
          "no column is an input; choose some with --fields" + describeLeftOut());
    }
    Block.checkDimension(chosen.size());
    chosen.forEach(
        (column, name) -> {
          if (leftOut.containsKey(column)) {
            throw new BadInputException(
                quote(name) + " cannot be both an input and " + leftOut.get(column));
          }
        });
  }

  private int[] find(Settings settings, Setting<List<String>> setting, boolean mustExist) {
    List<String> names = settings.find(setting).orElse(List.of());
    for (String name : names) {
      if (mustExist && covered(name).length == 0) {
        throw columns.lacks(name, "--" + setting.name() + " names");
      }
    }
    return names.stream().flatMapToInt(name -> IntStream.of(covered(name))).toArray();
  }

  /** The column of that name, or else those under it, such as accel.x under accel. */
  private int[] covered(String name) {
    int column = columns.find(name);
    return column >= 0
        ? new int[] {column}
        : IntStream.range(0, columns.names.size())
            .filter(c -> FieldChoice.covers(name, columns.names.get(c)))
            .toArray();
  }

  private int require(String name, String asker) {
    int column = columns.find(name);
    if (column < 0) {
      throw columns.lacks(name, asker);
    }
    return column;
  }
}
