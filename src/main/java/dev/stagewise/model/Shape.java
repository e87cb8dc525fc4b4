package dev.stagewise.model;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Limits;
import dev.stagewise.learn.State;
import dev.stagewise.settings.BadInputException;
import java.util.List;

/**
 * The form of one reading. A vector is one reading, or a window of them.
 *
 * @param fields a name for each value; empty if they have none
 */
record Shape(int width, List<String> fields) {
  private static final int NAMES_SHOWN = 12;

  Shape {
    fields = List.copyOf(fields);
  }

  static Shape named(List<String> fields) {
    return new Shape(fields.size(), fields);
  }

  static Shape of(Patterns patterns) {
    return new Shape(patterns.dimension(), patterns.fields());
  }

  static Shape of(Codebook codebook) {
    return new Shape(codebook.dimension() / codebook.layout().window(), codebook.layout().fields());
  }

  /** A window that has had no reading has a width of 0. */
  static Shape restore(State state) {
    Shape shape = new Shape(state.ints("width", 1)[0], List.of(state.texts("fields")));
    if (shape.width < 0
        || shape.width > Limits.DIMENSION
        || (shape.isNamed() && shape.fields.size() != shape.width)) {
      throw new BadInputException(
          "the saved state is damaged: it claims readings of " + shape.width + " values");
    }
    return shape;
  }

  State save() {
    return new State().putInts("width", width).putTexts("fields", fields.toArray(String[]::new));
  }

  boolean isNamed() {
    return !fields.isEmpty();
  }

  /** The name of a field, or else its index in brackets. */
  String name(int field) {
    return isNamed() ? fields.get(field) : "[" + field + "]";
  }

  @Override
  public String toString() {
    if (!isNamed()) {
      return width + (width == 1 ? " value" : " values");
    }
    String shown = String.join(", ", fields.subList(0, Math.min(width, NAMES_SHOWN)));
    return (width == 1 ? "the field " : "the fields ")
        + shown
        + (width > NAMES_SHOWN ? " and " + (width - NAMES_SHOWN) + " more" : "");
  }
}
