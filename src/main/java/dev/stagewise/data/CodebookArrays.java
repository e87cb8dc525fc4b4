package dev.stagewise.data;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Scaling;
import dev.stagewise.codebook.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A codebook as NumPy arrays: the weights, and beside them what else decoding needs. Stages that
 * have fewer units or a narrower group than the rest are padded with zeros.
 */
public final class CodebookArrays {
  private final Codebook codebook;
  private final List<Stage> stages;
  private final int units;
  private final int width;

  private CodebookArrays(Codebook codebook) {
    this.codebook = codebook;
    stages = codebook.weights().stages();
    units = codebook.weights().mostUnits();
    width = stages.stream().mapToInt(Stage::width).max().orElseThrow();
  }

  /** Returns the files that it wrote. */
  public static List<Path> write(Codebook codebook, Path file) throws IOException {
    return new CodebookArrays(codebook).write(file);
  }

  private List<Path> write(Path file) throws IOException {
    List<Path> files =
        new ArrayList<>(List.of(file, beside(file, "dilations"), beside(file, "scaling")));
    NpyWriter.write(files.get(0), weights(), stages.size(), units, width);
    NpyWriter.write(files.get(1), dilations(), stages.size(), units);
    NpyWriter.write(files.get(2), scaling(), 2, codebook.dimension());
    if (codebook.weights().rotates()) {
      files.add(beside(file, "rotations"));
      NpyWriter.write(files.get(3), rotations(), stages.size(), units, width, width);
    }
    return files;
  }

  private float[] weights() {
    float[] all = new float[Math.multiplyExact(stages.size() * units, width)];
    for (int s = 0; s < stages.size(); s++) {
      Stage stage = stages.get(s);
      for (int unit = 0; unit < stage.units(); unit++) {
        int to = (s * units + unit) * width;
        System.arraycopy(stage.weights(), unit * stage.width(), all, to, stage.width());
      }
    }
    return all;
  }

  private float[] dilations() {
    float[] all = new float[stages.size() * units];
    for (int s = 0; s < stages.size(); s++) {
      System.arraycopy(stages.get(s).dilations(), 0, all, s * units, stages.get(s).units());
    }
    return all;
  }

  /** The offsets, then the scales. */
  private float[] scaling() {
    int dimension = codebook.dimension();
    Scaling scaling = codebook.layout().scaling();
    float[] rows = new float[2 * dimension];
    if (scaling == null) {
      Arrays.fill(rows, dimension, rows.length, 1);
    } else {
      System.arraycopy(scaling.offsets(), 0, rows, 0, dimension);
      System.arraycopy(scaling.scales(), 0, rows, dimension, dimension);
    }
    return rows;
  }

  /** The identity for a stage that does not rotate. */
  private float[] rotations() {
    float[] all = new float[Math.toIntExact((long) stages.size() * units * width * width)];
    for (int s = 0; s < stages.size(); s++) {
      Stage stage = stages.get(s);
      float[] own = stage.rotations();
      for (int line = 0; line < stage.units() * stage.width(); line++) {
        int row = line % stage.width();
        int to = ((s * units + line / stage.width()) * width + row) * width;
        if (own == null) {
          all[to + row] = 1;
        } else {
          System.arraycopy(own, line * stage.width(), all, to, stage.width());
        }
      }
    }
    return all;
  }

  private static Path beside(Path file, String part) {
    return Path.of(file.toString().replaceFirst("(?i)\\.npy$", "." + part + ".npy"));
  }
}
