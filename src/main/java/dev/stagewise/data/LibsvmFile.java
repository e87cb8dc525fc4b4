package dev.stagewise.data;

import static dev.stagewise.settings.BadInputException.quote;

import dev.stagewise.codebook.Limits;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * LIBSVM text: a label, then {@code index:value} pairs, with zeros left out. The file is read once
 * beforehand to find its range of indices.
 */
final class LibsvmFile extends RowFile {
  private static final Pattern PAIR = Pattern.compile("(qid|\\d+):[^:,;]*");

  private final Lines lines;
  private int firstIndex = 1;

  /** {@code dimension} is 0 unless it is known. */
  LibsvmFile(Input input, Settings settings, int dimension) throws IOException {
    super(input, settings);
    if (settings.isGiven(ModelSettings.FIELDS) || settings.isGiven(ModelSettings.IGNORE)) {
      throw new BadInputException("LIBSVM has no columns for --fields or --ignore to choose from");
    }
    if (!Files.isRegularFile(input.path())) {
      throw new BadInputException("LIBSVM is read twice, so it cannot come from a pipe");
    }
    lines = new Lines(input);
    int lastIndex = 0;
    try (Input again = Input.open(input.path())) {
      for (Lines scan = new Lines(again); scan.advanceToContent(); ) {
        for (String token : content(scan.text())) {
          int index = index(token, scan.number());
          firstIndex = index == 0 ? 0 : firstIndex;
          lastIndex = Math.max(lastIndex, index);
        }
      }
    }
    row = new float[Block.checkDimension(Math.max(dimension, lastIndex - firstIndex + 1))];
  }

  /** Whether a file's first lines are LIBSVM. */
  static boolean starts(List<String> head) {
    List<List<String>> rows = head.stream().map(LibsvmFile::content).toList();
    return rows.stream().anyMatch(row -> row.size() > 1)
        && rows.stream().allMatch(row -> row.stream().skip(1).allMatch(PAIR.asMatchPredicate()));
  }

  @Override
  boolean advance() throws IOException {
    List<String> tokens = List.of();
    while (tokens.isEmpty()) {
      if (!lines.advanceToContent()) {
        return false;
      }
      tokens = content(lines.text());
    }
    Arrays.fill(row, 0);
    target = tokens.get(0).contains(":") ? null : label(tokens.get(0));
    for (int t = target == null ? 0 : 1; t < tokens.size(); t++) {
      String token = tokens.get(t);
      int index = index(token, lines.number());
      try {
        if (index >= 0) {
          String value = token.substring(token.indexOf(':') + 1);
          row[index - firstIndex] = checked(value, Numbers.plain(value));
        } else if (!token.startsWith("qid:")) {
          throw new BadInputException(quote(token) + " is not index:value");
        }
      } catch (BadInputException e) {
        throw e.at("line " + lines.number() + ", column " + (t + 1));
      }
    }
    return true;
  }

  @Override
  public List<String> notes() {
    int last = firstIndex + row.length - 1;
    return List.of("LIBSVM with indices " + firstIndex + " to " + last + "; left out: the label");
  }

  private static List<String> content(String line) {
    int comment = line.indexOf('#');
    return tokens(comment < 0 ? line : line.substring(0, comment));
  }

  /** -1 if the token is not a pair. */
  private static int index(String token, long line) {
    int colon = token.indexOf(':');
    long index = colon < 1 ? -1 : 0;
    for (int i = 0; i < colon && index >= 0; i++) {
      int digit = Character.digit(token.charAt(i), 10);
      index = digit < 0 ? -1 : 10 * index + digit;
      if (index > Limits.DIMENSION) {
        throw new BadInputException(
            "line "
                + line
                + ": "
                + quote(token)
                + " is past the limit of index "
                + Limits.DIMENSION);
      }
    }
    return (int) index;
  }
}
