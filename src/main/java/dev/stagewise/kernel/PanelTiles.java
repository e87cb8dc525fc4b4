package dev.stagewise.kernel;

import static dev.stagewise.kernel.Lanes.PANEL;

/**
 * Covers rows by units with tiles whose sums fit the registers. The tiles are written out in full,
 * because the compiler keeps only local variables in registers.
 */
abstract class PanelTiles extends NotInlined {
  /** With more than eight sums, the compiler now and then spills one, which halves the speed. */
  private static final int TILE_ROWS = 4;

  final void cover(
      float[] panels, int width, int units, float[] rows, int at, int count, float[] out) {
    int stride = Kernels.padded(width);
    if (count >= TILE_ROWS) {
      for (int k = 0; k < units; k += PANEL) {
        for (int i = 0; i < count; i += TILE_ROWS) {
          // A last, partial tile overlaps the one before it.
          int row = Math.min(i, count - TILE_ROWS);
          fourRows(
              panels,
              k * width,
              width,
              rows,
              at + row * stride,
              stride,
              out,
              row * units + k,
              units);
        }
      }
      return;
    }
    int k = 0;
    for (; k + 4 * PANEL <= units; k += 4 * PANEL) {
      for (int i = 0; i < count; i++) {
        fourPanels(panels, k * width, width, rows, at + i * stride, out, i * units + k);
      }
    }
    for (; k < units; k += PANEL) {
      for (int i = 0; i < count; i++) {
        onePanel(panels, k * width, width, rows, at + i * stride, out, i * units + k);
      }
    }
  }

  /** Four rows against one panel, so that each weight is loaded once for all of them. */
  abstract void fourRows(
      float[] panels,
      int panel,
      int width,
      float[] rows,
      int at,
      int stride,
      float[] out,
      int outAt,
      int units);

  /** One row against four panels: eight sums hide the latency of a multiply-add. */
  abstract void fourPanels(
      float[] panels, int panel, int width, float[] rows, int at, float[] out, int outAt);

  abstract void onePanel(
      float[] panels, int panel, int width, float[] rows, int at, float[] out, int outAt);
}
