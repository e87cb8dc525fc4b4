package dev.stagewise.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stagewise.wire.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Named results and tables of them, in the order in which they were put. Not thread-safe. */
public final class Figures {
  private final Map<String, Object> values = new LinkedHashMap<>();
  private final Map<String, List<Figures>> tables = new LinkedHashMap<>();

  /** A number, a truth, a text, or a list or map of those. */
  public Figures put(String name, Object value) {
    values.put(name, value);
    return this;
  }

  /** Adds a row to a table, and returns it to be filled. */
  public Figures row(String table) {
    Figures row = new Figures();
    tables.computeIfAbsent(table, name -> new ArrayList<>()).add(row);
    return row;
  }

  public Map<String, Object> values() {
    return Collections.unmodifiableMap(values);
  }

  public Map<String, List<Figures>> tables() {
    return Collections.unmodifiableMap(tables);
  }

  /** One object, in which a number that is not finite is null. */
  public String json() {
    return new String(Json.bytes(json -> write(this, json)), StandardCharsets.UTF_8);
  }

  private static void write(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Figures figures) {
      Map<String, Object> all = new LinkedHashMap<>(figures.values);
      all.putAll(figures.tables);
      write(all, json);
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      json.writeNull();
    } else {
      json.writeObject(value);
    }
  }
}
