package dev.stagewise.data;

import dev.stagewise.settings.BadInputException;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/**
 * Pictures to and from ImageIO. Samples go through rasters, because {@code getRGB} would apply a
 * gamma to grey.
 */
final class Images {
  private static final String CUT_SHORT = "the picture is cut short";

  /** Deflate packs at most 1,032 bytes into one, and a byte holds at most eight pixels. */
  private static final int MOST_PNG_PIXELS_A_BYTE = 8 * 1032;

  private Images() {}

  static Picture read(InputStream input) throws IOException {
    try (ImageInputStream stream = new MemoryCacheImageInputStream(input)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
      if (!readers.hasNext()) {
        throw new BadInputException("is not a PNG, JPEG, BMP, GIF or TIFF picture");
      }
      return toPicture(decode(readers.next(), stream));
    }
  }

  static boolean canWrite(Path file) {
    return ImageIO.getImageWritersByFormatName(Format.ending(file)).hasNext();
  }

  static void write(BufferedImage image, OutputFile output) throws IOException {
    String ending = Format.ending(output.path());
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(output.stream())) {
      if (!ImageIO.write(image, ending, stream)) {
        throw new BadInputException(
            output.path() + ": ." + ending + " cannot hold this picture; use .png");
      }
    }
  }

  static Picture toPicture(BufferedImage image) {
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    int depth = model instanceof IndexColorModel ? 8 : model.getComponentSize(0);
    if ((space != ColorSpace.TYPE_GRAY && space != ColorSpace.TYPE_RGB)
        || depth > 16
        || model.getTransferType() == DataBuffer.TYPE_SHORT) {
      throw new BadInputException(
          "the picture is not grey or RGB with unsigned samples of up to 16 bits; save it as PNG");
    }
    int width = image.getWidth();
    int bands = model.getNumComponents();
    int colours = isGrey(model) ? 1 : 3;
    int[] row = new int[width * bands];
    int channels = colours + (hasTransparency(image, row) ? 1 : 0);
    Picture picture =
        new Picture(new Picture.Shape(width, image.getHeight(), channels, depth > 8 ? 16 : 8));
    for (int y = 0; y < image.getHeight(); y++) {
      readRow(image, y, row);
      for (int c = 0; c < channels; c++) {
        int band = c < colours ? c : bands - 1;
        float stretch = picture.shape().maxSample() / (float) maxSample(model, band);
        for (int x = 0; x < width; x++) {
          picture.samples[(y * width + x) * channels + c] =
              (char) Math.round(row[x * bands + band] * stretch);
        }
      }
    }
    return picture;
  }

  static BufferedImage toImage(Picture picture) {
    Picture.Shape shape = picture.shape();
    ColorModel model =
        new ComponentColorModel(
            ColorSpace.getInstance(shape.colours() == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
            shape.hasAlpha(),
            false,
            shape.hasAlpha() ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            shape.depth() == 8 ? DataBuffer.TYPE_BYTE : DataBuffer.TYPE_USHORT);
    WritableRaster raster = model.createCompatibleWritableRaster(shape.width(), shape.height());
    int[] row = new int[shape.width() * shape.channels()];
    for (int y = 0; y < shape.height(); y++) {
      for (int i = 0; i < row.length; i++) {
        row[i] = picture.samples[y * row.length + i];
      }
      raster.setPixels(0, y, shape.width(), 1, row);
    }
    return new BufferedImage(model, raster, false, null);
  }

  private static BufferedImage decode(ImageReader reader, ImageInputStream stream)
      throws IOException {
    List<String> warnings = new ArrayList<>();
    try {
      reader.setInput(stream, true, true);
      reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
      Picture.checkSize(reader.getWidth(0), reader.getHeight(0));
      if (reader.getFormatName().equals("png")
          && !holds(stream, reader.getWidth(0) * reader.getHeight(0) / MOST_PNG_PIXELS_A_BYTE)) {
        throw new BadInputException(CUT_SHORT);
      }
      BufferedImage image = reader.read(0);
      // The JPEG reader only warns of a file that is cut short, and fills the rest with grey.
      if (warnings.stream().anyMatch(warning -> warning.startsWith("Truncated"))) {
        throw new BadInputException(CUT_SHORT);
      }
      return image;
    } catch (BadInputException e) {
      throw e;
    } catch (IIOException | RuntimeException e) {
      throw new BadInputException("the picture is damaged (" + e.getMessage() + ")", e);
    } finally {
      reader.dispose();
    }
  }

  /** Whether there is a byte at that place. The stream stays where it was. */
  private static boolean holds(ImageInputStream stream, long place) throws IOException {
    long at = stream.getStreamPosition();
    stream.seek(Math.max(at, place));
    boolean holds = stream.read() >= 0;
    stream.seek(at);
    return holds;
  }

  /** One row's samples, with as many bands as the colour model has components. */
  private static void readRow(BufferedImage image, int y, int[] row) {
    image.getRaster().getPixels(0, y, image.getWidth(), 1, row);
    if (image.getColorModel() instanceof IndexColorModel palette) {
      int bands = palette.getNumComponents();
      for (int x = image.getWidth() - 1; x >= 0; x--) {
        int rgba = Integer.rotateLeft(palette.getRGB(row[x]), 8);
        for (int band = 0; band < bands; band++) {
          row[x * bands + band] = (rgba >>> (24 - 8 * band)) & 0xff;
        }
      }
    }
  }

  private static boolean hasTransparency(BufferedImage image, int[] row) {
    ColorModel model = image.getColorModel();
    int bands = model.getNumComponents();
    int opaque = maxSample(model, bands - 1);
    for (int y = 0; model.hasAlpha() && y < image.getHeight(); y++) {
      readRow(image, y, row);
      for (int at = bands - 1; at < row.length; at += bands) {
        if (row[at] != opaque) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isGrey(ColorModel model) {
    if (model instanceof IndexColorModel palette) {
      for (int i = 0; i < palette.getMapSize(); i++) {
        if (palette.getRed(i) != palette.getGreen(i) || palette.getRed(i) != palette.getBlue(i)) {
          return false;
        }
      }
      return true;
    }
    return model.getNumColorComponents() == 1;
  }

  private static int maxSample(ColorModel model, int band) {
    return model instanceof IndexColorModel ? 255 : (1 << model.getComponentSize(band)) - 1;
  }
}
