package dev.stagewise.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Grid;
import dev.stagewise.codebook.Layout;
import dev.stagewise.codebook.Stage;
import dev.stagewise.codebook.Weights;
import dev.stagewise.learn.Lessons;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightPicturesTest {
  @Test
  void aPatchIsDrawnAsItsPixels() {
    Layout layout = new Layout(List.of(), 1, null, new Layout.Patch(2, 1, 3));
    Stage unit = Stage.of(1, new float[] {255, 0, 0, 0, 0, 255});
    BufferedImage image = WeightPictures.tiles(new Codebook(Weights.of(List.of(unit)), layout));
    assertThat(image.getRGB(15, 15)).isEqualTo(Color.RED.getRGB());
    assertThat(image.getRGB(30, 15)).isEqualTo(Color.BLUE.getRGB());
  }

  @ParameterizedTest
  @CsvSource({"1024,2,64", "1,20000,3", "2,4,65536", "3,1,1", "8,256,128"})
  void tilesStaySmallWhateverTheModel(int stages, int units, int width) {
    Stage stage = Stage.of(units, new float[units * width]);
    BufferedImage image =
        WeightPictures.tiles(
            new Codebook(Weights.of(Collections.nCopies(stages, stage)), Layout.PLAIN));
    assertThat(Math.max(image.getWidth(), image.getHeight())).isBetween(20, 1200);
  }

  @Test
  void aMapsTilesLieOnItsGrid() {
    BufferedImage tall =
        WeightPictures.tiles(Lessons.codebook(Lessons.learner("learner=som grid=11x7", 64)));
    assertThat(tall.getHeight() / (double) tall.getWidth()).isCloseTo(11 / 7.0, within(0.05));
  }

  @Test
  void theUMatrixAveragesOverEachUnitsNeighbours() {
    Stage stage = Stage.of(9, new float[] {0, 0, 0, 0, 12, 0, 0, 0, 0});
    assertThat(MapPictures.neighbourDistances(new Grid(3, 3, false), stage))
        .containsExactly(0, 4, 0, 4, 12, 4, 0, 4, 0);
    assertThat(MapPictures.neighbourDistances(new Grid(3, 3, true), stage))
        .containsExactly(0, 3, 4, 2.4, 12, 4, 0, 3, 4);
  }

  @Test
  void theBusiestUnitIsDarkest() {
    BufferedImage image = MapPictures.hits(new Grid(1, 2, false), new long[] {0, 9});
    assertThat(image.getRGB(36, 36)).isEqualTo(Color.WHITE.getRGB());
    assertThat(new Color(image.getRGB(84, 36)).getRed()).isLessThan(30);
  }

  @Test
  void aCompassPointsUpForPositiveY() {
    BufferedImage image =
        CompassPlot.of(List.of(Stage.of(1, new float[] {0, 0.1f})), new float[] {-5, 0});
    assertThat(image.getRGB(180, 80) & 0xFFFFFF).isEqualTo(0xD62728);
    assertThat(image.getRGB(80, 180)).isEqualTo(Color.BLACK.getRGB());
  }
}
