package dev.stagewise.codebook;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A codebook's weights laid out for searching, shared by its encoders. Each layout is built when it
 * is first needed. Thread-safe.
 */
final class SearchTables {
  /** 128 MB for the codebook. Past this or the next limit, beams compute their products. */
  private static final long MOST_CROSS_PRODUCTS = 1L << 26;

  /** Beam times stages times units, which bounds the products added up for a row at one stage. */
  private static final long MOST_BEAM_PRODUCTS = 1L << 22;

  private final Weights weights;
  private UnitTable @Nullable [][] greedy;
  private UnitTable @Nullable [][] exact;
  private final @Nullable CrossProducts[] cross;

  SearchTables(Weights weights) {
    this.weights = weights;
    cross = new CrossProducts[weights.groups().count()];
  }

  /** A search of a group's first {@code depth} stages, for up to {@code rows} rows at a time. */
  synchronized Search search(int group, int depth, int beam, int rows) {
    if (beam == 1 || depth == 1 || weights.rule() != WinnerRule.NEAREST) {
      UnitTable[] used = Arrays.copyOf(screened()[group], depth);
      return rows == 1 ? new Descent(used) : new GreedySearch(used, rows);
    }
    UnitTable[] all = tables()[group];
    UnitTable[] used = Arrays.copyOf(all, depth);
    if (!allTabled() || (long) beam * depth * Beam.scratchSize(used) > MOST_BEAM_PRODUCTS) {
      return new BlockBeamSearch(used, beam, rows);
    }
    if (cross[group] == null) {
      cross[group] = new CrossProducts(all, all[0].mean());
    }
    return new TabledBeamSearch(used, screened()[group], cross[group], beam, rows);
  }

  /** By group and stage, with screens where they suit. */
  synchronized UnitTable[][] screened() {
    if (greedy == null) {
      greedy = build(true);
    }
    return greedy;
  }

  /** By group and stage, with no screens. */
  synchronized UnitTable[][] tables() {
    if (exact == null) {
      exact = build(false);
    }
    return exact;
  }

  /** Whether the groups can have {@link CrossProducts}. */
  boolean allTabled() {
    return !weights.rotates()
        && Arrays.stream(tables()).allMatch(CrossProducts::suit)
        && Arrays.stream(tables()).mapToLong(CrossProducts::size).sum() <= MOST_CROSS_PRODUCTS;
  }

  private UnitTable[][] build(boolean screened) {
    Groups groups = weights.groups();
    UnitTable[][] tables = new UnitTable[groups.count()][];
    for (int g = 0; g < tables.length; g++) {
      tables[g] = new UnitTable[groups.depth(g, weights.stages().size())];
      for (int s = 0; s < tables[g].length; s++) {
        Stage stage = weights.stages().get(s * groups.count() + g);
        tables[g][s] = UnitTable.of(stage, weights.rule(), s == 0, screened);
      }
    }
    return tables;
  }
}
