package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Layout;
import dev.stagewise.codebook.Scaling;
import dev.stagewise.codebook.Stage;
import dev.stagewise.codebook.Weights;
import dev.stagewise.data.Picture;
import dev.stagewise.model.SavedModel;
import dev.stagewise.wire.ModelFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectCommandTest {
  @TempDir Path folder;

  @Test
  void showsTheLessonsExerciseAndItsCompass() throws IOException {
    Path data = file("input.jsonl", "[0.3, -0.8]\n");
    Path model = folder.resolve("lesson.model");
    String weights = "--initial-weights=0.6,0.2;-0.2,-0.4;-0.4,0.8";
    Cli.ok("train", data, "--out", model, "--learner=cosine", "--learning-rate=0.3", weights);
    Path compass = folder.resolve("compass.png");
    assertThat(Cli.ok("inspect", model, "--data", data, "--compass", compass).out())
        .containsPattern("learner +cosine")
        .containsPattern("events +1\\R")
        .contains("-0.095712, -0.99541");
    assertThat(Picture.read(compass).shape().width()).isEqualTo(2 * 360);
  }

  @Test
  void drawsAMap() throws IOException {
    Path data = file("points.csv", "a,b,c\n" + "1,2,3\n4,1,0\n2,2,2\n".repeat(20));
    Path model = folder.resolve("map.model");
    Cli.ok("train", data, "--out", model, "--learner=som", "--grid=4x7", "--hexagonal");
    for (String option : List.of("--tiles", "--u-matrix", "--hit-map")) {
      Path picture = folder.resolve(option.substring(2) + ".png");
      JsonNode facts = Cli.ok("inspect", model, "--data", data, option, picture, "--json").json();
      assertThat(facts.get("grid").asText()).isEqualTo("4x7");
      assertThat(facts.at("/per_stage/0/units_used").asInt()).isEqualTo(3);
      assertThat(Picture.read(picture).shape()).matches(shape -> shape.width() > shape.height());
    }
    Path unwritten = folder.resolve("x.png");
    assertThat(Cli.failure("inspect", model, "--hit-map", unwritten)).contains("--data");
    assertThat(Cli.failure("inspect", model, "--compass", unwritten)).contains("two dimensions");
    assertThat(Cli.failure("inspect", model, "--tiles", model)).contains("is an input too");
    assertThat(unwritten).doesNotExist();
  }

  @Test
  void givesEquationOne() throws IOException {
    Path model = exported("a.model", Layout.PLAIN, 0, 3);
    JsonNode stage =
        Cli.ok(
                "inspect",
                model,
                "--data",
                file("x.jsonl", "[1]\n[3]\n"),
                "--temperature=2",
                "--json")
            .json()
            .at("/per_stage/0");
    double sum = -Math.log(Math.exp(-0.5) + Math.exp(-2)) - Math.log(Math.exp(-4.5) + 1);
    assertThat(stage.get("equation_1").asDouble()).isCloseTo(sum / 2, within(1e-6));
    assertThat(stage.get("scaled_error").asDouble()).isEqualTo(0.5);
    assertThat(Cli.failure("inspect", model, "--u-matrix", folder.resolve("u.png")))
        .contains("--learner som");
  }

  @Test
  void comparesUnitsWhateverTheirOrderAndScaling() throws IOException {
    Path first = exported("a.model", Layout.PLAIN, 10, 30);
    Scaling scaling = new Scaling(new float[] {20}, new float[] {10});
    Path second = exported("b.model", new Layout(List.of(), 1, scaling, null), 1.2f, -0.8f);
    JsonNode facts = Cli.ok("inspect", first, second, "--json").json();
    assertThat(facts.get("same_codebook").asBoolean()).isFalse();
    assertThat(facts.at("/unit_distances/0/to_nearest_of_second").asDouble())
        .isCloseTo(2, within(1e-4));
    assertThat(facts.at("/unit_distances/0/to_nearest_of_first").asDouble())
        .isCloseTo(0.2, within(1e-4));
    assertThat(Cli.ok("inspect", first, first).out()).containsPattern("same_codebook +yes");
    assertThat(Cli.ok("inspect", first, second).out()).contains("scaling of", "unit_distances:");
  }

  @Test
  void readsItsDataAsTheModelTakesIt() throws IOException {
    Path table = exported("t.model", new Layout(List.of("heat"), 1, null, null), 0, 1);
    Path columns = file("t.csv", "load,Heat\n7,1\n8,3\n");
    Path grey =
        exported("p.model", new Layout(List.of(), 1, null, new Layout.Patch(1, 1, 1)), 0, 9);
    Path colours = folder.resolve("p.png");
    new Picture(new Picture.Shape(4, 5, 3, 8)).write(colours);

    assertThat(
            Cli.ok("inspect", table, "--data", columns, "--json")
                .json()
                .at("/per_stage/0/scaled_error")
                .asDouble())
        .isEqualTo(2);
    assertThat(Cli.ok("inspect", grey, "--data", colours, "--json").json().get("vectors").asInt())
        .isEqualTo(4 * 5 * 3);
  }

  @Test
  void namesStayText() throws IOException {
    Path model = exported("a.model", new Layout(List.of("a\033[2J"), 1, null, null), 0, 1);
    assertThat(Cli.ok("inspect", model).out()).contains("a\\u001b[2J").doesNotContain("\033");
    assertThat(Cli.ok("inspect", model, "--json").json().at("/fields/0").asText())
        .isEqualTo("a\033[2J");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path exported(String name, Layout layout, float... units) throws IOException {
    Codebook codebook = new Codebook(Weights.of(List.of(Stage.of(units.length, units))), layout);
    try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      ModelFile.write(new SavedModel(codebook, null), out);
    }
    return folder.resolve(name);
  }
}
