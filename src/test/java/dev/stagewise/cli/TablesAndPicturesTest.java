package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stagewise.data.Picture;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file commands on named columns, windows, labels and pictures. */
class TablesAndPicturesTest {
  private final SplittableRandom random = new SplittableRandom(1);
  @TempDir Path folder;
  private Path model;
  private Path codes;

  @BeforeEach
  void name() {
    model = folder.resolve("model");
    codes = folder.resolve("codes");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 3})
  void windowsComeBackAsRowsWithNamesAndGaps(int hop) throws IOException {
    IntFunction<Double> pressure = i -> i == 50 ? -200 : 101_325 + 500 * Math.sin(i / 9.0);
    Path file =
        table("t.csv", "time,pressure,hum", 1003, i -> i + "," + pressure.apply(i) + "," + i % 7);
    Cli trained =
        Cli.ok(
            "train",
            file,
            "--out",
            model,
            "--window",
            8,
            "--hop",
            hop,
            "--missing",
            -200,
            "--units",
            16);
    assertThat(trained.err()).contains("pressure, hum; left out: time (time)", "1 missing values");
    Cli.ok("encode", model, file, "--out", codes, "--max-error", 0.01);
    Cli.ok("decode", codes, "--out", folder.resolve("back.csv"));
    List<String> lines = Files.readAllLines(folder.resolve("back.csv"));
    assertThat(lines).hasSize(1004).startsWith("pressure,hum");
    for (int i = 0; i < 1003; i++) {
      String[] cells = lines.get(i + 1).split(",");
      assertThat(Double.parseDouble(cells[1])).isCloseTo(i % 7, within(0.1));
      if (i == 50) {
        assertThat(cells[0]).isEmpty();
      } else {
        assertThat(Double.parseDouble(cells[0])).isCloseTo(pressure.apply(i), within(0.11));
      }
    }
    Cli.ok("decode", codes, "--out", folder.resolve("back.jsonl"), "--fill");
    assertThat(Files.readAllLines(folder.resolve("back.jsonl")).get(50))
        .startsWith("{\"pressure\":10");
  }

  @Test
  void aModelFindsItsFieldsInAnyOrderAndFormat() throws IOException {
    Path file = table("t.csv", "a,b", 300, i -> i * 7 % 11 + "," + i * 5 % 13);
    Cli.ok("train", file, "--out", model, "--units", 8, "--as-stream");
    JsonNode error = Cli.ok("eval", model, file, "--json").json().get("error");
    Path reordered = table("r.csv", "B;extra;A", 300, i -> i * 5 % 13 + ";1;" + i * 7 % 11);
    Path json =
        table("j.jsonl", "", 300, i -> "{\"b\":" + i * 5 % 13 + ",\"a\":" + i * 7 % 11 + "}");
    assertThat(Cli.ok("eval", model, reordered, "--json").json().get("error")).isEqualTo(error);
    assertThat(Cli.ok("eval", model, json, "--json").json().get("error")).isEqualTo(error);
    assertThat(Cli.failure("eval", model, table("l.csv", "a,c", 3, i -> "1,2")))
        .contains("the model takes 'b', but the columns are a, c");
  }

  @Test
  void aFieldThatIsLackingIsNotTakenFromItsNamesake() throws IOException {
    Cli.ok("train", table("t.csv", "U+,U-", 50, i -> i + "," + -i), "--out", model, "--units", 4);

    assertThat(Cli.failure("eval", model, table("l.csv", "U+,x", 3, i -> "1,2")))
        .contains("the model takes 'U-', but the columns are U+, x");
  }

  @Test
  void aDecodedTableReadsAsTheSameRows() throws IOException {
    Path file = table("t.csv", "400,410", 20, i -> i == 5 ? "NA,NA" : i + ".5,2.5");
    Path back = folder.resolve("back.csv");
    Cli.ok("train", file, "--out", model, "--header", 1, "--units", 4);
    Cli.ok("encode", model, file, "--out", codes, "--header", 1);
    Cli.ok("decode", codes, "--out", back);

    assertThat(Cli.ok("eval", model, back, "--header", 1, "--json").json().get("vectors").asInt())
        .as("with the row that has no value")
        .isEqualTo(20);
    assertThat(Cli.ok("eval", model, back, "--json").json().get("vectors").asInt())
        .as("without the names, which are numbers")
        .isEqualTo(20);
  }

  @Test
  void aFailureShowsACellAsText() throws IOException {
    Path file = table("t.csv", "a,b", 3, i -> i == 1 ? "1,x\u009b2J\u202e" : "1,2");

    assertThat(Cli.failure("train", file, "--out", model)).contains("'x\\u009b2J\\u202e'");
  }

  @Test
  void evalGivesAccuracyAndAMapsErrors() throws IOException {
    Path file =
        table(
            "t.csv",
            "x,y,kind",
            900,
            i -> 9 * (i % 3) + random.nextDouble() + "," + random.nextDouble() + ",k" + i % 3);
    Cli.ok("train", file, "--out", model, "--learner", "counterprop", "--target", "kind");
    assertThat(Cli.ok("eval", model, file, "--json").json().get("accuracy").asDouble())
        .isEqualTo(1);
    Path wrong = table("w.csv", "x,y,kind", 4, i -> "0.5,0.5,k" + i);
    assertThat(Cli.ok("eval", model, wrong, "--json").json().get("accuracy").asDouble())
        .isEqualTo(0.25);
    Path unlabelled = table("u.csv", "x,y", 1, i -> "3,4");
    assertThat(Cli.ok("eval", model, unlabelled, "--json").json().has("accuracy")).isFalse();

    Cli.ok("train", file, "--out", model, "--learner", "som", "--units", 16, "--passes", 5);
    assertThat(Cli.ok("eval", model, file, "--json").json().get("topographic_error").asDouble())
        .isLessThan(0.3);
    JsonNode one = Cli.ok("eval", model, unlabelled, "--json").json();
    assertThat(one.get("quantization_error").asDouble())
        .isCloseTo(Math.sqrt(one.get("error").asDouble()), within(1e-6));
  }

  @Test
  void evalScoresAnomaliesAgainstALabel() throws IOException {
    IntFunction<String> calm = i -> random.nextGaussian() + "," + random.nextGaussian() + ",0.0";
    Cli.ok("train", table("n.csv", "a,b,anomaly", 1500, calm), "--out", model, "--anomalies");
    Path file = table("t.csv", "a,b,anomaly", 400, i -> i < 300 ? calm.apply(i) : "50,50,1.0");
    Path scores = folder.resolve("scores.csv");
    JsonNode figures =
        Cli.ok("eval", model, file, "--label", "anomaly", "--scores", scores, "--json").json();
    assertThat(figures.get("f1").asDouble()).isGreaterThan(0.9);
    assertThat(figures.get("f1_flagging_all").asDouble()).isEqualTo(0.4);
    assertThat(figures.get("false_alarm_rate").asDouble()).isLessThan(0.05);
    assertThat(Files.readAllLines(scores)).hasSize(401).last().asString().endsWith(",1.0");
    assertThat(Cli.failure("eval", model, file, "--label", "fault")).contains("'fault'");
    assertThat(Cli.failure("eval", model, file, "--label", "a")).contains("both an input and");
  }

  @ParameterizedTest
  @ValueSource(ints = {BufferedImage.TYPE_BYTE_GRAY, BufferedImage.TYPE_INT_RGB})
  void aPictureOfOddSizeComesBackAtItsRate(int type) throws IOException {
    BufferedImage image = new BufferedImage(101, 67, type);
    for (int y = 0; y < 67; y++) {
      for (int x = 0; x < 101; x++) {
        int wave = (int) (128 + 100 * Math.sin(x * y / 400.0));
        image.setRGB(x, y, wave << 16 | 2 * x << 8 | 3 * y);
      }
    }
    Path file = folder.resolve("p.png");
    Picture.of(image).write(file);
    Cli trained =
        Cli.ok(
            "train", file, "--out", model, "--bits-per-pixel", 1, "--units", 16, "--patches", 5000);
    assertThat(trained.err()).contains(" 1 bits a pixel");
    JsonNode figures = Cli.ok("eval", model, file, "--bits-per-pixel", 0.5, "--json").json();
    Cli.ok("encode", model, file, "--out", codes, "--bits-per-pixel", 0.5);
    Cli.ok("decode", codes, "--out", folder.resolve("back.png"));
    assertThat(Picture.read(folder.resolve("back.png")).psnr(Picture.read(file)))
        .isEqualTo(figures.get("psnr_db").asDouble())
        .isGreaterThan(35);
    assertThat(figures.get("bits_per_pixel").asDouble()).isBetween(0.4, 0.5);
    assertThat(figures.get("bits_per_pixel_with_codebook").asDouble())
        .isEqualTo(8.0 * Files.size(codes) / (101 * 67));
  }

  private Path table(String name, String header, int rows, IntFunction<String> row)
      throws IOException {
    String body = IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n"));
    return Files.writeString(folder.resolve(name), header + "\n" + body);
  }
}
