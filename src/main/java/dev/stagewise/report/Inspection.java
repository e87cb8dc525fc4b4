package dev.stagewise.report;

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
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.CodebookFormat;
import dev.stagewise.wire.ModelFile;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The facts about a model file, and about data that is run through it. Not thread-safe. */
public final class Inspection {
  /** The table of a comparison that holds each model's facts. */
  public static final String MODELS = "models";

  private static final int TINY_MODEL = 64;
  private static final int VECTORS_KEPT = 8;

  private final Path file;
  private final SavedModel saved;
  private final Codebook codebook;
  private final Settings trained;
  private final Settings settings;
  private @Nullable Competition competition;
  private float[] firstVectors = new float[0];

  public Inspection(Path file, Settings given) throws IOException {
    this.file = file;
    saved = ModelFile.read(file);
    codebook = saved.codebook();
    trained = Models.settingsOf(saved);
    settings = trained.and(given);
  }

  /** The given settings, over those that the model was trained with. */
  public Settings settings() {
    return settings;
  }

  /** Runs vectors through the stages, which adds to the facts. */
  public void add(Vectors vectors) {
    if (competition == null) {
      competition = new Competition(codebook, settings.get(PaperSettings.TEMPERATURE));
    }
    if (competition.vectors() == 0) {
      firstVectors =
          StageFigures.scaled(codebook, vectors.values(), Math.min(vectors.count(), VECTORS_KEPT));
    }
    competition.add(vectors.values(), vectors.count());
  }

  public Codebook codebook() {
    return codebook;
  }

  public long[] firstStageWins() {
    if (competition == null) {
      throw new BadInputException("--hit-map needs vectors to count; name them with --data FILE");
    }
    return competition.wins(0);
  }

  /** The units that training started from, if they were given. */
  public Optional<Stage> initialUnits() {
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
  public float[] firstVectors() {
    return firstVectors.clone();
  }

  public Figures facts(boolean listsUnits) {
    Figures facts = new Figures();
    describe(facts, listsUnits);
    return facts;
  }

  /** Both models' facts and, where their stages match, how far apart their units lie. */
  public Figures compare(Inspection other, boolean listsUnits) {
    Figures facts = new Figures();
    describe(facts.row(MODELS), listsUnits);
    other.describe(facts.row(MODELS), listsUnits);
    boolean comparable =
        codebook.weights().groups().equals(other.codebook.weights().groups())
            && codebook.layout().fields().equals(other.codebook.layout().fields());
    facts.put("same_codebook", codebook.equals(other.codebook)).put("same_inputs", comparable);
    for (int s = 0; comparable && s < Math.min(codebook.stages(), other.codebook.stages()); s++) {
      Figures row = facts.row("unit_distances").put("stage", s + 1);
      row.put("to_nearest_of_second", StageFigures.distance(codebook, other.codebook, s));
      row.put("to_nearest_of_first", StageFigures.distance(other.codebook, codebook, s));
    }
    return facts;
  }

  private void describe(Figures facts, boolean listsUnits) {
    summarise(facts);
    Layout layout = codebook.layout();
    Scaling scaling = layout.scaling();
    for (int j = 0; scaling != null && j < codebook.dimension() / layout.window(); j++) {
      String field = layout.fields().isEmpty() ? Integer.toString(j) : layout.fields().get(j);
      Figures row = facts.row("scaling").put("field", field);
      row.put("offset", scaling.offsets()[j]).put("scale", scaling.scales()[j]);
    }
    List<Stage> stages = codebook.weights().stages();
    boolean tiny = stages.stream().mapToLong(stage -> stage.weights().length).sum() <= TINY_MODEL;
    for (int s = 0; s < stages.size(); s++) {
      describeStage(s, facts.row("per_stage"));
      for (int unit = 0; (listsUnits || tiny) && unit < stages.get(s).units(); unit++) {
        describeUnit(stages.get(s), unit, facts.row("per_unit").put("stage", s + 1));
      }
    }
  }

  private void summarise(Figures facts) {
    Weights weights = codebook.weights();
    Layout layout = codebook.layout();
    facts.put("file", file.toString()).put("codebook", Codebook.idText(codebook.id()));
    if (saved.state() != null) {
      facts.put("learner", Setting.word(Learners.rule(trained)));
      facts.put("events", Model.restore(trained, saved.state()).status().events());
    }
    facts.put("resumable", saved.state() != null).put("settings", trained.texts());
    facts.put("dimension", codebook.dimension()).put("stages", codebook.stages());
    facts.put("units", weights.mostUnits());
    facts.put("groups", weights.groups().count());
    facts.put("winner", Setting.word(weights.rule())).put("rotates", weights.rotates());
    facts.put("bytes_per_vector", codebook.bits(codebook.stages()) / (double) Byte.SIZE);
    facts.put("codebook_bytes", CodebookFormat.sizeOf(codebook));
    Grid grid = weights.grid();
    if (grid != null) {
      facts.put("grid", grid.rows() + "x" + grid.columns()).put("hexagonal", grid.hexagonal());
    }
    if (layout.patch() != null) {
      facts.put("patch", ModelSettings.text(layout.patch()));
    }
    facts.put("window", layout.window()).put("fields", layout.fields());
    if (competition != null) {
      facts.put("vectors", competition.vectors());
    }
  }

  private void describeStage(int s, Figures row) {
    Stage stage = codebook.weights().stages().get(s);
    float[] dilations = stage.dilations().clone();
    Arrays.sort(dilations);
    row.put("stage", s + 1).put("units", stage.units()).put("bits", stage.bits());
    row.put("mean_length", StageFigures.length(stage));
    row.put("least_dilation", dilations[0]).put("most_dilation", dilations[dilations.length - 1]);
    if (competition != null) {
      row.put("units_used", StageUse.of(competition.wins(s)).used());
      row.put("scaled_error", competition.error(s));
      if (!Double.isNaN(competition.measure(s))) {
        row.put("equation_1", competition.measure(s));
      }
    }
  }

  /** Under the cosine rule, weights are shown at length 1, beside the length they decode to. */
  private void describeUnit(Stage stage, int unit, Figures row) {
    int at = unit * stage.width();
    float[] weights = Arrays.copyOfRange(stage.weights(), at, at + stage.width());
    double length = StageFigures.length(Stage.of(1, weights));
    float divisor =
        codebook.weights().rule() == WinnerRule.COSINE && length > 0 ? (float) length : 1;
    row.put("unit", unit).put("length", length);
    row.put(
        "weights", IntStream.range(0, weights.length).mapToObj(j -> weights[j] / divisor).toList());
  }
}
