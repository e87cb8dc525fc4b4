package dev.stagewise.report;

import dev.stagewise.codebook.CodeSearch;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Grid;
import dev.stagewise.codebook.Stage;
import dev.stagewise.model.Vectors;
import java.util.List;

/** How well a self-organising map fits vectors and keeps their order. Not thread-safe. */
public final class MapQuality {
  private final Codebook codebook;
  private final Grid grid;
  private long vectors;
  private long torn;
  private double distanceSum;

  public MapQuality(Codebook codebook, Grid grid) {
    this.codebook = codebook;
    this.grid = grid;
  }

  /** {@code errors} are the vectors' squared distances to their winners. */
  public void add(Vectors block, float[] errors) {
    float[] scaled = StageFigures.scaled(codebook, block.values(), block.count());
    Stage map = codebook.weights().stages().get(0);
    CodeSearch search = new CodeSearch(CodeSearch.Metric.L2, scaled, block.dimension(), 2);
    search.scan(map.weights(), map.units(), 0);
    // Diagonal units are neighbours on a rectangular grid.
    double reach = grid.hexagonal() ? 1.01 : 1.42;
    for (int i = 0; i < block.count(); i++) {
      List<CodeSearch.Neighbour> best = search.nearest(i);
      int second = (int) best.get(best.size() - 1).index();
      torn += grid.distance((int) best.get(0).index(), second) > reach ? 1 : 0;
      distanceSum += Math.sqrt(errors[i]);
    }
    vectors += block.count();
  }

  /** The mean distance to the winner, not squared. */
  public double quantizationError() {
    return distanceSum / vectors;
  }

  /** The share of vectors whose two nearest units are not neighbours on the grid. */
  public double topographicError() {
    return (double) torn / vectors;
  }
}
