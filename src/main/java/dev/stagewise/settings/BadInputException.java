package dev.stagewise.settings;

import org.jspecify.annotations.Nullable;

/**
 * A setting, pattern, file or record that cannot be used. The message is one line for the user: it
 * says where, what and, if it can, how to fix it.
 */
public class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;
  private static final int QUOTED_LENGTH = 40;

  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** The same fault, with its place (a file, a line, an offset) in front. */
  public BadInputException at(String place) {
    return new BadInputException(place + ": " + getMessage(), this);
  }

  /** The start of a user's text, for a message. */
  public static String quote(String text) {
    boolean isLong = text.length() > QUOTED_LENGTH;
    return "'" + (isLong ? text.substring(0, QUOTED_LENGTH) + "..." : text) + "'";
  }
}
