package dev.stagewise.kernel;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * This machine's vectors, and the one-line operations that all vector loops share.
 *
 * <p>Give the Vector API only vectors that are {@link #known}, or computed from such, as receivers
 * and as arguments. Of any other, such as a sum that a loop carries, Java 17's compiler guesses the
 * class from a profile that all callers share. Where that profile is still empty, or two widths
 * have mixed in it as with AVX-512, it boxes them all at a tenth of the speed.
 */
final class Lanes {
  /** The widest that integers and floats both have. */
  static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

  static final VectorSpecies<Integer> INTS = SPECIES.withLanes(int.class);
  static final VectorSpecies<Short> HALVES = SPECIES.withLanes(short.class);
  static final int LANES = SPECIES.length();
  static final int PANEL = 2 * LANES;

  /** Rows use at most eight lanes, so that their sums keep one order on every machine. */
  static final VectorSpecies<Float> ROW =
      LANES >= Kernels.ROW_LANES ? FloatVector.SPECIES_256 : FloatVector.SPECIES_128;

  static final int STEP = ROW.length();
  private static final VectorSpecies<Long> ROW_LONGS = ROW.withLanes(long.class);

  private Lanes() {}

  /** The same vector, with its class made known to the compiler. */
  @SuppressWarnings("unchecked")
  static <E, V extends Vector<E>> V known(VectorSpecies<E> species, V vector) {
    return (V) species.vectorType().cast(vector);
  }

  /** {@link #known}, given another vector of the same kind that is. */
  private static FloatVector like(FloatVector known, FloatVector carried) {
    return known.getClass().cast(carried);
  }

  /** Like {@link #known}, for a mask. */
  static VectorMask<Float> lanes(VectorMask<Float> mask) {
    return SPECIES.maskType().cast(mask);
  }

  static FloatVector load(float[] values, int at) {
    return known(SPECIES, FloatVector.fromArray(SPECIES, values, at));
  }

  /** An index that the compiler knows cannot overflow, so that it folds offsets into addresses. */
  static int small(int index) {
    return index & 0x1FFFFFFF;
  }

  static IntVector loadInts(int[] values, int at) {
    return known(INTS, IntVector.fromArray(INTS, values, at));
  }

  static FloatVector all(VectorSpecies<Float> species, float value) {
    return known(species, FloatVector.broadcast(species, value));
  }

  static IntVector allInts(int value) {
    return known(INTS, IntVector.broadcast(INTS, value));
  }

  static IntVector bits(FloatVector values) {
    return known(INTS, values.reinterpretAsInts());
  }

  static FloatVector floats(IntVector values) {
    return known(SPECIES, (FloatVector) values.convert(VectorOperators.I2F, 0));
  }

  /** All ones where a value is negative, else zeros. */
  static IntVector signs(IntVector values) {
    return values.lanewise(VectorOperators.ASHR, 31);
  }

  static FloatVector fma(FloatVector a, FloatVector b, FloatVector c) {
    return KernelChoice.FMA ? a.fma(b, like(a, c)) : plus(a.mul(b), c);
  }

  static FloatVector plus(FloatVector value, FloatVector carried) {
    return value.add(like(value, carried));
  }

  static FloatVector addSquare(FloatVector value, FloatVector sum) {
    return fma(value, value, sum);
  }

  static FloatVector row(float[] values, int at) {
    return known(ROW, FloatVector.fromArray(ROW, values, at));
  }

  /** The lanes' sum in a fixed order, which {@code reduceLanes} does not promise. */
  static float total(FloatVector carried) {
    FloatVector sum = known(ROW, carried);
    LongVector odd =
        known(ROW_LONGS, sum.reinterpretAsLongs()).lanewise(VectorOperators.LSHR, Float.SIZE);
    FloatVector pairs = sum.add(known(ROW, known(ROW_LONGS, odd).reinterpretAsFloats()));
    float low = pairs.lane(0) + pairs.lane(2);
    return STEP == 4 ? low : low + (pairs.lane(4) + pairs.lane(6));
  }

  static ShortVector addProduct(ShortVector a, ShortVector b, ShortVector carried) {
    return a.mul(b).add(known(HALVES, carried));
  }

  static IntVector asPairs(ShortVector sums) {
    return known(INTS, known(HALVES, sums).reinterpretAsInts());
  }

  static ShortVector halves(short[] panels, int at) {
    return known(HALVES, ShortVector.fromArray(HALVES, panels, at));
  }

  static ShortVector everywhere(int pair) {
    return known(HALVES, allInts(pair).reinterpretAsShorts());
  }
}
