package dev.stagewise.data;

import dev.stagewise.data.DataSettings.DecimalMark;
import dev.stagewise.data.DataSettings.Separator;
import dev.stagewise.learn.Target;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table as people save it: a vector for each row, from the columns that are inputs. */
final class TableFile extends RowFile {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum):?");

  private final Rows rows;
  private final TableShape shape;
  private final Columns columns;
  private final ColumnChoice choice;
  private final Numbers[] numbersByColumn;
  private final Deque<Row> waiting;
  private final int leastCells;
  private final List<String> notes = new ArrayList<>();

  /** {@code wanted} are the fields of the model that the table is for; null without a model. */
  TableFile(Input input, Settings settings, @Nullable List<String> wanted) throws IOException {
    super(input, settings);
    rows = new Rows(input, settings.find(DataSettings.SEPARATOR));
    int headerLine =
        settings.find(DataSettings.HEADER).orElseGet(() -> lineOfNames(rows.sample, wanted));
    shape = new TableShape(rows.sample, headerLine, rows.separator == Separator.SPACES, markers);
    columns = new Columns(shape, headerLine < 0);
    choice = new ColumnChoice(columns, shape, settings, wanted);
    Optional<DecimalMark> mark = settings.find(DataSettings.DECIMAL);
    Numbers numbers =
        mark.isPresent()
            ? Numbers.of(mark.get())
            : Numbers.judging(IntStream.of(choice.inputs).boxed().flatMap(c -> sample(c).stream()));
    numbersByColumn = new Numbers[columns.names.size()];
    Arrays.setAll(numbersByColumn, c -> mark.isPresent() ? numbers : numbers.inColumn(sample(c)));
    waiting = new ArrayDeque<>(columns.data);
    leastCells = Math.min(shape.width, columns.data.stream().mapToInt(Row::filled).max().orElse(0));
    row = new float[choice.inputs.length];
    fields = choice.fields;
    notes.add(choice.describe());
    long first = columns.data.get(0).line();
    if (first > (columns.areNamed ? 2 : 1)) {
      String names = shape.header == null ? "" : ", the names are on line " + shape.header.line();
      notes.add("the data starts on line " + first + names);
    }
    if (numbers.hasDecimalCommas()) {
      notes.add("commas are decimal marks");
    }
  }

  @Override
  boolean advance() throws IOException {
    Row next = nextData();
    if (next == null) {
      return false;
    }
    if (next.cells().length < leastCells || next.filled() > columns.names.size()) {
      throw new BadInputException(
          "line " + next.line() + " has " + next.cells().length + " cells, not " + shape.width);
    }
    for (int j = 0; j < row.length; j++) {
      row[j] = value(next, choice.inputs[j]);
    }
    target = choice.targets.length == 0 ? null : target(next);
    if (choice.key >= 0) {
      key = next.cell(choice.key);
      if (key.isEmpty()) {
        throw new BadInputException(columns.place(next, choice.key) + ": the key is empty");
      }
    }
    return true;
  }

  @Override
  public List<String> notes() {
    return notes;
  }

  /** Names that are numbers look like data, but a model knows its own. -1 in any other case. */
  private static int lineOfNames(List<Row> sample, @Nullable List<String> wanted) {
    if (wanted == null || wanted.stream().noneMatch(Numbers::isNumber)) {
      return -1;
    }
    return sample.stream()
        .limit(1)
        .filter(row -> row.texts().collect(Collectors.toSet()).containsAll(wanted))
        .mapToInt(row -> (int) row.line())
        .findFirst()
        .orElse(-1);
  }

  private List<String> sample(int column) {
    return columns.data.stream().map(data -> data.cell(column)).toList();
  }

  private @Nullable Row nextData() throws IOException {
    Row next = nextRow();
    if (next != null && !isFigure(next.cell(0)) && TOTAL.matcher(next.cell(0)).matches()) {
      Row after = nextRow();
      if (after == null) {
        notes.add("line " + next.line() + " holds totals and is left out");
        return null;
      }
      waiting.addFirst(after);
    }
    return next;
  }

  /** Passes over comments, and over the header where files were joined. */
  private @Nullable Row nextRow() throws IOException {
    Row next;
    do {
      next = waiting.isEmpty() ? rows.next() : waiting.removeFirst();
    } while (next != null
        && (next.isComment()
            || (shape.header != null && Arrays.equals(next.cells(), shape.header.cells()))));
    return next;
  }

  private static boolean isFigure(String cell) {
    return cell.isEmpty() || cell.charAt(0) <= '9';
  }

  private float value(Row source, int column) {
    String cell = source.cell(column);
    try {
      return cell.isEmpty() ? Float.NaN : checked(cell, numbersByColumn[column].parse(cell));
    } catch (BadInputException e) {
      throw e.at(columns.place(source, column));
    }
  }

  /** One column is a label and several are a vector; null where any of it is missing. */
  private @Nullable Target target(Row source) {
    if (choice.targets.length == 1) {
      String cell = source.cell(choice.targets[0]);
      return markers.isMissing(cell) ? null : label(cell);
    }
    float[] values = new float[choice.targets.length];
    for (int j = 0; j < values.length; j++) {
      values[j] = value(source, choice.targets[j]);
      if (Float.isNaN(values[j])) {
        return null;
      }
    }
    return new Target.Values(values);
  }
}
