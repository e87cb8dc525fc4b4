package dev.stagewise.cli;

import dev.stagewise.report.Figures;
import dev.stagewise.report.Inspection;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints figures under the names that they have in JSON: the single values, and then the tables.
 * Models that are compared stand side by side.
 *
 * @param mostRows a longer table is printed in part, evenly thinned. JSON has it all
 */
record FiguresText(PrintWriter out, boolean asJson, int mostRows) {
  private static final int DIGITS = 5;
  private static final int NAMES_SHOWN = 8;

  FiguresText(PrintWriter out, boolean asJson) {
    this(out, asJson, Integer.MAX_VALUE);
  }

  void print(Figures figures) {
    if (asJson) {
      out.println(TerminalText.safe(figures.json()));
      return;
    }
    Map<String, List<Figures>> tables = new LinkedHashMap<>(figures.tables());
    List<Figures> models = tables.getOrDefault(Inspection.MODELS, List.of());
    tables.remove(Inspection.MODELS);
    align(Stream.concat(sideBySide(models), sideBySide(List.of(figures))).toList());
    for (Figures model : models) {
      String owner = " of " + cell(model, "file");
      model.tables().forEach((name, rows) -> printTable(name + owner, rows));
    }
    tables.forEach(this::printTable);
  }

  /** A line for each name that has a value in any of the columns. */
  private static Stream<List<String>> sideBySide(List<Figures> columns) {
    return columns.stream()
        .flatMap(column -> column.values().keySet().stream())
        .distinct()
        .map(
            name ->
                Stream.concat(Stream.of(name), columns.stream().map(one -> cell(one, name)))
                    .toList())
        .filter(line -> !line.stream().skip(1).allMatch(String::isEmpty));
  }

  private void printTable(String title, List<Figures> rows) {
    List<String> names = List.copyOf(rows.get(0).values().keySet());
    List<List<String>> lines = new ArrayList<>(List.of(names));
    int step = (rows.size() - 1) / mostRows + 1;
    for (int i = 0; i < rows.size(); i += step) {
      Figures row = rows.get(i);
      lines.add(names.stream().map(name -> cell(row, name)).toList());
    }
    out.println();
    out.println(title + ":");
    align(lines);
    if (step > 1) {
      out.println("(" + (lines.size() - 1) + " of " + rows.size() + " rows; --json gives all)");
    }
  }

  /** No line is longer than the first. */
  private void align(List<List<String>> lines) {
    int[] widths = new int[lines.get(0).size()];
    for (List<String> line : lines) {
      Arrays.setAll(widths, i -> Math.max(widths[i], i < line.size() ? line.get(i).length() : 0));
    }
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        text.append(line.get(i)).append(" ".repeat(widths[i] + 2 - line.get(i).length()));
      }
      out.println(text.toString().stripTrailing());
    }
  }

  private static String cell(Figures figures, String name) {
    return text(figures.values().getOrDefault(name, ""));
  }

  private static String text(Object value) {
    if (value instanceof Long || value instanceof Integer) {
      return String.format(Locale.ROOT, "%,d", ((Number) value).longValue());
    }
    if (value instanceof Number number) {
      return TerminalText.number(number.floatValue(), DIGITS);
    }
    if (value instanceof Boolean truth) {
      return truth ? "yes" : "no";
    }
    if (value instanceof Map<?, ?> settings) {
      return settings.entrySet().stream()
          .map(setting -> text(setting.getKey() + "=" + setting.getValue()))
          .collect(Collectors.joining(" "));
    }
    if (value instanceof List<?> list) {
      boolean cut = list.size() > NAMES_SHOWN && list.get(0) instanceof String;
      return (cut ? list.subList(0, NAMES_SHOWN) : list)
              .stream().map(FiguresText::text).collect(Collectors.joining(", "))
          + (cut ? " and " + (list.size() - NAMES_SHOWN) + " more" : "");
    }
    return TerminalText.safe(value.toString());
  }
}
