package dev.stagewise.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.wire.Json;
import dev.stagewise.wire.WireLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts JSON that is not one record a line into records: an array of any length into its objects or
 * arrays, and indented values from each other.
 */
final class JsonDocument {
  private static final Pattern START =
      Pattern.compile("\\A\uFEFF?\\s*(\\[\\s*[\\[{]|[\\[{] *[\r\n])");

  private final JsonFactory factory =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private final JsonParser parser;
  private long line;

  JsonDocument(Input input) throws IOException {
    parser = factory.createParser(input);
  }

  static boolean starts(Input input) throws IOException {
    return START.matcher(new String(input.peek(1024), StandardCharsets.UTF_8)).find();
  }

  /** Where the last record began. */
  long line() {
    return line;
  }

  /** Null at the end. */
  byte @Nullable [] next() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY) {
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      boolean opensOutermost = token == JsonToken.START_ARRAY && depth() == 1;
      if (opensOutermost) {
        token = parser.nextToken();
      }
      line = parser.currentTokenLocation().getLineNr();
      return copy(opensOutermost && !token.isStructStart());
    } catch (JsonProcessingException e) {
      throw Json.invalid(e).at("line " + parser.currentLocation().getLineNr());
    }
  }

  /** The value at the current token, or the array of numbers that the token is the first of. */
  private byte[] copy(boolean insideVector) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = factory.createGenerator(bytes)) {
      int outside = insideVector ? 0 : depth() - (parser.currentToken().isStructStart() ? 1 : 0);
      if (insideVector) {
        out.writeStartArray();
      }
      do {
        if (parser.currentToken().isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
        if (bytes.size() > WireLimits.RECORD_BYTES) {
          throw new BadInputException(
              "line " + line + ": a record is longer than 16 MB; write one record a line");
        }
      } while (depth() > outside && parser.nextToken() != null);
    }
    return bytes.toByteArray();
  }

  private int depth() {
    return parser.getParsingContext().getNestingDepth();
  }
}
