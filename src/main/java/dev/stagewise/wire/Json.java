package dev.stagewise.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.stagewise.learn.Target;
import dev.stagewise.settings.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one configuration of Jackson, and the values that several JSON forms share. */
public final class Json {
  /** Lets NaN through as a token, so that a reader can name the field that holds it. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(WireLimits.DEPTH).build())
          .build();

  private Json() {}

  /** Writes one JSON value. */
  public interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  /** In UTF-8. */
  public static byte[] bytes(Content content) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(256);
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      content.writeTo(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** The shortest text that reads back as the same float; null for NaN. */
  public static void writeNumber(JsonGenerator json, float value) throws IOException {
    if (Float.isNaN(value)) {
      json.writeNull();
    } else if (Math.abs(value) < 1e7f && Float.compare(value, (float) (int) value) == 0) {
      json.writeNumber((int) value);
    } else {
      json.writeNumber(value);
    }
  }

  public static void writeNumbers(JsonGenerator json, float[] values, int from, int count)
      throws IOException {
    json.writeStartArray();
    for (int i = from; i < from + count; i++) {
      writeNumber(json, values[i]);
    }
    json.writeEndArray();
  }

  static void writeTexts(JsonGenerator json, String name, List<String> texts) throws IOException {
    json.writeArrayFieldStart(name);
    for (String text : texts) {
      json.writeString(text);
    }
    json.writeEndArray();
  }

  /** A label as a string, numbers as an array. */
  static void writeTarget(JsonGenerator json, @Nullable Target target) throws IOException {
    if (target instanceof Target.Label label) {
      json.writeString(label.name());
    } else if (target instanceof Target.Values numbers) {
      writeNumbers(json, numbers.values(), 0, numbers.values().length);
    } else {
      json.writeNull();
    }
  }

  /** A parser's failure in plain words, without its advice to programmers. */
  public static BadInputException invalid(IOException failure) {
    String reason = "not valid JSON: it is not UTF-8 text";
    if (failure instanceof JsonEOFException) {
      reason = "not valid JSON: it ends too soon";
    } else if (failure instanceof JsonProcessingException syntax) {
      String fault =
          syntax
              .getOriginalMessage()
              .replaceFirst(
                  "(?s)(, from `| \\(for \\w+ starting at|: (was expecting \\(|maybe)).*", "");
      reason =
          syntax instanceof StreamConstraintsException || syntax.getLocation() == null
              ? "the JSON is past a limit: " + fault + ")"
              : "not valid JSON at column " + syntax.getLocation().getColumnNr() + ": " + fault;
    }
    return new BadInputException(reason, failure);
  }
}
