package dev.stagewise.codebook;

/** The sizes past which input is refused. */
public final class Limits {
  /** Values in one vector. */
  public static final int DIMENSION = 65_536;

  public static final int STAGES = 1024;

  /** Units in one stage. */
  public static final int UNITS = 65_536;

  /** Weights in one model, over all stages. */
  public static final int WEIGHTS = 1 << 26;

  public static final int BEAM = 256;

  /** The size of a value; squared distances between such vectors still fit a float. */
  @SuppressWarnings("FloatingPointLiteralPrecision")
  public static final float MAGNITUDE = 1e16f;

  private Limits() {}
}
