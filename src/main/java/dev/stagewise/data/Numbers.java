package dev.stagewise.data;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.stagewise.data.DataSettings.DecimalMark;
import dev.stagewise.settings.BadInputException;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as people write them. Most spell out their own decimal mark; the file's mark decides only
 * for those such as 1,234.
 */
final class Numbers {
  private static final int MAX_LENGTH = 400;
  private static final Pattern AMBIGUOUS = Pattern.compile("[-+\u2212]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern HUNDREDS = Pattern.compile("[-+]?\\d{3,}");
  private static final Pattern GROUPED =
      Pattern.compile(
          "([-+]?[1-9]\\d{0,2}([., '\u2019])\\d{3}(?:\\2\\d{3})*)(?:(?!\\2)([.,])(\\d+))?");

  /** What a mark means in a number such as 1,234. */
  private enum Meaning {
    FRACTION,
    THOUSANDS,
    UNKNOWN
  }

  private final Meaning point;
  private final Meaning comma;

  private Numbers(Meaning point, Meaning comma) {
    this.point = point;
    this.comma = comma;
  }

  static Numbers of(DecimalMark mark) {
    return of(mark, Meaning.THOUSANDS);
  }

  private static Numbers of(DecimalMark mark, Meaning other) {
    return mark == DecimalMark.POINT
        ? new Numbers(Meaning.FRACTION, other)
        : new Numbers(other, Meaning.FRACTION);
  }

  /** With the decimal mark that a sample of cells shows. */
  static Numbers judging(Stream<String> cells) {
    long[] votes = new long[2];
    cells
        .filter(Numbers::showsItsMark)
        .forEach(cell -> votes[cell.lastIndexOf('.') > cell.lastIndexOf(',') ? 0 : 1]++);
    return of(
        votes[0] >= votes[1] ? DecimalMark.POINT : DecimalMark.COMMA,
        (votes[0] > 0) != (votes[1] > 0) ? Meaning.THOUSANDS : Meaning.UNKNOWN);
  }

  /** Among large whole numbers, 1,360 may well be one too, whatever the other columns show. */
  Numbers inColumn(List<String> cells) {
    boolean doubts =
        hasDecimalCommas()
            && cells.stream().anyMatch(HUNDREDS.asMatchPredicate())
            && cells.stream().noneMatch(Numbers::showsItsMark);
    return doubts ? new Numbers(point, Meaning.UNKNOWN) : this;
  }

  static boolean isNumber(@Nullable String text) {
    return text != null && !Float.isNaN(unambiguous(text));
  }

  /** A number as programs write it; NaN for anything else. */
  static float plain(String text) {
    int length = text.length();
    int digits = 0;
    boolean point = false;
    int at = length > 0 && isSign(text.charAt(0)) ? 1 : 0;
    for (; at < length; at++) {
      char c = text.charAt(at);
      if (c >= '0' && c <= '9') {
        digits++;
      } else if (c == '.' && !point) {
        point = true;
      } else {
        break;
      }
    }
    boolean valid = digits > 0 && length <= MAX_LENGTH && (at == length || isExponent(text, at));
    return valid ? NumberInput.parseFloat(text, true) : Float.NaN;
  }

  /** NaN if the text is not a number. Throws if it could be two. */
  float parse(String text) {
    float usual = point == Meaning.FRACTION ? plain(text) : Float.NaN;
    if (!Float.isNaN(usual)) {
      return usual;
    }
    int mark = text.length() - 4;
    char c = mark > 0 ? text.charAt(mark) : ' ';
    Meaning meaning = c == '.' ? point : c == ',' ? comma : Meaning.FRACTION;
    if (meaning == Meaning.FRACTION || !isAmbiguous(text)) {
      return unambiguous(text);
    }
    if (meaning == Meaning.UNKNOWN) {
      throw new BadInputException(
          "'" + text + "' can be read in two ways; pass --decimal point or --decimal comma");
    }
    return unambiguous(text.substring(0, mark) + text.substring(mark + 1));
  }

  boolean hasDecimalCommas() {
    return comma == Meaning.FRACTION;
  }

  private static boolean showsItsMark(String cell) {
    int mark = Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
    return mark >= 0
        && cell.indexOf(cell.charAt(mark)) == mark
        && isNumber(cell)
        && !isAmbiguous(cell);
  }

  /** Takes a lone point or comma for the decimal mark. */
  private static float unambiguous(String text) {
    float value = plain(text.replace(',', '.'));
    if (!Float.isNaN(value) || text.length() > MAX_LENGTH) {
      return value;
    }
    String tidy = Normalizer.normalize(text, Normalizer.Form.NFKC).replace('\u2212', '-').strip();
    Matcher grouped = GROUPED.matcher(tidy);
    if (!grouped.matches() || isAmbiguous(tidy)) {
      return plain(tidy.replace(',', '.'));
    }
    String whole = grouped.group(1).replace(grouped.group(2), "");
    return plain(grouped.group(3) == null ? whole : whole + "." + grouped.group(4));
  }

  private static boolean isAmbiguous(String text) {
    return text.length() <= 8 && AMBIGUOUS.matcher(text).matches();
  }

  private static boolean isExponent(String text, int from) {
    int at = from + 1;
    if (Character.toLowerCase(text.charAt(from)) != 'e' || at == text.length()) {
      return false;
    }
    at += isSign(text.charAt(at)) ? 1 : 0;
    int first = at;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at == text.length() && at > first;
  }

  private static boolean isSign(char c) {
    return c == '-' || c == '+';
  }
}
