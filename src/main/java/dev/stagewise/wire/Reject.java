package dev.stagewise.wire;

import org.jspecify.annotations.Nullable;

/**
 * An input record that could not be used.
 *
 * @param value the input's value, or its start if that is all that fitted
 * @param size the length of the whole value; -1 for null
 */
public record Reject(
    String topic, int partition, long offset, String reason, byte @Nullable [] value, int size) {

  public Reject(String topic, int partition, long offset, String reason, byte @Nullable [] value) {
    this(topic, partition, offset, reason, value, value == null ? -1 : value.length);
  }
}
