package dev.stagewise.report;

import java.util.Arrays;

/**
 * How one stage's units were used.
 *
 * @param vectors those whose codes reach this stage
 * @param entropyBits the bits that the winners' frequencies would need
 */
public record StageUse(int units, int used, long vectors, double entropyBits) {

  /** From each unit's wins. */
  public static StageUse of(long[] wins) {
    long total = Arrays.stream(wins).sum();
    long[] used = Arrays.stream(wins).filter(count -> count > 0).toArray();
    double nats =
        Arrays.stream(used).mapToDouble(n -> n * Math.log((double) total / n) / total).sum();
    return new StageUse(wins.length, used.length, total, nats / Math.log(2));
  }
}
