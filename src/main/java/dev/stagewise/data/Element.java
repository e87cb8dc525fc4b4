package dev.stagewise.data;

import java.nio.ByteBuffer;

/** The types of number in binary files. */
enum Element {
  INT8(1),
  UINT8(1),
  INT16(2),
  UINT16(2),
  INT32(4),
  UINT32(4),
  INT64(8),
  UINT64(8),
  FLOAT16(2),
  FLOAT32(4),
  FLOAT64(8);

  final int bytes;

  Element(int bytes) {
    this.bytes = bytes;
  }

  /** Converts {@code count} numbers at byte {@code from}, in the buffer's byte order. */
  void read(ByteBuffer source, int from, float[] values, int to, int count) {
    if (this == FLOAT32) {
      source.position(from).asFloatBuffer().get(values, to, count);
    } else if (this == UINT8) {
      byte[] array = source.array();
      int start = source.arrayOffset() + from;
      for (int i = 0; i < count; i++) {
        values[to + i] = array[start + i] & 0xff;
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[to + i] = read(source, from + i * bytes);
      }
    }
  }

  float read(ByteBuffer source, int at) {
    return switch (this) {
      case INT8 -> source.get(at);
      case UINT8 -> source.get(at) & 0xff;
      case INT16 -> source.getShort(at);
      case UINT16 -> source.getChar(at);
      case INT32 -> (float) source.getInt(at);
      case UINT32 -> (float) Integer.toUnsignedLong(source.getInt(at));
      case INT64 -> (float) source.getLong(at);
      case UINT64 -> (float) source.getLong(at) + (source.getLong(at) < 0 ? 0x1p64f : 0);
      case FLOAT16 -> half(source.getShort(at));
      case FLOAT32 -> source.getFloat(at);
      case FLOAT64 -> (float) source.getDouble(at);
    };
  }

  private static float half(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float size;
    if (exponent == 0x1f) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      size = exponent == 0 ? fraction * 0x1p-24f : Math.scalb(1024f + fraction, exponent - 25);
    }
    return bits < 0 ? -size : size;
  }
}
