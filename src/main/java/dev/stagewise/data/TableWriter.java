package dev.stagewise.data;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** Writes CSV or TSV, with a header if the values have names. A missing value is an empty cell. */
final class TableWriter implements VectorWriter {
  /** A spreadsheet runs a cell that starts with one of these as a formula. */
  static final String FORMULA_STARTS = "=+-@\t\r";

  private final Writer out;
  private final char separator;
  private final int dimension;
  private final StringBuilder line = new StringBuilder();

  TableWriter(OutputStream stream, char separator, int dimension, List<String> fields)
      throws IOException {
    this.out = new OutputStreamWriter(stream, StandardCharsets.UTF_8);
    this.separator = separator;
    this.dimension = dimension;
    if (!fields.isEmpty()) {
      String between = String.valueOf(separator);
      out.write(fields.stream().map(TableWriter::cell).collect(Collectors.joining(between)) + '\n');
    }
  }

  @Override
  public void write(float[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      line.setLength(0);
      for (int j = 0; j < dimension; j++) {
        float value = values[i * dimension + j];
        if (!Float.isNaN(value)) {
          line.append(NumberOutput.toString(value, true));
        } else if (j + 1 == dimension && line.length() == j) {
          line.append("NaN"); // A row of empty cells would not count as a row.
        }
        line.append(j + 1 < dimension ? separator : '\n');
      }
      out.append(line);
    }
  }

  @Override
  public void finish() throws IOException {
    out.flush();
  }

  private static String cell(String name) {
    boolean isFormula = !name.isEmpty() && FORMULA_STARTS.indexOf(name.charAt(0)) >= 0;
    String text = isFormula ? "'" + name : name;
    return text.chars().anyMatch(c -> ",;\t\"\r\n".indexOf(c) >= 0)
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }
}
