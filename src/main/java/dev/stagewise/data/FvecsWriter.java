package dev.stagewise.data;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** Writes .fvecs. */
final class FvecsWriter implements VectorWriter {
  private final OutputStream out;
  private final int dimension;
  private final ByteBuffer row;
  private final FloatBuffer floats;

  FvecsWriter(OutputStream out, int dimension) {
    this.out = out;
    this.dimension = dimension;
    this.row = ByteBuffer.allocate((1 + dimension) * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    this.floats = row.putInt(dimension).asFloatBuffer();
  }

  @Override
  public void write(float[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      floats.put(0, values, i * dimension, dimension);
      out.write(row.array());
    }
  }
}
