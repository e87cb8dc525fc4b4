package dev.stagewise.report;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Grid;
import dev.stagewise.codebook.Layout;
import dev.stagewise.codebook.Stage;
import java.awt.image.BufferedImage;
import java.util.List;

/** Draws units as tiles. A picture stays near a megapixel, whatever the model's size. */
public final class WeightPictures {
  private static final int WIDTH = 1100;
  private static final int HEIGHT = 900;
  private static final int GAP = 2;
  private static final int MARGIN = 12;

  private WeightPictures() {}

  /**
   * The units of each stage side by side, and the stages in reading order, as far as they fit. Each
   * stage is shaded on its own scale. A map's units lie on its grid.
   */
  public static BufferedImage tiles(Codebook codebook) {
    Grid grid = codebook.weights().grid();
    List<Stage> stages = codebook.weights().stages();
    boolean whole = codebook.weights().groups().count() == 1;
    Layout layout = whole ? codebook.layout() : Layout.PLAIN;
    if (grid != null) {
      return onGrid(grid, stages.get(0), Tile.of(layout, stages.get(0).width()));
    }
    int widest = stages.stream().mapToInt(Stage::width).max().orElseThrow();
    int units = codebook.weights().mostUnits();
    Tile frame = Tile.of(layout, widest);
    int stepX = frame.width() + GAP;
    int stepY = frame.height() + GAP;
    int across = Math.min(units, WIDTH / stepX);
    int lines =
        Math.max(1, Math.min((units + across - 1) / across, HEIGHT / stepY / stages.size()));
    int blockWidth = across * stepX - GAP + MARGIN;
    int blockHeight = lines * stepY - GAP + MARGIN;
    int columns =
        Math.max(1, Math.min((int) Math.ceil(Math.sqrt(stages.size())), WIDTH / blockWidth));
    int rows = Math.min((stages.size() + columns - 1) / columns, HEIGHT / blockHeight + 1);
    return Canvas.drawn(
        columns * blockWidth + MARGIN,
        rows * blockHeight + MARGIN,
        pen -> {
          for (int s = 0; s < Math.min(stages.size(), rows * columns); s++) {
            Stage stage = stages.get(s);
            Tile tile = Tile.of(layout, stage.width());
            int shown = Math.min(stage.units(), across * lines);
            Tile.Range range = Tile.Range.of(stage.weights(), shown * stage.width());
            for (int unit = 0; unit < shown; unit++) {
              tile.draw(
                  pen,
                  MARGIN + s % columns * blockWidth + unit % across * stepX,
                  MARGIN + s / columns * blockHeight + unit / across * stepY,
                  stage.weights(),
                  unit * stage.width(),
                  s == 0 ? range : range.aboutZero());
            }
          }
        });
  }

  private static BufferedImage onGrid(Grid grid, Stage stage, Tile tile) {
    Tile.Range range = Tile.Range.of(stage.weights(), stage.weights().length);
    double stepX = tile.width() + GAP;
    double stepY = Math.max(tile.height(), tile.width() / 2) + GAP;
    double width = (grid.columns() + (grid.hexagonal() ? 0.5 : 0)) * stepX + GAP;
    double height = grid.rows() * stepY + GAP;
    double zoom = Math.min(1, WIDTH / Math.max(width, height));
    return Canvas.drawn(
        (int) Math.ceil(width * zoom),
        (int) Math.ceil(height * zoom),
        pen -> {
          pen.scale(zoom, zoom);
          for (int unit = 0; unit < stage.units(); unit++) {
            pen.drawImage(
                tile.cells(stage.weights(), unit * stage.width(), range),
                (int) (GAP + grid.x(unit) * stepX),
                (int) (GAP + grid.row(unit) * stepY),
                (int) stepX - GAP,
                (int) stepY - GAP,
                null);
          }
        });
  }
}
