package dev.stagewise.cli;

import dev.stagewise.settings.BadInputException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;

/** Puts a failure into one line that names its cause. */
final class Failures {
  private Failures() {}

  static String line(Throwable failure) {
    Throwable cause = failure;
    String doing = "";
    while (!(cause instanceof BadInputException) && cause.getCause() != null) {
      // Kafka says what it was doing, and the root cause says why that failed.
      if (cause instanceof KafkaException && cause.getMessage() != null) {
        doing = cause.getMessage() + ": ";
      }
      cause = cause.getCause();
    }
    String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    if (cause instanceof NoSuchFileException) {
      message += ": no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      message += ": permission denied";
    } else if (cause instanceof OutOfMemoryError) {
      message = "out of memory (" + message + "); give Java more with JAVA_OPTS=-Xmx8g";
    }
    message =
        cause instanceof BadInputException || doing.contains(message) ? message : doing + message;
    return "stagewise: " + TerminalText.safe(message.strip().replaceAll("\\p{Cntrl}+", " "));
  }
}
