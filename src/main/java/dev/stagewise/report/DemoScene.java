package dev.stagewise.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.LinearGradientPaint;
import java.awt.RadialGradientPaint;
import java.awt.RenderingHints;
import java.awt.geom.Area;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Random;

/** The demo's own picture: balloons over a lake, with gradients, edges and fine texture. */
public final class DemoScene {
  private static final int WIDTH = 640;
  private static final int HEIGHT = 480;
  private static final int SHORE = 320;

  private final BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
  private final Graphics2D pen = image.createGraphics();
  private final Random random = new Random(12);

  private DemoScene() {}

  public static BufferedImage draw() {
    DemoScene scene = new DemoScene();
    scene.pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    scene.sky();
    scene.ridge(225, 95, 0xa86a9a, 0xf0a58c);
    scene.ridge(262, 70, 0x6c4a8c, 0xb9708f);
    scene.ridge(298, 42, 0x37356e, 0x5d4680);
    for (int i = 0; i < 130; i++) {
      scene.pine(scene.random.nextDouble(WIDTH), SHORE + 2, scene.random.nextDouble(9, 24));
    }
    scene.balloon(185, 112, 52, 0xe63946, 0xfff1d6);
    scene.balloon(520, 78, 27, 0x1b9aaa, 0xffd166);
    scene.balloon(312, 178, 14, 0xffd166, 0xef6f3c);
    scene.lake();
    scene.bank();
    scene.pen.dispose();
    return scene.image;
  }

  private void sky() {
    Color[] dusk = {
      new Color(0x1b2a66), new Color(0x6a4c9c), new Color(0xf4826e), new Color(0xffd98a)
    };
    pen.setPaint(new LinearGradientPaint(0, 0, 0, 260, new float[] {0, 0.35f, 0.72f, 1}, dusk));
    pen.fillRect(0, 0, WIDTH, SHORE);
    Color[] sun = {
      new Color(0xfffdf0), new Color(0xfff3c4), new Color(255, 205, 130, 150), clear(0xffb07a)
    };
    pen.setPaint(new RadialGradientPaint(425, 185, 170, new float[] {0, 0.17f, 0.19f, 1}, sun));
    pen.fillRect(0, 0, WIDTH, SHORE);
  }

  private void ridge(int base, double relief, int top, int foot) {
    double[] heights = new double[257];
    heights[0] = random.nextDouble(-relief, 0) / 2;
    double roughness = relief;
    for (int step = 64; step >= 1; step /= 2, roughness *= 0.52) {
      for (int i = step; i < heights.length; i += step == 64 ? step : 2 * step) {
        double between = step == 64 ? 0 : (heights[i - step] + heights[i + step]) / 2;
        heights[i] = between + random.nextDouble(-0.6, 0.4) * roughness;
      }
    }
    Path2D outline = new Path2D.Double();
    outline.moveTo(0, SHORE);
    for (int i = 0; i < heights.length; i++) {
      outline.lineTo(i * WIDTH / 256.0, base + heights[i]);
    }
    outline.lineTo(WIDTH, SHORE);
    pen.setPaint(
        new GradientPaint(0, base - (float) relief / 2, new Color(top), 0, SHORE, new Color(foot)));
    pen.fill(outline);
  }

  private void pine(double x, double ground, double height) {
    pen.setColor(new Color(0x12, 0x1c + random.nextInt(14), 0x34 + random.nextInt(12)));
    pen.fill(new Rectangle2D.Double(x - height / 60, ground - height / 4, height / 30, height / 4));
    for (int tier = 0; tier < 8; tier++) {
      double tip = ground - height * (1 - tier * 0.095);
      double reach = height * (0.05 + tier * 0.022) * random.nextDouble(0.85, 1.15);
      Path2D boughs = new Path2D.Double();
      boughs.moveTo(x, tip);
      boughs.lineTo(x + reach, tip + height * 0.22);
      boughs.lineTo(x, tip + height * 0.18);
      boughs.lineTo(x - reach, tip + height * 0.22);
      pen.fill(boughs);
    }
  }

  private void balloon(double x, double y, double radius, int first, int second) {
    double mouth = y + 1.35 * radius;
    pen.setColor(new Color(0x3b2418));
    pen.setStroke(new BasicStroke((float) radius / 45));
    for (int side = -1; side <= 1; side += 2) {
      pen.draw(
          new Line2D.Double(x + side * radius / 5, mouth, x + side * radius / 9, y + 1.6 * radius));
    }
    pen.fill(new Rectangle2D.Double(x - radius / 8, y + 1.58 * radius, radius / 4, radius / 5));
    for (int gore = 0; gore < 5; gore++) {
      pen.setColor(new Color(gore % 2 == 0 ? first : second));
      pen.fill(envelope(x, y, radius, Math.cos(gore * Math.PI / 9 + (gore == 0 ? 0 : 0.05))));
    }
    pen.setPaint(
        new GradientPaint(
            (float) (x - radius),
            0,
            new Color(30, 20, 70, 130),
            (float) (x + radius / 3),
            0,
            clear(0x1e1446)));
    pen.fill(envelope(x, y, radius, 1));
  }

  /** A balloon's outline, narrowed to {@code share} of its width. */
  private static Area envelope(double x, double y, double radius, double share) {
    double half = radius * share;
    Path2D neck = new Path2D.Double();
    neck.moveTo(x - half * 0.82, y + radius * 0.57);
    neck.lineTo(x - half / 5, y + 1.35 * radius);
    neck.lineTo(x + half / 5, y + 1.35 * radius);
    neck.lineTo(x + half * 0.82, y + radius * 0.57);
    Area shape = new Area(new Ellipse2D.Double(x - half, y - radius, 2 * half, 2 * radius));
    shape.add(new Area(neck));
    return shape;
  }

  private void lake() {
    for (int y = SHORE; y < HEIGHT; y++) {
      int depth = y - SHORE;
      double ripple = Math.sin(Math.sqrt(depth) * 11) * (1 + depth / 30.0);
      for (int x = 0; x < WIDTH; x++) {
        int across = (int) Math.round(x + ripple * (1 + Math.sin(x / 23.0 + depth / 5.0)));
        int mirrored = SHORE - 1 - depth * 3 / 2;
        image.setRGB(x, y, image.getRGB(Math.max(0, Math.min(WIDTH - 1, across)), mirrored));
      }
    }
    pen.setPaint(
        new GradientPaint(
            0, SHORE, new Color(40, 70, 130, 50), 0, HEIGHT, new Color(15, 35, 90, 140)));
    pen.fillRect(0, SHORE, WIDTH, HEIGHT - SHORE);
  }

  private void bank() {
    pen.setColor(new Color(0x0f1830));
    pen.fill(new Ellipse2D.Double(-190, 438, 400, 130));
    pine(28, 452, 215);
    pine(92, 456, 140);
    pine(138, 464, 78);
  }

  private static Color clear(int rgb) {
    return new Color(rgb, true);
  }
}
