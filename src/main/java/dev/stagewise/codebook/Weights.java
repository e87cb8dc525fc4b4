package dev.stagewise.codebook;

import dev.stagewise.settings.BadInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a learner has learned, frozen, in scaled units.
 *
 * @param grid where the first stage's units lie, for a map; else null
 */
public record Weights(Groups groups, List<Stage> stages, WinnerRule rule, @Nullable Grid grid) {
  public Weights {
    stages = List.copyOf(stages);
    int count = groups.count();
    if (groups.dimension() > Limits.DIMENSION || stages.size() > Limits.STAGES) {
      throw new BadInputException("a codebook is past the limits on dimension or stages");
    }
    if (count < 1 || count > groups.dimension() || count > stages.size()) {
      throw new BadInputException("a codebook needs a dimension and a stage for each group");
    }
    for (int s = 0; s < stages.size(); s++) {
      if (stages.get(s).width() != groups.width(s % count)) {
        throw new BadInputException("stage " + (s + 1) + " does not match its group's width");
      }
    }
    if (grid != null
        && (grid.rows() < 1 || (long) grid.rows() * grid.columns() != stages.get(0).units())) {
      throw new BadInputException("a map's grid does not match its units");
    }
  }

  /** One group, won by the nearest unit. */
  public static Weights of(List<Stage> stages) {
    return new Weights(new Groups(stages.get(0).width(), 1), stages, WinnerRule.NEAREST, null);
  }

  public int dimension() {
    return groups.dimension();
  }

  /** The units of the largest stage. */
  public int mostUnits() {
    return stages.stream().mapToInt(Stage::units).max().orElseThrow();
  }

  /** Whether any stage rotates its residual. */
  public boolean rotates() {
    for (Stage stage : stages) {
      if (stage.rotations() != null) {
        return true;
      }
    }
    return false;
  }
}
