package dev.stagewise.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagewise.codebook.Layout;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PictureTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1,8", "2,8", "3,8", "4,8", "1,16", "3,16", "4,16"})
  void survivesPngAndTilesOfEitherKind(int channels, int depth) throws IOException {
    Picture picture = noise(new Picture.Shape(11, 5, channels, depth));
    picture.write(folder.resolve("p.png"));
    Picture read = Picture.read(folder.resolve("p.png"));
    assertThat(read.shape()).isEqualTo(picture.shape());
    assertThat(read.samples).isEqualTo(picture.samples);
    for (Layout.Patch patch :
        new Layout.Patch[] {new Layout.Patch(4, 3, 1), new Layout.Patch(8, 8, 3)}) {
      assertThat(Picture.fromTiles(read.shape(), patch, read.tiles(patch)).samples)
          .isEqualTo(picture.samples);
    }
  }

  @Test
  void greyKeepsItsStoredValuesAndEdgesRepeat() throws IOException {
    BufferedImage image = new BufferedImage(3, 1, BufferedImage.TYPE_BYTE_GRAY);
    image.getRaster().setPixels(0, 0, 3, 1, new int[] {10, 100, 200});
    ImageIO.write(image, "png", folder.resolve("g.png").toFile());
    assertThat(Read.all(folder.resolve("g.png"), "patch-size", "2").values())
        .containsExactly(10, 100, 10, 100, 200, 200, 200, 200);
  }

  @Test
  void aPaletteGivesItsColoursAndOpaqueAlphaIsDropped() {
    IndexColorModel palette =
        new IndexColorModel(1, 2, new byte[] {1, 4}, new byte[] {2, 5}, new byte[] {3, 6});
    BufferedImage indexed = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_BINARY, palette);
    indexed.getRaster().setSample(0, 0, 0, 1);
    assertThat(Picture.of(indexed).samples).containsExactly('\4', '\5', '\6', '\1', '\2', '\3');
    BufferedImage opaque = new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB);
    opaque.setRGB(0, 0, 0xff010203);
    assertThat(Picture.of(opaque).samples).containsExactly('\1', '\2', '\3');
  }

  @ParameterizedTest
  @ValueSource(strings = {"p.png", "p.jpg"})
  void aPictureCutShortIsRefused(String name) throws IOException {
    Path file = folder.resolve(name);
    noise(new Picture.Shape(64, 64, 3, 8)).write(file);
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length * 2 / 3));
    assertThatThrownBy(() -> Picture.read(file)).hasMessageContaining(name + ": the picture is");
  }

  @Test
  void aPngTooShortForItsSizeIsRefusedUnreadButABlankOneIsNot() throws IOException {
    Path file = folder.resolve("p.png");
    ImageIO.write(
        new BufferedImage(2000, 2000, BufferedImage.TYPE_BYTE_BINARY), "png", file.toFile());
    assertThat(Picture.read(file).shape().pixels()).isEqualTo(4_000_000);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
    assertThatThrownBy(() -> Picture.read(file)).hasMessageEndingWith("the picture is cut short");
  }

  private static Picture noise(Picture.Shape shape) {
    Picture picture = new Picture(shape);
    SplittableRandom random = new SplittableRandom(3);
    for (int i = 0; i < picture.samples.length; i++) {
      picture.samples[i] = (char) random.nextInt(1 << shape.depth());
    }
    return picture;
  }
}
