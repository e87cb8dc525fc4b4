package dev.stagewise.data;

import dev.stagewise.codebook.Layout;
import dev.stagewise.settings.BadInputException;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.random.RandomGenerator;

/**
 * A grey or colour picture, and the way between it and patches. Patch values run from 0 to 255
 * whatever the picture's depth. Only {@link #putTiles} changes a picture.
 */
public final class Picture {
  /** The most pixels in a picture, which is held in memory whole. */
  public static final long MAX_PIXELS = 100_000_000;

  private final Shape shape;

  /** Row by row, with a pixel's channels side by side. */
  final char[] samples;

  /**
   * A picture's geometry.
   *
   * @param channels 1 for grey and 3 for RGB, plus 1 with alpha
   * @param depth the bits in a sample: 8 or 16
   */
  public record Shape(int width, int height, int channels, int depth) {
    public Shape {
      checkSize(width, height);
      if (channels < 1 || channels > 4 || (depth != 8 && depth != 16)) {
        throw new BadInputException("a picture needs 1 to 4 channels of 8 or 16 bits");
      }
    }

    public int pixels() {
      return width * height;
    }

    /** The channels apart from alpha. */
    public int colours() {
      return channels < 3 ? 1 : 3;
    }

    public boolean hasAlpha() {
      return channels > colours();
    }

    int maxSample() {
      return (1 << depth) - 1;
    }
  }

  /** A black picture. */
  public Picture(Shape shape) {
    this.shape = shape;
    this.samples = new char[shape.pixels() * shape.channels()];
  }

  /** The stored values of an image file, with no colour management. */
  public static Picture read(Path file) throws IOException {
    try (Input input = Input.open(file)) {
      return Images.read(input);
    } catch (BadInputException e) {
      throw e.at(file.toString());
    }
  }

  public static Picture of(BufferedImage image) {
    return Images.toPicture(image);
  }

  /** The picture whose {@link #tiles(Layout.Patch)} these are. */
  public static Picture fromTiles(Shape shape, Layout.Patch patch, float[] tiles) {
    Picture picture = new Picture(shape);
    picture.putTiles(patch, 0, picture.tileCount(patch), tiles);
    return picture;
  }

  /** As {@link OutputFile#create}, but also refuses a name that tells no picture format. */
  public static OutputFile createFile(Path file, Path... inputs) throws IOException {
    OutputFile output = OutputFile.create(file, inputs);
    if (!Images.canWrite(file)) {
      output.close();
      throw new BadInputException(
          file + ": a picture's name must end in .png, .jpg, .bmp, .gif or .tif");
    }
    return output;
  }

  /** Writes the format that the file's name tells, unless that would replace an input. */
  public void write(Path file, Path... inputs) throws IOException {
    try (OutputFile output = createFile(file, inputs)) {
      write(output);
      output.commit();
    }
  }

  /** Writes the format that the file's name tells, and leaves the commit to the caller. */
  public void write(OutputFile output) throws IOException {
    Images.write(toImage(), output);
  }

  public BufferedImage toImage() {
    return Images.toImage(this);
  }

  public Shape shape() {
    return shape;
  }

  /** This picture's luma (ITU-R BT.601), with no alpha. */
  public Picture grey() {
    Picture grey = new Picture(new Shape(shape.width, shape.height, 1, shape.depth));
    for (int pixel = 0, at = 0; pixel < grey.samples.length; pixel++, at += shape.channels) {
      grey.samples[pixel] =
          shape.colours() == 1
              ? samples[at]
              : (char)
                  ((299 * samples[at] + 587 * samples[at + 1] + 114 * samples[at + 2] + 500)
                      / 1000);
    }
    return grey;
  }

  /** Square patches with this picture's colours. */
  public Layout.Patch patch(int side) {
    return new Layout.Patch(side, side, shape.colours());
  }

  /**
   * The tiles that cover this picture. Channels that a patch has no room for, such as alpha or the
   * colours under a grey patch, are further layers of tiles.
   */
  public int tileCount(Layout.Patch patch) {
    return across(patch) * down(patch) * layers(patch).length;
  }

  /** All tiles, row by row. Tiles at the edges repeat the last pixel. */
  public float[] tiles(Layout.Patch patch) {
    return tiles(patch, 0, tileCount(patch));
  }

  /** {@code count x patch.dimension()} values, from tile {@code first} on. */
  public float[] tiles(Layout.Patch patch, int first, int count) {
    float[] values = new float[Math.multiplyExact(count, patch.dimension())];
    int[][] layers = layers(patch);
    int across = across(patch);
    int perLayer = across * down(patch);
    for (int i = 0; i < count; i++) {
      int tile = (first + i) % perLayer;
      int left = tile % across * patch.width();
      int top = tile / across * patch.height();
      copy(patch, layers[(first + i) / perLayer], left, top, values, i * patch.dimension());
    }
    return values;
  }

  /** {@code count x patch.dimension()} values, from random places. */
  public float[] randomPatches(Layout.Patch patch, int count, RandomGenerator random) {
    float[] values = new float[Math.multiplyExact(count, patch.dimension())];
    int[][] layers = layers(patch);
    for (int i = 0; i < count; i++) {
      int left = random.nextInt(Math.max(1, shape.width - patch.width() + 1));
      int top = random.nextInt(Math.max(1, shape.height - patch.height() + 1));
      copy(patch, layers[random.nextInt(layers.length)], left, top, values, i * patch.dimension());
    }
    return values;
  }

  /** Paints tiles from number {@code first} on, rounded, clamped and cropped. */
  public void putTiles(Layout.Patch patch, int first, int count, float[] values) {
    int[][] layers = layers(patch);
    int across = across(patch);
    int perLayer = across * down(patch);
    if (first + count > perLayer * layers.length) {
      throw new BadInputException("there are more tiles than the picture has room for");
    }
    for (int i = 0; i < count; i++) {
      int tile = (first + i) % perLayer;
      int left = tile % across * patch.width();
      int top = tile / across * patch.height();
      paint(patch, layers[(first + i) / perLayer], left, top, values, i * patch.dimension());
    }
  }

  /** The peak signal-to-noise ratio against a picture of the same shape, in dB. */
  public double psnr(Picture other) {
    if (!shape.equals(other.shape)) {
      throw new IllegalArgumentException(shape + " differs from " + other.shape);
    }
    double sum = 0;
    for (int i = 0; i < samples.length; i++) {
      double difference = samples[i] - other.samples[i];
      sum += difference * difference;
    }
    return 20 * Math.log10(shape.maxSample()) - 10 * Math.log10(sum / samples.length);
  }

  static void checkSize(int width, int height) {
    if (width < 1 || height < 1 || (long) width * height > MAX_PIXELS) {
      throw new BadInputException(
          "a picture of " + width + " x " + height + " is past the limit of 100 megapixels");
    }
  }

  private void copy(Layout.Patch patch, int[] layer, int left, int top, float[] values, int to) {
    float unit = shape.maxSample() / 255f;
    int at = to;
    for (int y = top; y < top + patch.height(); y++) {
      int row = Math.min(y, shape.height - 1) * shape.width;
      for (int x = left; x < left + patch.width(); x++) {
        int pixel = (row + Math.min(x, shape.width - 1)) * shape.channels;
        for (int channel : layer) {
          values[at++] = samples[pixel + channel] / unit;
        }
      }
    }
  }

  private void paint(Layout.Patch patch, int[] layer, int left, int top, float[] values, int from) {
    float unit = shape.maxSample() / 255f;
    boolean repeatsOneChannel = layer.length == 3 && layer[0] == layer[1];
    for (int y = 0; y < Math.min(patch.height(), shape.height - top); y++) {
      for (int x = 0; x < Math.min(patch.width(), shape.width - left); x++) {
        int pixel = ((top + y) * shape.width + left + x) * shape.channels;
        int at = from + (y * patch.width() + x) * layer.length;
        for (int c = 0; c < layer.length; c++) {
          float value =
              repeatsOneChannel
                  ? (values[at] + values[at + 1] + values[at + 2]) / 3
                  : values[at + c];
          samples[pixel + layer[c]] = (char) Math.round(Math.max(0, Math.min(255, value)) * unit);
        }
      }
    }
  }

  /** For each layer of tiles, the picture's channel behind each of the patch's. */
  private int[][] layers(Layout.Patch patch) {
    if (patch.channels() != 1 && patch.channels() != 3) {
      throw new BadInputException("a patch has 1 or 3 channels, not " + patch.channels());
    }
    boolean together = patch.channels() == 3 && shape.colours() == 3;
    int[][] layers = new int[together ? shape.channels - 2 : shape.channels][patch.channels()];
    for (int layer = 0; layer < layers.length; layer++) {
      for (int c = 0; c < patch.channels(); c++) {
        layers[layer][c] = !together ? layer : layer == 0 ? c : 3;
      }
    }
    return layers;
  }

  private int across(Layout.Patch patch) {
    return (shape.width + patch.width() - 1) / patch.width();
  }

  private int down(Layout.Patch patch) {
    return (shape.height + patch.height() - 1) / patch.height();
  }
}
