package dev.stagewise.kernel;

import static dev.stagewise.kernel.Lanes.LANES;
import static dev.stagewise.kernel.Lanes.PANEL;
import static dev.stagewise.kernel.Lanes.SPECIES;
import static dev.stagewise.kernel.Lanes.addSquare;
import static dev.stagewise.kernel.Lanes.all;
import static dev.stagewise.kernel.Lanes.known;
import static dev.stagewise.kernel.Lanes.load;
import static dev.stagewise.kernel.Lanes.small;

import jdk.incubator.vector.FloatVector;

/** Squared distances of rows and units. */
final class VectorDistances extends PanelTiles {

  @Override
  void fourRows(
      float[] panels,
      int panel,
      int width,
      float[] rows,
      int at,
      int stride,
      float[] out,
      int outAt,
      int units) {
    FloatVector s00 = FloatVector.zero(SPECIES);
    FloatVector s01 = s00;
    FloatVector s10 = s00;
    FloatVector s11 = s00;
    FloatVector s20 = s00;
    FloatVector s21 = s00;
    FloatVector s30 = s00;
    FloatVector s31 = s00;
    for (int j = 0; j < width; j++) {
      int w = small(panel + j * PANEL);
      FloatVector w0 = load(panels, w);
      FloatVector w1 = load(panels, w + LANES);
      FloatVector x = all(SPECIES, rows[at + j]);
      s00 = addSquare(w0.sub(x), s00);
      s01 = addSquare(w1.sub(x), s01);
      x = all(SPECIES, rows[at + stride + j]);
      s10 = addSquare(w0.sub(x), s10);
      s11 = addSquare(w1.sub(x), s11);
      x = all(SPECIES, rows[at + 2 * stride + j]);
      s20 = addSquare(w0.sub(x), s20);
      s21 = addSquare(w1.sub(x), s21);
      x = all(SPECIES, rows[at + 3 * stride + j]);
      s30 = addSquare(w0.sub(x), s30);
      s31 = addSquare(w1.sub(x), s31);
    }
    known(SPECIES, s00).intoArray(out, outAt);
    known(SPECIES, s01).intoArray(out, outAt + LANES);
    known(SPECIES, s10).intoArray(out, outAt + units);
    known(SPECIES, s11).intoArray(out, outAt + units + LANES);
    known(SPECIES, s20).intoArray(out, outAt + 2 * units);
    known(SPECIES, s21).intoArray(out, outAt + 2 * units + LANES);
    known(SPECIES, s30).intoArray(out, outAt + 3 * units);
    known(SPECIES, s31).intoArray(out, outAt + 3 * units + LANES);
  }

  @Override
  void fourPanels(
      float[] panels, int panel, int width, float[] rows, int at, float[] out, int outAt) {
    FloatVector s0 = FloatVector.zero(SPECIES);
    FloatVector s1 = s0;
    FloatVector s2 = s0;
    FloatVector s3 = s0;
    FloatVector s4 = s0;
    FloatVector s5 = s0;
    FloatVector s6 = s0;
    FloatVector s7 = s0;
    int size = PANEL * width;
    for (int j = 0; j < width; j++) {
      int w = small(panel + j * PANEL);
      FloatVector x = all(SPECIES, rows[at + j]);
      s0 = addSquare(load(panels, w).sub(x), s0);
      s1 = addSquare(load(panels, w + LANES).sub(x), s1);
      s2 = addSquare(load(panels, w + size).sub(x), s2);
      s3 = addSquare(load(panels, w + size + LANES).sub(x), s3);
      s4 = addSquare(load(panels, w + 2 * size).sub(x), s4);
      s5 = addSquare(load(panels, w + 2 * size + LANES).sub(x), s5);
      s6 = addSquare(load(panels, w + 3 * size).sub(x), s6);
      s7 = addSquare(load(panels, w + 3 * size + LANES).sub(x), s7);
    }
    known(SPECIES, s0).intoArray(out, outAt);
    known(SPECIES, s1).intoArray(out, outAt + LANES);
    known(SPECIES, s2).intoArray(out, outAt + 2 * LANES);
    known(SPECIES, s3).intoArray(out, outAt + 3 * LANES);
    known(SPECIES, s4).intoArray(out, outAt + 4 * LANES);
    known(SPECIES, s5).intoArray(out, outAt + 5 * LANES);
    known(SPECIES, s6).intoArray(out, outAt + 6 * LANES);
    known(SPECIES, s7).intoArray(out, outAt + 7 * LANES);
  }

  @Override
  void onePanel(
      float[] panels, int panel, int width, float[] rows, int at, float[] out, int outAt) {
    FloatVector s0 = FloatVector.zero(SPECIES);
    FloatVector s1 = s0;
    for (int j = 0; j < width; j++) {
      int w = small(panel + j * PANEL);
      FloatVector x = all(SPECIES, rows[at + j]);
      s0 = addSquare(load(panels, w).sub(x), s0);
      s1 = addSquare(load(panels, w + LANES).sub(x), s1);
    }
    known(SPECIES, s0).intoArray(out, outAt);
    known(SPECIES, s1).intoArray(out, outAt + LANES);
  }
}
