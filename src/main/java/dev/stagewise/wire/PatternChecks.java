package dev.stagewise.wire;

import static dev.stagewise.settings.BadInputException.quote;

import dev.stagewise.codebook.Limits;
import dev.stagewise.settings.BadInputException;

/** The checks that every form of pattern record shares. */
final class PatternChecks {
  private PatternChecks() {}

  static void shape(long dimension, long count) {
    if (dimension < 1 || count < 1) {
      throw new BadInputException("the vector is empty");
    }
    if (dimension > Limits.DIMENSION) {
      throw new BadInputException("a vector has more than " + Limits.DIMENSION + " values");
    }
    values(dimension * count);
  }

  static void values(long count) {
    if (count > WireLimits.VALUES) {
      throw new BadInputException(
          "the record has more than " + WireLimits.VALUES + " values; send fewer vectors in each");
    }
  }

  /** Returns the name if it is short enough. */
  static String name(String name) {
    if (name.length() > WireLimits.NAME_LENGTH) {
      throw new BadInputException(
          "the name " + quote(name) + " has more than " + WireLimits.NAME_LENGTH + " characters");
    }
    return name;
  }

  static BadInputException notFinite(String place, float value) {
    return new BadInputException(
        place
            + (Float.isNaN(value)
                ? " is NaN; mark it as missing, with null, or leave the record out"
                : " is infinite or too large for a 32-bit float"));
  }
}
