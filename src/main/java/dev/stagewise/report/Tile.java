package dev.stagewise.report;

import dev.stagewise.codebook.Layout;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;

/**
 * How one vector is drawn: a patch as its pixels, anything else as coloured cells, blue below zero
 * and red above.
 *
 * @param across the cells in a line
 * @param down the lines
 */
record Tile(Style style, int dimension, int across, int down) {
  private static final int LONGEST_STRIP = 32;
  private static final int LEAST_SQUARE = 16;
  private static final int LONGEST_SIDE = 64;

  enum Style {
    GREY,
    COLOUR,
    /** Values run along the lines. */
    CELLS,
    /** A line for each field, with time running to the right. */
    WINDOW
  }

  /** The values that get the darkest and the lightest shade. */
  record Range(float low, float high) {

    /** The range of the first {@code length} values. */
    static Range of(float[] values, int length) {
      float low = Float.MAX_VALUE;
      float high = -Float.MAX_VALUE;
      for (int i = 0; i < length; i++) {
        low = Math.min(low, values[i]);
        high = Math.max(high, values[i]);
      }
      return new Range(low, high);
    }

    Range aboutZero() {
      float size = Math.max(Math.abs(low), Math.abs(high));
      return new Range(-size, size);
    }

    /** From 0 to 1; a half if the range is empty. */
    float place(float value) {
      return high > low ? Math.max(0, Math.min(1, (value - low) / (high - low))) : 0.5f;
    }
  }

  static Tile of(Layout layout, int dimension) {
    Layout.Patch patch = layout.patch();
    if (patch != null && (patch.channels() == 1 || patch.channels() == 3)) {
      Style style = patch.channels() == 1 ? Style.GREY : Style.COLOUR;
      return new Tile(style, dimension, patch.width(), patch.height());
    }
    if (layout.window() > 1) {
      return new Tile(Style.WINDOW, dimension, layout.window(), dimension / layout.window());
    }
    int side = (int) Math.ceil(Math.sqrt(dimension));
    boolean square = side * side == dimension && dimension >= LEAST_SQUARE;
    int across = square || dimension > LONGEST_STRIP ? side : dimension;
    return new Tile(Style.CELLS, dimension, across, (dimension + across - 1) / across);
  }

  private boolean isPatch() {
    return style == Style.GREY || style == Style.COLOUR;
  }

  /** In pixels. */
  int width() {
    return pixels(across);
  }

  int height() {
    return down == 1 && !isPatch() ? 16 : pixels(down);
  }

  /** The vector at {@code values[at]}, at one pixel a cell. */
  BufferedImage cells(float[] values, int at, Range range) {
    Range shades = isPatch() ? range : range.aboutZero();
    BufferedImage image = Canvas.blank(across, down);
    int channels = style == Style.COLOUR ? 3 : 1;
    for (int cell = 0; cell < dimension / channels; cell++) {
      int from = at + cell * channels;
      float first = shades.place(values[from]);
      int colour =
          switch (style) {
            case GREY -> Canvas.rgb(first, first, first);
            case COLOUR ->
                Canvas.rgb(first, shades.place(values[from + 1]), shades.place(values[from + 2]));
            case CELLS, WINDOW -> Canvas.blueToRed(first);
          };
      if (style == Style.WINDOW) {
        image.setRGB(cell / down, cell % down, colour);
      } else {
        image.setRGB(cell % across, cell / across, colour);
      }
    }
    return image;
  }

  void draw(Graphics2D pen, int left, int top, float[] values, int at, Range range) {
    pen.drawImage(cells(values, at, range), left, top, width(), height(), null);
  }

  private int pixels(int cells) {
    int zoom = Math.max(1, Math.min(12, (isPatch() || down > 1 ? 32 : 64) / across));
    return Math.min(cells * Math.min(zoom, Math.max(1, LONGEST_SIDE / down)), 2 * LONGEST_SIDE);
  }
}
