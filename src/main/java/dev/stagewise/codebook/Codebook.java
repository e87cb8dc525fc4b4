package dev.stagewise.codebook;

import dev.stagewise.settings.BadInputException;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * All that encoding and decoding need. It never changes, and is thread-safe. Vectors are in the
 * input's units and lie end to end in one array. Damaged codes throw {@link BadInputException}.
 */
public final class Codebook {
  private final Weights weights;
  private final Layout layout;
  private final int[] stageBits;
  private final int[] stageUnits;
  private final int[] prefixBits;
  private volatile long id;
  private @Nullable SearchTables searchTables;

  public Codebook(Weights weights, Layout layout) {
    layout.check(weights.dimension());
    this.weights = weights;
    this.layout = layout;
    int stages = weights.stages().size();
    stageBits = new int[stages];
    stageUnits = new int[stages];
    prefixBits = new int[stages + 1];
    for (int s = 0; s < stages; s++) {
      stageBits[s] = weights.stages().get(s).bits();
      stageUnits[s] = weights.stages().get(s).units();
      prefixBits[s + 1] = prefixBits[s] + stageBits[s];
    }
  }

  /** An id as users see it: 16 hexadecimal digits. */
  public static String idText(long id) {
    return HexFormat.of().toHexDigits(id);
  }

  public static long parseId(String text) {
    if (!text.matches("\\p{XDigit}{16}")) {
      throw new BadInputException("a codebook id is 16 hexadecimal digits, not '" + text + "'");
    }
    return HexFormat.fromHexDigitsToLong(text);
  }

  /** A hash of the weights and the layout; never 0. */
  public long id() {
    if (id == 0) {
      id = Fingerprint.of(weights, layout);
    }
    return id;
  }

  public Weights weights() {
    return weights;
  }

  public Layout layout() {
    return layout;
  }

  public int dimension() {
    return weights.dimension();
  }

  public int stages() {
    return stageBits.length;
  }

  /** The bits in a code of the first {@code stages} stages. */
  public int bits(int stages) {
    return prefixBits[stages];
  }

  /** Roughly the memory that it takes for decoding. Encoders' tables come on top. */
  public long heapBytes() {
    long floats = 16L * dimension();
    for (Stage stage : weights.stages()) {
      floats += 32 + stage.weights().length + stage.units();
      floats += stage.rotations() == null ? 0 : stage.rotations().length;
    }
    return floats * Float.BYTES;
  }

  /** The most bytes that one vector's code can take. */
  public long maxCodeBytes(EncodeOptions options) {
    long bytes = (bits(Math.min(options.stages(), stages())) + 7L) / 8;
    if (options.hasErrorBound()) {
      return bytes + 8 + (long) Float.BYTES * dimension();
    }
    return options.hasBudget() ? bytes + 4 : bytes;
  }

  /** A new encoder, for one thread. */
  public Encoder encoder(EncodeOptions options) {
    return new Encoder(this, options);
  }

  /** A new greedy search of one group's stages, for one thread, in the learner's units. */
  public Descent descent(int group) {
    return new Descent(searchTables().screened()[group]);
  }

  public float[] decode(Codes codes) {
    return decode(codes, Integer.MAX_VALUE);
  }

  /** The coarser vectors that each code's first {@code prefix} stages give. */
  public float[] decode(Codes codes, int prefix) {
    CodeReader reader = new CodeReader(this, codes);
    if ((long) codes.count() * dimension() > Integer.MAX_VALUE - 8) {
      throw BitReader.damaged("there are too many to decode at once");
    }
    float[] vectors = new float[codes.count() * dimension()];
    decode(reader, codes.count(), prefix, vectors, 0);
    return vectors;
  }

  /** Decodes into the caller's array, from {@code vectors[at]} on. */
  public void decodeTo(Codes codes, float[] vectors, int at) {
    decode(new CodeReader(this, codes), codes.count(), Integer.MAX_VALUE, vectors, at);
  }

  /** Each vector's winners, in stage order. */
  public int[][] units(Codes codes) {
    CodeReader reader = new CodeReader(this, codes);
    int[][] units = new int[codes.count()][];
    float[] skipped = new float[codes.stages() == Codes.VARIABLE ? dimension() : 0];
    for (int i = 0; i < units.length; i++) {
      int length = reader.advance();
      units[i] = Arrays.copyOf(reader.units(), length);
      if (reader.hasRest()) {
        reader.readRest(skipped, 0);
      }
    }
    reader.finish();
    return units;
  }

  private void decode(CodeReader reader, int count, int prefix, float[] vectors, int first) {
    Reconstructor reconstructor = new Reconstructor(weights);
    Scaling scaling = layout.scaling();
    int dimension = dimension();
    float[] skipped = new float[prefix <= stages() ? dimension : 0];
    for (int i = 0; i < count; i++) {
      int at = first + i * dimension;
      int length = Math.min(reader.advance(), prefix);
      reconstructor.reconstruct(reader.units(), length, vectors, at);
      if (scaling != null) {
        scaling.undo(vectors, at);
      }
      if (reader.hasRest()) {
        boolean wanted = skipped.length == 0 || reader.isVerbatim();
        reader.readRest(wanted ? vectors : skipped, wanted ? at : 0);
      }
    }
    reader.finish();
  }

  int[] stageBits() {
    return stageBits;
  }

  int[] stageUnits() {
    return stageUnits;
  }

  /** Built on first use, so that a consumer that only decodes does not pay for them. */
  synchronized SearchTables searchTables() {
    if (searchTables == null) {
      searchTables = new SearchTables(weights);
    }
    return searchTables;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Codebook codebook && id() == codebook.id();
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id());
  }

  @Override
  public String toString() {
    return "codebook " + idText(id());
  }
}
