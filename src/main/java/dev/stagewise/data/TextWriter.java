package dev.stagewise.data;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Writes rows as text. Spelling numbers takes far longer than decoding them, so all cores do it.
 */
final class TextWriter implements VectorWriter {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  /** Spells whole rows. Thread-safe. */
  interface Spelling {
    void spell(float[] rows, OutputStream out) throws IOException;
  }

  private final OutputStream out;
  private final int dimension;
  private final Spelling spelling;
  private final OrderedWork<byte[]> work = new OrderedWork<>(THREADS);

  TextWriter(OutputStream out, int dimension, Spelling spelling) {
    this.out = out;
    this.dimension = dimension;
    this.spelling = spelling;
  }

  @Override
  public void write(float[] values, int count) throws IOException {
    float[] rows = Arrays.copyOf(values, count * dimension);
    work.submit(
        () -> {
          ByteArrayOutputStream text = new ByteArrayOutputStream(12 * rows.length);
          spelling.spell(rows, text);
          return text.toByteArray();
        });
    if (work.size() > 2 * THREADS) {
      out.write(work.take());
    }
  }

  @Override
  public void finish() throws IOException {
    try (work) {
      while (work.size() > 0) {
        out.write(work.take());
      }
    }
  }
}
