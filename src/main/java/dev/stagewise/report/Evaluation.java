package dev.stagewise.report;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Encoded;
import dev.stagewise.model.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The error and the size of a file's codes, in the input's units. Not thread-safe. */
public final class Evaluation {
  private final Codebook codebook;
  private final long[][] wins;
  private final double[] fieldErrors;
  private final long[] fieldCounts;
  private long vectors;
  private long codeBytes;
  private double errorSum;
  private double energySum;
  private float maxError;

  public Evaluation(Codebook codebook) {
    this.codebook = codebook;
    wins = new long[codebook.stages()][];
    Arrays.setAll(wins, stage -> new long[codebook.weights().stages().get(stage).units()]);
    fieldErrors = new double[codebook.layout().fields().size()];
    fieldCounts = new long[fieldErrors.length];
  }

  public void add(Vectors block, Encoded encoded) {
    vectors += block.count();
    codeBytes += encoded.codes().bits().length;
    for (float error : encoded.errors()) {
      errorSum += error;
      maxError = Math.max(maxError, error);
    }
    float[] values = block.values();
    BitSet missing = block.missing();
    double energy = 0;
    for (int i = 0; i < block.count() * block.dimension(); i++) {
      energy += missing != null && missing.get(i) ? 0 : (double) values[i] * values[i];
    }
    energySum += energy;
  }

  /** Also counts the winners and each field's error, which needs the codes to be read back. */
  public void addDetail(Vectors block, Encoded encoded) {
    for (int[] units : codebook.units(encoded.codes())) {
      for (int stage = 0; stage < units.length; stage++) {
        wins[stage][units[stage]]++;
      }
    }
    if (fieldErrors.length == 0) {
      return;
    }
    float[] decoded = codebook.decode(encoded.codes());
    BitSet missing = block.missing();
    for (int i = 0; i < decoded.length; i++) {
      if (missing == null || !missing.get(i)) {
        double miss = (double) block.values()[i] - decoded[i];
        fieldErrors[i % fieldErrors.length] += miss * miss;
        fieldCounts[i % fieldErrors.length]++;
      }
    }
  }

  public long vectors() {
    return vectors;
  }

  /** The squared distance, summed over dimensions and averaged over vectors. */
  public double error() {
    return errorSum / vectors;
  }

  public float maxError() {
    return maxError;
  }

  /** The vectors' mean squared length over the error. */
  public double snrDb() {
    return 10 * Math.log10(energySum / errorSum);
  }

  /** Lengths and remainders included. */
  public long codeBytes() {
    return codeBytes;
  }

  public double bytesPerVector() {
    return (double) codeBytes / vectors;
  }

  /** The root of one value's mean squared error, in a named field. */
  public double rmsError(int field) {
    return Math.sqrt(fieldErrors[field] / fieldCounts[field]);
  }

  public List<StageUse> stageUse() {
    return Arrays.stream(wins).map(StageUse::of).toList();
  }
}
