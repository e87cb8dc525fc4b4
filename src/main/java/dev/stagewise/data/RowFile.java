package dev.stagewise.data;

import static dev.stagewise.settings.BadInputException.quote;

import dev.stagewise.learn.Target;
import dev.stagewise.model.MissingValues;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text file that a subclass reads one vector at a time. A block ends early where the fields
 * change, or where targets begin or end.
 */
abstract class RowFile implements PatternFile {

  final MissingValues markers;

  // The vector that advance() read last.
  float[] row = new float[0];
  List<String> fields = List.of();
  @Nullable Target target;
  @Nullable String key;

  private final Input input;
  private float[] values = new float[0];
  private List<String> keys = List.of();
  private boolean rowIsWaiting;

  RowFile(Input input, Settings settings) {
    this.input = input;
    this.markers = new MissingValues(settings);
  }

  /** Reads the next vector; false at the end. */
  abstract boolean advance() throws IOException;

  @Override
  public final @Nullable Patterns next() throws IOException {
    if (!rowIsWaiting && !advance()) {
      return null;
    }
    int dimension = row.length;
    int rows = Block.rows(dimension);
    List<String> names = fields;
    List<Target> targets = new ArrayList<>();
    keys = new ArrayList<>();
    if (values.length < rows * dimension) {
      values = new float[rows * dimension];
    }
    int count = 0;
    do {
      System.arraycopy(row, 0, values, count++ * dimension, dimension);
      if (target != null) {
        targets.add(target);
      }
      if (key != null) {
        keys.add(key);
      }
      rowIsWaiting = count < rows && advance();
    } while (rowIsWaiting
        && row.length == dimension
        && fields.equals(names)
        && (target == null) == targets.isEmpty());
    return new Patterns(dimension, count, Arrays.copyOf(values, count * dimension), names, targets);
  }

  @Override
  public final List<String> keys() {
    return keys;
  }

  @Override
  public final double progress() {
    return input.progress();
  }

  @Override
  public final void close() throws IOException {
    input.close();
  }

  /** A text's value once it is checked, given what it parsed to; NaN if it is missing. */
  final float checked(String text, float parsed) {
    if (Block.inRange(parsed)) {
      return markers.isMissing(parsed) ? Float.NaN : parsed;
    }
    if (markers.isMissing(text) || (!Float.isNaN(parsed) && markers.isMissing(parsed))) {
      return Float.NaN;
    }
    throw Float.isNaN(parsed)
        ? new BadInputException(
            quote(text) + " is not a number; if it means 'missing', name it with --missing")
        : Block.outOfRange(quote(text));
  }

  /** The same label for 1, +1 and 1.0, and however its accents are composed. */
  static Target label(String text) {
    float number = Numbers.plain(text.replace(',', '.'));
    boolean isWhole = Math.abs(number) < 1 << 24 && number == Math.rint(number);
    return new Target.Label(
        isWhole ? Integer.toString((int) number) : Normalizer.normalize(text, Normalizer.Form.NFC));
  }

  /** The parts of a line between runs of white space. */
  static List<String> tokens(String line) {
    List<String> tokens = new ArrayList<>();
    for (int start = 0, at = 0; at <= line.length(); at++) {
      if (at == line.length() || line.charAt(at) <= ' ') {
        if (at > start) {
          tokens.add(line.substring(start, at));
        }
        start = at + 1;
      }
    }
    return tokens;
  }
}
