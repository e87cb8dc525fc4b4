package dev.stagewise.wire;

import static dev.stagewise.settings.BadInputException.quote;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagewise.model.MissingValues;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.wire.FieldTree.Field;
import java.io.IOException;
import java.util.Arrays;

/** Reads an array of numbers, an object, or an array of either. Not thread-safe. */
final class JsonPatterns {
  private final FieldCollector fields;
  private final MissingValues markers;
  private float[] values = new float[256];
  private int size;

  JsonPatterns(FieldCollector fields, MissingValues markers) {
    this.fields = fields;
    this.markers = markers;
  }

  KeyedPatterns read(byte[] bytes, int offset, int length) {
    try (JsonParser json = Json.FACTORY.createParser(bytes, offset, length)) {
      KeyedPatterns patterns = readValue(json);
      if (json.nextToken() != null) {
        throw new BadInputException("more follows the JSON value; send one value in a record");
      }
      return patterns;
    } catch (IOException e) {
      throw Json.invalid(e);
    }
  }

  private KeyedPatterns readValue(JsonParser json) throws IOException {
    JsonToken first = json.nextToken();
    size = 0;
    if (first == JsonToken.START_OBJECT) {
      fields.startRecord();
      readObject(json);
      return fields.finish();
    }
    if (first == JsonToken.START_ARRAY) {
      JsonToken item = json.nextToken();
      if (item == JsonToken.START_OBJECT) {
        return readObjects(json);
      }
      return vectors(item == JsonToken.START_ARRAY ? readVectors(json) : readVector(json));
    }
    if (first == null || !first.isNumeric()) {
      throw new BadInputException(
          first == null
              ? "the record is empty"
              : "a JSON pattern is a number, an array or an object, not " + quote(json.getText()));
    }
    add(number(json, first));
    return vectors(1);
  }

  private KeyedPatterns vectors(int dimension) {
    return new KeyedPatterns(Patterns.of(dimension, Arrays.copyOf(values, size)), null);
  }

  /** Returns their dimension. */
  private int readVectors(JsonParser json) throws IOException {
    int dimension = 0;
    for (JsonToken item = json.currentToken();
        item != JsonToken.END_ARRAY;
        item = json.nextToken()) {
      if (item != JsonToken.START_ARRAY) {
        throw new BadInputException("the array mixes vectors with other values");
      }
      json.nextToken();
      int length = readVector(json);
      if (dimension != 0 && length != dimension) {
        throw new BadInputException(
            "the record mixes vectors of " + dimension + " and of " + length + " values");
      }
      dimension = length;
    }
    return dimension;
  }

  /** Reads from the current token to the array's end, and returns the length. */
  private int readVector(JsonParser json) throws IOException {
    int start = size;
    for (JsonToken item = json.currentToken();
        item != JsonToken.END_ARRAY;
        item = json.nextToken()) {
      add(number(json, item));
    }
    PatternChecks.shape(size - start, 1);
    return size - start;
  }

  private float number(JsonParser json, JsonToken token) throws IOException {
    float value;
    if (token == JsonToken.VALUE_NUMBER_FLOAT || token == JsonToken.VALUE_NUMBER_INT) {
      value = json.getFloatValue();
    } else if (token == JsonToken.VALUE_NULL || markers.isMissing(json.getText())) {
      return Float.NaN;
    } else if (FieldCollector.isNumber(json.getText())) {
      value = FieldCollector.parse(json.getText());
    } else {
      throw new BadInputException(
          "value " + (size + 1) + " is " + quote(json.getText()) + ", not a number");
    }
    if (!Float.isFinite(value)) {
      throw PatternChecks.notFinite("value " + (size + 1), value);
    }
    return markers.isMissing(value) ? Float.NaN : value;
  }

  private void add(float value) {
    if (size == values.length) {
      PatternChecks.values(size + 1L);
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }

  private KeyedPatterns readObjects(JsonParser json) throws IOException {
    fields.startRecord();
    for (JsonToken item = json.currentToken();
        item != JsonToken.END_ARRAY;
        item = json.nextToken()) {
      if (item != JsonToken.START_OBJECT) {
        throw new BadInputException("the array mixes objects with other values");
      }
      readObject(json);
    }
    return fields.finish();
  }

  private void readObject(JsonParser json) throws IOException {
    readField(json, JsonToken.START_OBJECT, fields.startObject());
    fields.endObject();
  }

  private void readField(JsonParser json, JsonToken token, Field field) throws IOException {
    if (token.isStructStart() && field.isIrrelevant()) {
      json.skipChildren();
      return;
    }
    switch (token) {
      case START_OBJECT -> {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          readField(json, json.nextToken(), field.member(name));
        }
      }
      case START_ARRAY -> {
        for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
          readField(json, json.currentToken(), field.element(index));
        }
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        if (fields.wantsText(field)) {
          fields.text(field, json.getText());
        } else {
          fields.number(field, json.getFloatValue());
        }
      }
      case VALUE_STRING -> fields.text(field, json.getText());
      case VALUE_TRUE, VALUE_FALSE -> fields.truth(field, token == JsonToken.VALUE_TRUE);
      default -> fields.absent(field);
    }
  }
}
