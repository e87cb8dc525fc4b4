package dev.stagewise.streams;

import dev.stagewise.model.Model;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.SavedModel;
import dev.stagewise.model.Source;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.ModelFile;
import dev.stagewise.wire.PatternFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Seeded vectors, and settings written as on a command line. */
final class Sources {
  private Sources() {}

  /** Pairs of name and value. */
  static Settings settings(Object... pairs) {
    Map<String, String> texts = new TreeMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      texts.put(pairs[i].toString(), pairs[i + 1].toString());
    }
    return Settings.of(texts, Stagewise.SETTINGS);
  }

  /** Noise around 24 centres that depend on {@code source} alone. */
  static float[][] clusters(long source, long seed, int count, int dimension) {
    Random places = new Random(source);
    float[][] centres = new float[24][dimension];
    for (float[] centre : centres) {
      for (int j = 0; j < dimension; j++) {
        centre[j] = (float) (10 * places.nextGaussian() + 40 * source);
      }
    }
    Random random = new Random(seed);
    float[][] vectors = new float[count][];
    for (int i = 0; i < count; i++) {
      vectors[i] = centres[random.nextInt(centres.length)].clone();
      for (int j = 0; j < dimension; j++) {
        vectors[i][j] += (float) random.nextGaussian();
      }
    }
    return vectors;
  }

  /** A model file. */
  static Path trained(Path folder, float[][] vectors, Object... pairs) {
    Model model = new Model(settings(pairs));
    for (float[] vector : vectors) {
      model.learn(Patterns.of(vector.length, vector), new Source(0, 0), null);
    }
    return save(folder, model);
  }

  static Path save(Path folder, Model model) {
    Path file = folder.resolve("trained.model");
    try (OutputStream out = Files.newOutputStream(file)) {
      ModelFile.write(new SavedModel(model.snapshot(), model.save()), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }

  static byte[] avro(float... vector) {
    return PatternFormat.write(Patterns.of(vector.length, vector));
  }

  static double distance(float[] first, float[] second) {
    double sum = 0;
    for (int j = 0; j < first.length; j++) {
      sum += (double) (first[j] - second[j]) * (first[j] - second[j]);
    }
    return sum;
  }
}
