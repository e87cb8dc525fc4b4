package dev.stagewise.data;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** Writes CSV or TSV, with a header if the values have names. A missing value is an empty cell. */
final class TableWriter {
  /** A spreadsheet runs a cell that starts with one of these as a formula. */
  static final String FORMULA_STARTS = "=+-@\t\r";

  private TableWriter() {}

  static VectorWriter start(OutputStream out, char separator, int dimension, List<String> fields)
      throws IOException {
    if (!fields.isEmpty()) {
      String between = String.valueOf(separator);
      String header = fields.stream().map(TableWriter::cell).collect(Collectors.joining(between));
      out.write((header + '\n').getBytes(StandardCharsets.UTF_8));
    }
    return new TextWriter(out, dimension, (rows, text) -> spell(rows, dimension, separator, text));
  }

  private static void spell(float[] rows, int dimension, char separator, OutputStream out)
      throws IOException {
    StringBuilder line = new StringBuilder();
    for (int at = 0; at < rows.length; at += dimension) {
      line.setLength(0);
      for (int j = 0; j < dimension; j++) {
        if (!Float.isNaN(rows[at + j])) {
          line.append(NumberOutput.toString(rows[at + j], true));
        } else if (j + 1 == dimension && line.length() == j) {
          line.append("NaN"); // A row of empty cells would not count as a row.
        }
        line.append(j + 1 < dimension ? separator : '\n');
      }
      out.write(line.toString().getBytes(StandardCharsets.UTF_8));
    }
  }

  private static String cell(String name) {
    boolean isFormula = !name.isEmpty() && FORMULA_STARTS.indexOf(name.charAt(0)) >= 0;
    String text = isFormula ? "'" + name : name;
    return text.chars().anyMatch(c -> ",;\t\"\r\n".indexOf(c) >= 0)
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }
}
