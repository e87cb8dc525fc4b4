package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.data.NpyWriter;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.data.Picture;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Train, encode, decode, eval and search on plain vectors. */
class FileCommandsTest {
  private static final int DIMENSION = 16;
  private static final int COUNT = 9000;

  @TempDir static Path folder;
  private static float[] vectors;
  private static Path file;
  private static Path model;

  @BeforeAll
  static void train() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    vectors = new float[COUNT * DIMENSION];
    for (int i = 0; i < COUNT; i++) {
      double size = random.nextInt(4) == 0 ? 10 : 1;
      for (int j = 0; j < DIMENSION; j++) {
        vectors[i * DIMENSION + j] = (float) (size * random.nextGaussian() / (1 + j));
      }
    }
    file = npy("v.npy", vectors);
    model = folder.resolve("v.model");
    Cli.ok("train", file, "--out", model, "--stages", 8, "--units", 16);
  }

  @Test
  void evalStatesWhatEncodeAndDecodeGive() throws IOException {
    JsonNode figures = Cli.ok("eval", model, file, "--json").json();
    Path codes = encode("all.codes");
    float[] decoded = decode(codes);
    double error = error(decoded);
    assertThat(figures.get("vectors").asInt()).isEqualTo(COUNT);
    assertThat(figures.get("dimension").asInt()).isEqualTo(DIMENSION);
    assertThat(figures.get("bytes_per_vector").asDouble()).isEqualTo(4);
    assertThat(figures.get("error").asDouble()).isCloseTo(error, withinPercentage(0.1));
    assertThat(figures.get("snr_db").asDouble())
        .isCloseTo(10 * Math.log10(error(new float[vectors.length]) / error), within(0.01));
    assertThat(figures.get("compression").asDouble())
        .isEqualTo(4.0 * vectors.length / Files.size(codes));
    assertThat(figures.get("stages")).hasSize(8);
    assertThat(figures.at("/stages/0/entropy_bits").asDouble()).isBetween(1.0, 4.0);
    assertThat(error(decode(codes, "--use-stages", 2))).isGreaterThan(2 * error);
  }

  @Test
  void threadsGiveTheCodesOfOneEncoder() throws IOException {
    Codebook codebook = ModelFile.read(model).codebook();
    float[] alone =
        codebook.decode(
            codebook.encoder(EncodeOptions.GREEDY.withBeam(5)).encode(vectors, COUNT).codes());
    assertThat(decode(encode("threads.codes"))).isEqualTo(alone);
  }

  @Test
  void aBudgetHoldsThoughTheHardVectorsComeLast() throws IOException {
    float[] ordered = new float[14 * vectors.length];
    for (int i = 0; i < ordered.length; i++) {
      ordered[i] = vectors[i % vectors.length] * i / ordered.length;
    }
    Path longer = npy("ordered.npy", ordered);
    JsonNode budget = Cli.ok("eval", model, longer, "--bytes", 2, "--beam", 1, "--json").json();
    JsonNode fixed = Cli.ok("eval", model, longer, "--use-stages", 4, "--beam", 1, "--json").json();
    assertThat(budget.get("bytes_per_vector").asDouble()).isBetween(1.95, 2.0);
    assertThat(budget.get("error").asDouble()).isLessThan(fixed.get("error").asDouble());
  }

  @Test
  void noVectorExceedsTheErrorBound() throws IOException {
    float[] decoded = decode(encode("bound.codes", "--max-error", 0.05));
    for (int i = 0; i < COUNT; i++) {
      assertThat(distance(decoded, i)).isLessThanOrEqualTo(0.05);
    }
  }

  @Test
  void searchFindsVectorsAcrossCodebooks() throws IOException {
    Path other = folder.resolve("other.model");
    Path far = npy("far.npy", new float[] {-90, 80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    Cli.ok("train", far, "--out", other, "--stages", 1);
    Path farCodes = folder.resolve("far.codes");
    Cli.ok("encode", other, far, "--out", farCodes);
    Path codes = encode("near.codes");
    for (String metric : new String[] {"l2", "inner-product", "cosine"}) {
      JsonNode best =
          Cli.ok("search", codes, farCodes, "--queries", far, "--metric", metric, "--json").json();
      assertThat(best.get("neighbours")).hasSize(10);
      assertThat(best.at("/neighbours/0/file").asText()).isEqualTo(farCodes.toString());
      assertThat(best.at("/neighbours/0/index").asInt()).isZero();
    }
    float[] decoded = decode(codes);
    Path query = npy("one.npy", Arrays.copyOfRange(decoded, 5000 * DIMENSION, 5001 * DIMENSION));
    assertThat(Cli.ok("search", codes, "--queries", query).out()).contains("\n0\t1\t5000\t");
  }

  @Test
  void evalGivesRecallAndACurve() throws IOException {
    Path queries = npy("q.npy", Arrays.copyOf(vectors, 200 * DIMENSION));
    Path chart = folder.resolve("chart.png");
    JsonNode figures =
        Cli.ok("eval", model, file, "--queries", queries, "--chart", chart, "--beam", 1, "--json")
            .json();
    assertThat(figures.get("recall_at_1").asDouble())
        .isBetween(0.3, figures.get("recall_at_10").asDouble());
    assertThat(figures.get("recall_at_100").asDouble()).isGreaterThan(0.95);
    assertThat(figures.findValues("bytes").stream().map(JsonNode::asDouble))
        .containsExactly(0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0);
    assertThat(figures.at("/curve/3/error_with_budget").asDouble())
        .isLessThan(figures.at("/curve/3/error").asDouble());
    assertThat(Picture.read(chart).shape().width()).isEqualTo(900);
  }

  @Test
  void evalRefusesAnOutputsNameBeforeItReadsTheVectors() throws IOException {
    Path damaged =
        Files.write(folder.resolve("cut.npy"), Arrays.copyOf(Files.readAllBytes(file), 400_000));
    assertThat(Cli.failure("eval", model, damaged, "--chart", folder.resolve("chart.svg")))
        .contains("chart.svg", "must end in .png");
    assertThat(Cli.failure("eval", model, damaged, "--scores", folder.resolve("scores.txt")))
        .contains("scores.txt", "must end in");
  }

  @Test
  void goingOnFromAModelEqualsASecondPass() throws IOException {
    Path resumed = folder.resolve("resumed.model");
    Path twice = folder.resolve("twice.model");
    Cli.ok("train", file, "--model", model, "--out", resumed);
    Cli.ok("train", file, "--out", twice, "--stages", 8, "--units", 16, "--passes", 2);
    assertThat(ModelFile.read(resumed).codebook()).isEqualTo(ModelFile.read(twice).codebook());
  }

  @Test
  void aFailureNamesItsCauseAndWritesNothing() throws IOException {
    Path out = folder.resolve("never.npy");
    Path narrow = Files.writeString(folder.resolve("narrow.csv"), "1,2\n");
    assertThat(Cli.failure("encode", model, narrow, "--out", out))
        .contains("narrow.csv", "2 values", "16 values");
    assertThat(Cli.failure("encode", model, file, "--out", file)).contains("is an input too");
    assertThat(Cli.failure("train", folder.resolve("no.csv"), "--out", out))
        .contains("no such file");
    Path codes = encode("cut.codes");
    assertThat(Cli.failure("decode", codes, "--out", folder.resolve("p.png")))
        .contains("not a picture");
    byte[] bytes = Files.readAllBytes(codes);
    Files.write(codes, Arrays.copyOf(bytes, bytes.length - 100));
    assertThat(Cli.failure("decode", codes, "--out", out)).contains("cut.codes");
    assertThat(out).doesNotExist();
  }

  private static Path npy(String name, float[] values) throws IOException {
    NpyWriter.write(folder.resolve(name), values, values.length / DIMENSION, DIMENSION);
    return folder.resolve(name);
  }

  private static Path encode(String name, Object... options) {
    Cli.ok(join(options, "encode", model, file, "--out", folder.resolve(name)));
    return folder.resolve(name);
  }

  private static float[] decode(Path codes, Object... options) throws IOException {
    Path out = folder.resolve("decoded.fvecs");
    Cli.ok(join(options, "decode", codes, "--out", out));
    return PatternFiles.readAll(out, Settings.DEFAULTS).values();
  }

  private static Object[] join(Object[] options, Object... words) {
    Object[] all = Arrays.copyOf(words, words.length + options.length);
    System.arraycopy(options, 0, all, words.length, options.length);
    return all;
  }

  private static double error(float[] decoded) {
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
      sum += distance(decoded, i);
    }
    return sum / COUNT;
  }

  private static double distance(float[] decoded, int vector) {
    double sum = 0;
    for (int at = vector * DIMENSION; at < (vector + 1) * DIMENSION; at++) {
      sum += Math.pow(vectors[at] - decoded[at], 2);
    }
    return sum;
  }
}
