package dev.stagewise.cli;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Grid;
import dev.stagewise.codebook.Layout;
import dev.stagewise.codebook.Scaling;
import dev.stagewise.codebook.Stage;
import dev.stagewise.codebook.Weights;
import dev.stagewise.codebook.WinnerRule;
import dev.stagewise.learn.Learners;
import dev.stagewise.learn.PaperSettings;
import dev.stagewise.model.Model;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Models;
import dev.stagewise.model.SavedModel;
import dev.stagewise.model.Vectors;
import dev.stagewise.report.Competition;
import dev.stagewise.report.StageFigures;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.CodebookFormat;
import dev.stagewise.wire.ModelFile;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The facts about a model file, as named values and tables that serve both JSON and text. */
final class Inspection {
  private static final int TINY_MODEL = 64;
  private static final int VECTORS_KEPT = 8;

  private final Path file;
  private final SavedModel saved;
  private final Codebook codebook;
  private final Settings trained;
  private final Settings settings;
  private @Nullable Competition competition;
  private float[] firstVectors = new float[0];

  Inspection(Path file, Settings given) throws IOException {
    this.file = file;
    saved = ModelFile.read(file);
    codebook = saved.codebook();
    trained = Models.settingsOf(saved);
    settings = trained.and(given);
  }

  /** The given settings, over those that the model was trained with. */
  Settings settings() {
    return settings;
  }

  /** Runs vectors through the stages, which adds to the facts. */
  void add(Vectors vectors) {
    if (competition == null) {
      competition = new Competition(codebook, settings.get(PaperSettings.TEMPERATURE));
    }
    if (competition.vectors() == 0) {
      keepFirst(vectors);
    }
    competition.add(vectors.values(), vectors.count());
  }

  Codebook codebook() {
    return codebook;
  }

  long[] firstStageWins() {
    if (competition == null) {
      throw new BadInputException("--hit-map needs vectors to count; name them with --data FILE");
    }
    return competition.wins(0);
  }

  /** The units that training started from, if they were given. */
  Optional<Stage> initialUnits() {
    return trained
        .find(PaperSettings.INITIAL_WEIGHTS)
        .map(
            units -> {
              FloatBuffer weights = FloatBuffer.allocate(units.size() * codebook.dimension());
              units.forEach(weights::put);
              return Stage.of(units.size(), weights.array());
            });
  }

  /** The first few vectors of the data, in the learner's units. */
  float[] firstVectors() {
    return firstVectors.clone();
  }

  Map<String, Object> facts(boolean listsUnits) {
    Map<String, Object> facts = summary();
    Scaling scaling = codebook.layout().scaling();
    if (scaling != null) {
      facts.put("scaling", scaling(scaling));
    }
    facts.put("per_stage", IntStream.range(0, codebook.stages()).mapToObj(this::stage).toList());
    if (listsUnits || weightCount() <= TINY_MODEL) {
      facts.put("per_unit", units());
    }
    return facts;
  }

  /** Both models' facts and, where their stages match, how far apart their units lie. */
  Map<String, Object> compare(Inspection other, boolean listsUnits) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("models", List.of(facts(listsUnits), other.facts(listsUnits)));
    facts.put("same_codebook", codebook.equals(other.codebook));
    boolean comparable =
        codebook.weights().groups().equals(other.codebook.weights().groups())
            && codebook.layout().fields().equals(other.codebook.layout().fields());
    facts.put("same_inputs", comparable);
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int s = 0; comparable && s < Math.min(codebook.stages(), other.codebook.stages()); s++) {
      Map<String, Object> row = new LinkedHashMap<>();
      row.put("stage", s + 1);
      row.put("to_nearest_of_second", StageFigures.distance(codebook, other.codebook, s));
      row.put("to_nearest_of_first", StageFigures.distance(other.codebook, codebook, s));
      rows.add(row);
    }
    facts.put("unit_distances", rows);
    return facts;
  }

  private Map<String, Object> summary() {
    Weights weights = codebook.weights();
    Layout layout = codebook.layout();
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("file", file.toString());
    facts.put("codebook", Codebook.idText(codebook.id()));
    if (saved.state() != null) {
      facts.put("learner", Setting.word(Learners.rule(trained)));
      facts.put("events", Model.restore(trained, saved.state()).status().events());
    }
    facts.put("resumable", saved.state() != null);
    facts.put("settings", trained.texts());
    facts.put("dimension", codebook.dimension());
    facts.put("stages", codebook.stages());
    facts.put("units", weights.stages().stream().mapToInt(Stage::units).max().orElseThrow());
    facts.put("groups", weights.groups().count());
    facts.put("winner", Setting.word(weights.rule()));
    facts.put("rotates", weights.rotates());
    facts.put("bytes_per_vector", codebook.bits(codebook.stages()) / (double) Byte.SIZE);
    facts.put("codebook_bytes", CodebookFormat.sizeOf(codebook));
    Grid grid = weights.grid();
    if (grid != null) {
      facts.put("grid", grid.rows() + "x" + grid.columns());
      facts.put("hexagonal", grid.hexagonal());
    }
    if (layout.patch() != null) {
      facts.put("patch", ModelSettings.text(layout.patch()));
    }
    facts.put("window", layout.window());
    facts.put("fields", layout.fields());
    if (competition != null) {
      facts.put("vectors", competition.vectors());
    }
    return facts;
  }

  private List<Map<String, Object>> scaling(Scaling scaling) {
    List<String> fields = codebook.layout().fields();
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int j = 0; j < codebook.dimension() / codebook.layout().window(); j++) {
      Map<String, Object> row = new LinkedHashMap<>();
      row.put("field", fields.isEmpty() ? Integer.toString(j) : fields.get(j));
      row.put("offset", scaling.offsets()[j]);
      row.put("scale", scaling.scales()[j]);
      rows.add(row);
    }
    return rows;
  }

  private Map<String, Object> stage(int s) {
    Stage stage = codebook.weights().stages().get(s);
    float[] dilations = stage.dilations().clone();
    Arrays.sort(dilations);
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("stage", s + 1);
    row.put("units", stage.units());
    row.put("bits", stage.bits());
    row.put("mean_length", StageFigures.length(stage));
    row.put("least_dilation", dilations[0]);
    row.put("most_dilation", dilations[dilations.length - 1]);
    if (competition != null) {
      row.put("units_used", Arrays.stream(competition.wins(s)).filter(wins -> wins > 0).count());
      row.put("scaled_error", competition.error(s));
      if (!Double.isNaN(competition.measure(s))) {
        row.put("equation_1", competition.measure(s));
      }
    }
    return row;
  }

  /**
   * Under the cosine rule, a unit's weights are shown at length 1, beside the length it decodes to.
   */
  private List<Map<String, Object>> units() {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int s = 0; s < codebook.stages(); s++) {
      Stage stage = codebook.weights().stages().get(s);
      for (int unit = 0; unit < stage.units(); unit++) {
        int at = unit * stage.width();
        float[] weights = Arrays.copyOfRange(stage.weights(), at, at + stage.width());
        double length = StageFigures.length(Stage.of(1, weights));
        float divisor =
            codebook.weights().rule() == WinnerRule.COSINE && length > 0 ? (float) length : 1;
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("stage", s + 1);
        row.put("unit", unit);
        row.put("length", length);
        row.put(
            "weights",
            IntStream.range(0, weights.length).mapToObj(j -> weights[j] / divisor).toList());
        rows.add(row);
      }
    }
    return rows;
  }

  private long weightCount() {
    return codebook.weights().stages().stream().mapToLong(stage -> stage.weights().length).sum();
  }

  private void keepFirst(Vectors vectors) {
    int dimension = vectors.dimension();
    firstVectors =
        Arrays.copyOf(vectors.values(), Math.min(vectors.count(), VECTORS_KEPT) * dimension);
    Scaling scaling = codebook.layout().scaling();
    for (int at = 0; scaling != null && at < firstVectors.length; at += dimension) {
      scaling.apply(firstVectors, at, firstVectors, at);
    }
  }
}
