package dev.stagewise.codebook;

import dev.stagewise.kernel.Kernels;
import java.util.Arrays;

/**
 * Beam search in which a row meets each unit once, however wide the beam. Only the best partial
 * code's residual is compared with a stage. The others differ from it by a few winners, so their
 * products follow from {@link CrossProducts}.
 */
final class TabledBeamSearch extends BlockBeamSearch {
  private static final Kernels KERNELS = Kernels.get();

  /** Rows whose products are computed together. */
  private static final int RUN = 16;

  /** Tabled scores are off by some 3e-5 of the row's length times the first residual's. */
  private static final float TRUSTED_ERROR = 2e-4f;

  private final UnitTable[] tables;
  private final UnitTable[] screened;
  private final CrossProducts cross;
  private final int stride;
  private final Shortlist offers;
  private final Screen.Work work;
  private final float[] raw;

  /** The best codes' residuals for a run. */
  private final float[] residuals;

  /** The products with the new stage of the best code's residual, and of another's. */
  private final float[] products;

  private final float[] otherProducts;
  private final CrossProducts.Sum difference;

  /** The terms of a residual: the row, and then a winner from each stage. */
  private final float[][] sources;

  private final int[] offsets;
  private final float[] factors;

  /** {@code screened} holds the same stages as {@code tables}, with screens where they suit. */
  TabledBeamSearch(
      UnitTable[] tables, UnitTable[] screened, CrossProducts cross, int width, int rows) {
    super(tables, width, rows);
    this.tables = tables;
    this.screened = screened;
    this.cross = cross;
    stride = tables[0].stride();
    int units = Beam.scratchSize(tables);
    offers = new Shortlist(width, units);
    work = new Screen.Work(units, stride, RUN);
    raw = new float[RUN * units];
    residuals = new float[RUN * stride];
    products = new float[Screen.wholePanels(units)];
    otherProducts = new float[products.length];
    difference = cross.new Sum();
    sources = new float[tables.length][];
    Arrays.setAll(sources, t -> t == 0 ? residuals : tables[t - 1].rows());
    offsets = new int[sources.length];
    factors = new float[sources.length];
    factors[0] = 1;
  }

  @Override
  public void run(float[] rows, int count) {
    for (int s = 0; s < tables.length; s++) {
      for (int first = 0; first < count; first += RUN) {
        if (s == 0) {
          begin(rows, first, Math.min(RUN, count - first));
        } else {
          extend(s, rows, first, Math.min(RUN, count - first));
        }
      }
    }
    for (int row = 0; row < count; row++) {
      float square = KERNELS.distance(rows, row * stride, 1, cross.centre(), 0, stride);
      if (!(error(row, tables.length)
          > TRUSTED_ERROR * Math.sqrt((double) square * error(row, 1)))) {
        searchDirectly(rows, row);
      }
    }
  }

  private void begin(float[] rows, int first, int size) {
    UnitTable table = tables[0];
    table.compare(rows, first * stride, size, raw);
    for (int i = 0; i < size; i++) {
      table.score(rows, (first + i) * stride, 1, 0, raw, i * table.searched(), offers);
      beams[first + i].extend(0, table, offers);
    }
  }

  private void extend(int s, float[] rows, int first, int size) {
    UnitTable table = tables[s];
    Screen screen = screened[s].screen();
    for (int i = 0; i < size; i++) {
      float error = bestResidual(s, beams[first + i], rows, (first + i) * stride, i * stride);
      if (screen != null) {
        screen.round(residuals, i * stride, error, work, i);
      }
    }
    if (screen == null) {
      table.compare(residuals, 0, size, raw);
    } else {
      screen.compare(size, work);
    }
    for (int i = 0; i < size; i++) {
      if (screen == null) {
        System.arraycopy(raw, i * table.searched(), products, 0, table.searched());
      } else {
        screen.products(work, i, products);
      }
      offerAll(s, beams[first + i]);
      beams[first + i].extend(s, table, offers);
    }
  }

  /**
   * Works out the best code's residual and its exact error, from which the others' are measured.
   */
  private float bestResidual(int s, Beam beam, float[] rows, int at, int to) {
    sources[0] = rows;
    offsets[0] = at;
    for (int t = s - 1, code = 0; t >= 0; t--) {
      offsets[t + 1] = beam.unit(t, code) * stride;
      code = beam.parent(t, code);
      factors[t + 1] = -beam.gain(t, code);
    }
    KERNELS.sum(sources, offsets, factors, s + 1, residuals, to, stride);
    float error = KERNELS.dot(residuals, to, residuals, to, stride);
    beam.rebase(s, error);
    return error;
  }

  private void offerAll(int s, Beam beam) {
    tables[s].score(residuals, 0, beam.gain(s, 0), beam.error(s, 0), products, 0, offers);
    for (int code = 1; code < beam.size(s); code++) {
      // Walks back to where this code branched off from the best.
      difference.clear(s);
      for (int t = s - 1, first = 0, other = code; first != other; t--) {
        int firstParent = beam.parent(t, first);
        int otherParent = beam.parent(t, other);
        difference.add(t, beam.unit(t, first), beam.gain(t, firstParent));
        difference.add(t, beam.unit(t, other), -beam.gain(t, otherParent));
        first = firstParent;
        other = otherParent;
      }
      difference.addProducts(products, otherProducts);
      tables[s].score(
          residuals, 0, beam.gain(s, code), beam.error(s, code), otherProducts, 0, offers);
    }
  }
}
