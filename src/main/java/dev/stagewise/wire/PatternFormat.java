package dev.stagewise.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stagewise.learn.Target;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes pattern records, in which NaN goes as a missing value. {@link PatternReader} reads them.
 */
public final class PatternFormat {
  private PatternFormat() {}

  /** As an Avro single object. */
  public static byte[] write(Patterns patterns) {
    int size = patterns.count() * patterns.dimension();
    float[] values = patterns.values();
    BitSet missing = null;
    for (int i = 0; i < size; i++) {
      if (Float.isNaN(values[i])) {
        if (missing == null) {
          missing = new BitSet();
          values = values.clone();
        }
        missing.set(i);
        values[i] = 0;
      }
    }
    AvroOutput out = RecordType.PATTERN.start(size * Float.BYTES + 32);
    out.writeLong(patterns.dimension());
    out.writeFloats(values, size);
    out.writeStrings(patterns.fields());
    out.writeBits(missing);
    out.writeArray(patterns.targets(), target -> Targets.write(target, 0, out));
    return out.toBytes();
  }

  /** As JSON, for patterns without targets. */
  public static byte[] writeJson(Patterns patterns) {
    return writeJson(patterns, List.of(), Map.of());
  }

  /**
   * As JSON: an array of numbers or, with field names, an object; several go in an array.
   *
   * @param targetFields the names under which an object carries its target
   * @param texts further fields of each object
   */
  public static byte[] writeJson(
      Patterns patterns, List<String> targetFields, Map<String, String> texts) {
    if (!patterns.targets().isEmpty() && (targetFields.isEmpty() || patterns.fields().isEmpty())) {
      throw new BadInputException(
          "as JSON, targets need named fields and a name in --target; send them as Avro");
    }
    boolean several = patterns.count() != 1;
    return Json.bytes(
        json -> {
          if (several) {
            json.writeStartArray();
          }
          for (int vector = 0; vector < patterns.count(); vector++) {
            writeVector(patterns, vector, targetFields, texts, json);
          }
          if (several) {
            json.writeEndArray();
          }
        });
  }

  /** Patterns without targets as JSON, a line for each vector. Leaves the stream open. */
  public static void writeJsonLines(Patterns patterns, OutputStream out) throws IOException {
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).setRootValueSeparator(null);
      for (int vector = 0; vector < patterns.count(); vector++) {
        writeVector(patterns, vector, List.of(), Map.of(), json);
        json.writeRaw('\n');
      }
    }
  }

  static Patterns read(AvroInput in) {
    int dimension = in.readInt();
    float[] values = in.readFloats();
    List<String> fields = in.readStrings();
    BitSet missing = in.readBits();
    List<Target> targets = in.readArray(() -> Targets.read(in.readChoice(2) == 0, in));
    in.finish();
    if (dimension > 0 && values.length % dimension != 0) {
      throw new BadInputException(
          values.length + " values do not make whole vectors of dimension " + dimension);
    }
    int count = values.length / Math.max(dimension, 1);
    PatternChecks.shape(dimension, count);
    if (!fields.isEmpty()) {
      in.require(fields.size() == dimension, "the field names do not match the dimension");
      in.require(new HashSet<>(fields).size() == dimension, "two fields have one name");
      fields.forEach(PatternChecks::name);
    }
    in.require(targets.isEmpty() || targets.size() == count, "it lacks a target for each vector");
    targets.forEach(PatternFormat::checkTarget);
    in.require(missing == null || missing.length() <= values.length, "it marks too many values");
    checkFinite(values, missing, "value ");
    return new Patterns(dimension, count, values, fields, targets);
  }

  private static void checkTarget(Target target) {
    if (target instanceof Target.Values numbers) {
      PatternChecks.shape(numbers.values().length, 1);
      checkFinite(numbers.values(), null, "the target's value ");
    } else {
      PatternChecks.name(((Target.Label) target).name());
    }
  }

  /** Sets the missing values to NaN, and refuses any other that is not finite. */
  static void checkFinite(float[] values, @Nullable BitSet missing, String place) {
    for (int i = 0; i < values.length; i++) {
      if (missing != null && missing.get(i)) {
        values[i] = Float.NaN;
      } else if (!Float.isFinite(values[i])) {
        throw PatternChecks.notFinite(place + (i + 1), values[i]);
      }
    }
  }

  private static void writeVector(
      Patterns patterns,
      int vector,
      List<String> targetFields,
      Map<String, String> texts,
      JsonGenerator json)
      throws IOException {
    int at = vector * patterns.dimension();
    if (patterns.fields().isEmpty()) {
      Json.writeNumbers(json, patterns.values(), at, patterns.dimension());
      return;
    }
    json.writeStartObject();
    for (Map.Entry<String, String> text : texts.entrySet()) {
      json.writeStringField(text.getKey(), text.getValue());
    }
    writeFields(patterns.fields(), patterns.values(), at, json);
    if (!patterns.targets().isEmpty()) {
      Target target = patterns.targets().get(vector);
      if (target instanceof Target.Values numbers
          && targetFields.size() > 1
          && targetFields.size() == numbers.values().length) {
        writeFields(targetFields, numbers.values(), 0, json);
      } else {
        json.writeFieldName(targetFields.get(0));
        Json.writeTarget(json, target);
      }
    }
    json.writeEndObject();
  }

  private static void writeFields(List<String> names, float[] values, int at, JsonGenerator json)
      throws IOException {
    for (int j = 0; j < names.size(); j++) {
      json.writeFieldName(names.get(j));
      Json.writeNumber(json, values[at + j]);
    }
  }
}
