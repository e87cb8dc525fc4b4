package dev.stagewise.cli;

import dev.stagewise.codebook.Budget;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Codes;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.codebook.EncodeSettings;
import dev.stagewise.codebook.Encoded;
import dev.stagewise.codebook.Encoder;
import dev.stagewise.data.DataSettings;
import dev.stagewise.data.OrderedWork;
import dev.stagewise.data.Picture;
import dev.stagewise.data.VectorBatch;
import dev.stagewise.model.Coded;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Preparer;
import dev.stagewise.model.Vectors;
import dev.stagewise.report.Evaluation;
import dev.stagewise.report.Figures;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.wire.CodesFileHeader;
import dev.stagewise.wire.CodesFileWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** Codes a file on all cores and in order, and measures the result. It runs once. */
final class FileEncoding {
  static final Setting<Double> BITS_PER_PIXEL =
      Setting.number(
          "bits-per-pixel", 0.001, 64, "The size of a picture's codes, without the codebook.");

  static final List<Setting<?>> SETTINGS =
      Stream.of(
              EncodeSettings.ALL,
              List.<Setting<?>>of(BITS_PER_PIXEL, ModelSettings.IF_MISSING, ModelSettings.HOP),
              ModelSettings.READING,
              DataSettings.READING)
          .flatMap(List::stream)
          .toList();

  static final int DEFAULT_BEAM = 5;

  /** Enough for a block's framing not to matter, and few enough to share out among cores. */
  private static final int BLOCK_VECTORS = 1024;

  private static final int BLOCK_VALUES = 1 << 21;
  private static final int SAMPLE_VECTORS = 100_000;
  private static final int SAMPLE_VALUES = 1 << 23;

  /** What a block of variable codes spends on its header and padding, at most. */
  private static final int BLOCK_OVERHEAD_BYTES = 4;

  private record Block(Vectors vectors, Encoded encoded) {}

  final Evaluation evaluation;

  private final Codebook codebook;
  private final FileInput input;
  private final int blockVectors;
  private final @Nullable Picture decoded;
  private EncodeOptions options;
  private @Nullable Budget budget;
  private VectorBatch batch;
  private long values;
  private long fileBytes;
  private long codebookBytes;

  FileEncoding(Codebook codebook, FileInput input) {
    this.codebook = codebook;
    this.input = input;
    evaluation = new Evaluation(codebook);
    blockVectors = Math.min(BLOCK_VECTORS, BLOCK_VALUES / codebook.dimension());
    decoded = input.tiles == null ? null : new Picture(input.tiles.picture().shape());
    options = options(input);
    batch = new VectorBatch(codebook.dimension(), Integer.MAX_VALUE);
  }

  /** Writes a codes file to {@code out}, and shows each block to {@code watcher} in order. */
  void run(OutputStream out, BiConsumer<Vectors, Encoded> watcher) throws IOException {
    if (options.bytes() * Byte.SIZE
        < codebook.bits(Math.min(options.stages(), codebook.stages()))) {
      fitBudget();
    } else {
      options = options.withBytes(Double.POSITIVE_INFINITY);
    }
    Preparer preparer = new Preparer(codebook, input.settings);
    CountingOutputStream counted = new CountingOutputStream(out);
    CodesFileWriter writer = new CodesFileWriter(counted, header(preparer.hop()));
    int cores = Runtime.getRuntime().availableProcessors();
    ThreadLocal<Encoder> encoders = ThreadLocal.withInitial(() -> codebook.encoder(options));
    try (OrderedWork<Block> work = new OrderedWork<>(cores)) {
      input.forEach(
          "Encoding",
          patterns -> {
            values += (long) patterns.count() * patterns.dimension();
            Vectors vectors = preparer.prepare(patterns);
            if (batch.seen() == 0 && vectors.count() >= blockVectors) {
              work.submit(() -> encode(encoders.get(), vectors));
            } else {
              batch.add(vectors);
              submitBatch(work, encoders, blockVectors);
            }
            while (work.size() > 2 * cores) {
              write(work.take(), writer, watcher);
            }
          });
      submitBatch(work, encoders, 1);
      while (work.size() > 0) {
        write(work.take(), writer, watcher);
      }
    }
    Coded rest = preparer.flush();
    if (rest != null && rest.body() instanceof Coded.Raw raw) {
      writer.write(raw, rest.missing());
    }
    writer.finish();
    fileBytes = counted.getByteCount();
    codebookBytes = writer.codebookBytes();
  }

  /** The error and the sizes. A ratio counts the codebook and all framing. */
  Figures figures() throws IOException {
    Figures figures = new Figures();
    figures.put("vectors", evaluation.vectors()).put("dimension", codebook.dimension());
    figures.put("error", evaluation.error()).put("max_error", evaluation.maxError());
    figures.put("snr_db", evaluation.snrDb()).put("bytes_per_vector", evaluation.bytesPerVector());
    long plainBytes = values * Float.BYTES;
    if (input.tiles != null && decoded != null) {
      Picture.Shape shape = decoded.shape();
      plainBytes = (long) shape.pixels() * shape.channels() * shape.depth() / Byte.SIZE;
      figures.put("psnr_db", input.tiles.picture().psnr(decoded));
      figures.put("bits_per_pixel", 8.0 * evaluation.codeBytes() / shape.pixels());
      figures.put("bits_per_pixel_with_codebook", 8.0 * fileBytes / shape.pixels());
    }
    figures.put("code_bytes", evaluation.codeBytes()).put("codebook_bytes", codebookBytes);
    figures.put("file_bytes", fileBytes).put("plain_bytes", plainBytes);
    if (Files.isRegularFile(input.path)) {
      figures.put("input_bytes", Files.size(input.path));
    }
    return figures.put("compression", (double) plainBytes / fileBytes);
  }

  private static EncodeOptions options(FileInput input) {
    EncodeOptions options = EncodeOptions.of(input.settings, DEFAULT_BEAM);
    if (!input.settings.isGiven(BITS_PER_PIXEL)) {
      return options;
    }
    if (input.tiles == null || options.hasBudget() || options.hasErrorBound()) {
      throw new BadInputException(
          "--bits-per-pixel is for pictures, and takes the place of --bytes or --max-error");
    }
    Picture picture = input.tiles.picture();
    double bits = input.settings.get(BITS_PER_PIXEL) * picture.shape().pixels();
    return options.withBytes(bits / Byte.SIZE / picture.tileCount(input.tiles.patch()));
  }

  /** Prices bits on a sample from all over the file, with room for what a sample cannot tell. */
  private void fitBudget() throws IOException {
    int most = Math.min(SAMPLE_VECTORS, SAMPLE_VALUES / codebook.dimension());
    VectorBatch gathered = input.gather("Sampling", codebook, most);
    Vectors sample = gathered.vectors();
    boolean isWhole = sample.count() == gathered.seen();
    if (!isWhole || blockVectors < BLOCK_VECTORS) {
      int tried = Math.min(sample.count(), 4 * BLOCK_VECTORS);
      Codes trial = codebook.encoder(options).encode(sample.values(), tried).codes();
      if (trial.stages() > 0) {
        // Codes of one length do best on this file, and their size needs no margin.
        options = options.withStages(trial.stages()).withBytes(Double.POSITIVE_INFINITY);
        return;
      }
      // Three standard errors, if lengths spread about as widely as their mean.
      double doubt = 3 * Math.sqrt(1.0 / sample.count() - 1.0 / gathered.seen());
      double bytes = options.bytes() / (1 + doubt) - (double) BLOCK_OVERHEAD_BYTES / blockVectors;
      options = options.withBytes(Math.max(bytes, options.bytes() / 2));
    }
    budget = Budget.fitted(codebook, options, sample.values(), sample.count());
  }

  private CodesFileHeader header(int hop) {
    if (decoded == null) {
      return new CodesFileHeader(0, 0, 0, 0, hop);
    }
    Picture.Shape shape = decoded.shape();
    return new CodesFileHeader(shape.width(), shape.height(), shape.channels(), shape.depth(), hop);
  }

  private void submitBatch(OrderedWork<Block> work, ThreadLocal<Encoder> encoders, int least) {
    if (batch.seen() >= least) {
      Vectors vectors = batch.vectors();
      work.submit(() -> encode(encoders.get(), vectors));
      batch = new VectorBatch(codebook.dimension(), Integer.MAX_VALUE);
    }
  }

  private Block encode(Encoder encoder, Vectors vectors) {
    return new Block(
        vectors, encoder.encode(vectors.values(), 0, vectors.count(), vectors.missing(), budget));
  }

  private void write(Block block, CodesFileWriter writer, BiConsumer<Vectors, Encoded> watcher)
      throws IOException {
    Codes codes = block.encoded().codes();
    writer.write(codebook, codes, block.vectors().missing());
    if (input.tiles != null && decoded != null) {
      int first = (int) evaluation.vectors();
      decoded.putTiles(input.tiles.patch(), first, codes.count(), codebook.decode(codes));
    }
    evaluation.add(block.vectors(), block.encoded());
    watcher.accept(block.vectors(), block.encoded());
  }
}
