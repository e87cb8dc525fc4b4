package dev.stagewise.codebook;

import dev.stagewise.kernel.Kernels;
import java.util.Arrays;

/**
 * The inner product of every unit with every unit of each later stage, in one group. They are kept
 * in 16 bits, because fetching them is what takes the time. The first stage's units are taken from
 * a centre, so that their products stay small. Immutable.
 */
final class CrossProducts {
  private static final Kernels KERNELS = Kernels.get();
  private static final int PANEL = KERNELS.panelUnits();

  /** A stage against all earlier units: a packed row and its scale for each of those. */
  private record Block(int units, int[] packed, float[] scales) {
    static Block empty(int rows, int units) {
      // The kernel may read a panel past a row.
      return new Block(units, new int[(rows * units + PANEL) / 2], new float[rows]);
    }

    void pack(float[] products, int at, int row) {
      int largest = 0;
      for (int k = 0; k < units; k++) {
        largest = Math.max(largest, Float.floatToRawIntBits(products[at + k]) & Integer.MAX_VALUE);
      }
      scales[row] = Float.intBitsToFloat(largest) / Short.MAX_VALUE;
      double factor = scales[row] > Float.MIN_NORMAL ? 1.0 / scales[row] : 0;
      for (int k = 0; k < units; k++) {
        packed[place(row * units + k)] |=
            ((int) Math.rint(products[at + k] * factor) & 0xFFFF) << shift(k);
      }
    }

    float get(int row, int unit) {
      int k = row * units + unit;
      return scales[row] * (short) (packed[place(k)] >> shift(k));
    }

    private static int place(int k) {
      return k / PANEL * (PANEL / 2) + k % (PANEL / 2);
    }

    private static int shift(int k) {
      return k % PANEL / (PANEL / 2) * Short.SIZE;
    }
  }

  /** A weighted sum of units, whose products with a later stage it gives. Not thread-safe. */
  final class Sum {
    private final int[] offsets = new int[2 * blocks.length];
    private final float[] factors = new float[offsets.length];
    private Block block = blocks[0];
    private int terms;

    /** Begins a sum of up to two units from each stage before {@code later}. */
    void clear(int later) {
      block = blocks[later];
      terms = 0;
    }

    void add(int stage, int unit, float factor) {
      int row = firstRows[stage] + unit;
      offsets[terms] = row * block.units() / 2;
      factors[terms++] = factor * block.scales()[row] * (1f / (1 << 16));
    }

    /** Both arrays must be as long as {@link Screen#wholePanels}. */
    void addProducts(float[] before, float[] out) {
      KERNELS.addPacked(before, block.packed(), offsets, factors, terms, block.units(), out);
    }
  }

  private final float[] centre;
  private final Block[] blocks;

  /** The units before each stage. */
  private final int[] firstRows;

  private final float[][] squares;

  /** The tables after the first must compare by product. */
  CrossProducts(UnitTable[] tables, float[] centre) {
    this.centre = centre;
    int stride = tables[0].stride();
    blocks = new Block[tables.length];
    firstRows = new int[tables.length];
    for (int s = 0; s < tables.length; s++) {
      firstRows[s] = s == 0 ? 0 : firstRows[s - 1] + tables[s - 1].capacity();
      blocks[s] = Block.empty(firstRows[s], tables[s].searched());
    }
    squares = new float[tables.length][];
    for (int t = 0; t < tables.length; t++) {
      int units = tables[t].capacity();
      float[] rows = tables[t].rows();
      if (t == 0) {
        rows = new float[rows.length];
        for (int at = 0; at < rows.length; at += stride) {
          KERNELS.subtract(tables[0].rows(), at, 1, centre, 0, rows, at, stride);
        }
      }
      squares[t] = new float[units];
      for (int unit = 0; unit < units; unit++) {
        squares[t][unit] = KERNELS.dot(rows, unit * stride, rows, unit * stride, stride);
      }
      for (int s = t + 1; s < tables.length; s++) {
        float[] products = new float[units * blocks[s].units()];
        tables[s].compare(rows, 0, units, products);
        for (int unit = 0; unit < units; unit++) {
          blocks[s].pack(products, unit * blocks[s].units(), firstRows[t] + unit);
        }
      }
    }
  }

  /** The number of products between these stages. */
  static long size(UnitTable[] tables) {
    long earlier = 0;
    long size = 0;
    for (UnitTable table : tables) {
      size += earlier * table.capacity();
      earlier += table.capacity();
    }
    return size;
  }

  /** Whether looking products up is possible here, and faster than computing them. */
  static boolean suit(UnitTable[] tables) {
    return tables.length > 1
        && tables[0].width() >= Math.max(32, 2 * tables.length)
        && Arrays.stream(tables).skip(1).allMatch(UnitTable::comparesByProduct);
  }

  /** A row. */
  float[] centre() {
    return centre;
  }

  /**
   * The squared distance from the centre to the sum of some winners, each times its gain. They lie
   * {@code step} apart, from {@code at} until {@code end}.
   */
  double squaredLength(int[] units, float[] gains, int at, int end, int step) {
    double total = 0;
    for (int s = 0, i = at; i < end; s++, i += step) {
      float shared = 0;
      for (int t = 0, k = at; t < s; t++, k += step) {
        shared += gains[k] * blocks[s].get(firstRows[t] + units[k], units[i]);
      }
      total += gains[i] * ((double) gains[i] * squares[s][units[i]] + 2 * shared);
    }
    return total;
  }
}
