package dev.stagewise.data;

import static dev.stagewise.settings.BadInputException.quote;

import dev.stagewise.settings.BadInputException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names of a table's columns. Without a header they are "1", "2" and so on. */
final class Columns {
  private static final int NAMES_SHOWN = 16;
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Pattern CLOCK = Pattern.compile("\\d\\d?:\\d\\d.*");
  private static final int AMBIGUOUS = -2;

  final List<String> names = new ArrayList<>();

  /** Whether a header gave the names. */
  final boolean areNamed;

  /** Whether the first column numbers the rows, as pandas and R write it. */
  final boolean hasRowNames;

  /** The sample's rows of data. */
  final List<Row> data;

  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> folded = new HashMap<>();

  /** {@code detects} allows a header that only counts the columns from 0 to be recognised. */
  Columns(TableShape shape, boolean detects) {
    Row header = shape.header;
    boolean isCounted = detects && header == null && countsColumns(shape.data);
    data = isCounted ? shape.data.subList(1, shape.data.size()) : shape.data;
    if (data.isEmpty()) {
      throw new BadInputException("there are no rows of data");
    }
    areNamed = header != null;
    List<String> given = header == null ? List.of() : aligned(header, shape.width);
    hasRowNames =
        isCounted ? shape.data.get(0).cell(0).isEmpty() : areNamed && given.get(0).isEmpty();
    for (int c = 0; c < Math.max(shape.width, given.size()); c++) {
      String name = c < given.size() ? given.get(c) : "";
      if (name.isEmpty()) {
        name = (areNamed ? "column " : "") + (c + 1);
      } else if (exact.containsKey(name)) {
        name += " (column " + (c + 1) + ")";
      }
      names.add(name);
      exact.put(name, c);
      folded.merge(fold(name), c, (first, second) -> AMBIGUOUS);
    }
  }

  /** The column of that name, in any case and punctuation if that leaves one; else negative. */
  int find(String name) {
    Integer column = exact.get(name);
    return column != null ? column : folded.getOrDefault(fold(name), -1);
  }

  BadInputException lacks(String name, String asker) {
    String known = areNamed ? brief(names) : "numbered 1 to " + names.size();
    return new BadInputException(asker + " " + quote(name) + ", but the columns are " + known);
  }

  String place(Row row, int column) {
    String name = areNamed ? " (" + names.get(column) + ")" : "";
    return "line " + row.line() + ", column " + (column + 1) + name;
  }

  static String brief(List<String> names) {
    int size = names.size();
    return size <= NAMES_SHOWN
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, 3)) + " ... " + names.get(size - 1);
  }

  /** The header's names, over the columns that they belong to. */
  private List<String> aligned(Row header, int width) {
    List<String> given = new ArrayList<>();
    IntStream.range(0, header.filled()).forEach(c -> given.add(tidy(header.cell(c))));
    Row first = data.get(0);
    if (header.cells().length == width - 1 && !first.cell(width - 1).isEmpty()) {
      int clock =
          IntStream.range(1, width)
              .filter(c -> CLOCK.matcher(first.cell(c)).matches())
              .findFirst()
              .orElse(0);
      boolean namesRows = !Numbers.isNumber(first.cell(0)) || first.cell(0).equals("1");
      if (clock == 0 && !namesRows) {
        throw new BadInputException(
            "line " + header.line() + " has " + given.size() + " names for " + width + " columns");
      }
      given.add(Math.min(clock, given.size()), "");
    }
    return given;
  }

  /** Whether the first row is 0, 1, 2 ..., as pandas heads a table that has no names. */
  private static boolean countsColumns(List<Row> rows) {
    if (rows.size() < 2) {
      return false;
    }
    Row first = rows.get(0);
    int skipped = first.cell(0).isEmpty() ? 1 : 0;
    int count = first.filled() - skipped;
    return count > 1
        && IntStream.range(0, count).allMatch(c -> first.cell(skipped + c).equals("" + c))
        && rows.get(1).texts().skip(skipped).allMatch(cell -> cell.contains("."));
  }

  /** One line, and without the apostrophe that keeps a spreadsheet from running it. */
  private static String tidy(String cell) {
    String name = Normalizer.normalize(cell, Normalizer.Form.NFC);
    boolean guarded =
        name.length() > 1
            && name.charAt(0) == '\''
            && TableWriter.FORMULA_STARTS.indexOf(name.charAt(1)) >= 0;
    return name.substring(guarded ? 1 : 0).replace('\n', ' ').replace('\u00a0', ' ').strip();
  }

  private static String fold(String name) {
    String plain = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return PUNCTUATION.matcher(plain).replaceAll("");
  }
}
