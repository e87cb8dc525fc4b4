package dev.stagewise.cli;

import dev.stagewise.codebook.CodeSearch;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.EncodeOptions;
import dev.stagewise.codebook.Encoded;
import dev.stagewise.codebook.Grid;
import dev.stagewise.data.OutputFile;
import dev.stagewise.data.Picture;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Models;
import dev.stagewise.model.SavedModel;
import dev.stagewise.model.Vectors;
import dev.stagewise.report.ErrorChart;
import dev.stagewise.report.ErrorCurve;
import dev.stagewise.report.Evaluation;
import dev.stagewise.report.Figures;
import dev.stagewise.report.MapQuality;
import dev.stagewise.report.Neighbours;
import dev.stagewise.report.PredictionQuality;
import dev.stagewise.report.StageUse;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.ModelFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Measure how well a model codes a file.")
final class EvalCommand extends ConfiguredCommand {
  private static final int CURVE_VECTORS = 8192;
  private static final int CURVE_VALUES = 1 << 20;
  private static final int DEEPEST_RECALL = 100;
  private static final int MOST_ROWS = 24;

  /** Something that watches each block, and then adds its figures. */
  private record Measure(BiConsumer<Vectors, Encoded> watcher, Consumer<Figures> result) {}

  @Parameters(index = "0", paramLabel = "MODEL", description = "From train or export.")
  private Path modelFile = Path.of("");

  @Parameters(index = "1", paramLabel = "FILE", description = "Vectors, a table or a picture.")
  private Path file = Path.of("");

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(names = "--chart", paramLabel = "PNG", description = "Draw error against bytes.")
  private @Nullable Path chart;

  @Option(names = "--queries", paramLabel = "FILE", description = "Give recall@1, 10 and 100.")
  private @Nullable Path queries;

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "Score anomaly flags against this column, in which 0 or false means normal.")
  private @Nullable String label;

  @Option(
      names = "--scores",
      paramLabel = "FILE",
      description = "Write each row's anomaly score and flag, as .csv, .jsonl or .npy.")
  private @Nullable Path scores;

  @Override
  List<Setting<?>> settings() {
    return Stream.concat(
            FileEncoding.SETTINGS.stream(),
            Stream.of(Queries.METRIC, ModelSettings.ANOMALY_THRESHOLD, ModelSettings.ANOMALY_HOLD))
        .toList();
  }

  @Override
  void run(Settings given) throws IOException {
    SavedModel model = ModelFile.read(modelFile);
    Codebook codebook = model.codebook();
    Settings settings = Models.settingsOf(model).and(given);
    FileInput input = new FileInput(file, settings, codebook, err());
    try (OutputFile scored = scores == null ? null : OutputFile.create(scores, inputs());
        OutputFile drawn = chart == null ? null : Picture.createFile(chart, inputs())) {
      AnomalyPass anomalies =
          label == null && scored == null
              ? null
              : new AnomalyPass(model, input, label, scored, err());
      Figures figures = measure(model, input, settings);
      if (anomalies != null) {
        anomalies.run(figures);
      }
      if (drawn != null) {
        drawCurve(drawn, codebook, input, figures);
      }
      new FiguresText(out(), json, MOST_ROWS).print(figures);
    }
  }

  private Figures measure(SavedModel model, FileInput input, Settings settings) throws IOException {
    Codebook codebook = model.codebook();
    FileEncoding encoding = new FileEncoding(codebook, input);
    List<Measure> measures = new ArrayList<>();
    measures.add(detail(codebook, encoding.evaluation));
    measures.add(predictions(model));
    Grid grid = codebook.weights().grid();
    if (grid != null) {
      measures.add(map(new MapQuality(codebook, grid)));
    }
    if (queries != null) {
      Vectors asked = Queries.read(queries, settings, codebook, DEEPEST_RECALL, err());
      measures.add(recall(codebook, settings.get(Queries.METRIC), asked));
    }
    encoding.run(
        OutputStream.nullOutputStream(),
        (vectors, codes) -> measures.forEach(measure -> measure.watcher.accept(vectors, codes)));
    if (encoding.evaluation.vectors() == 0) {
      throw input.fillsNoWindow();
    }
    Figures figures = encoding.figures();
    measures.forEach(measure -> measure.result.accept(figures));
    return figures;
  }

  private Path[] inputs() {
    return new Path[] {modelFile, file, Objects.requireNonNullElse(queries, file)};
  }

  private static Measure detail(Codebook codebook, Evaluation evaluation) {
    return new Measure(
        evaluation::addDetail,
        figures -> {
          int stage = 0;
          for (StageUse use : evaluation.stageUse()) {
            Figures row = figures.row("stages").put("stage", ++stage);
            row.put("units", use.units()).put("used", use.used());
            row.put("entropy_bits", use.entropyBits()).put("vectors", use.vectors());
          }
          List<String> fields = codebook.layout().fields();
          for (int j = 0; j < fields.size(); j++) {
            figures
                .row("fields")
                .put("field", fields.get(j))
                .put("rms_error", evaluation.rmsError(j));
          }
        });
  }

  private static Measure predictions(SavedModel model) {
    PredictionQuality quality = new PredictionQuality(model);
    return new Measure(
        (vectors, codes) -> quality.add(vectors),
        figures -> {
          if (!Double.isNaN(quality.accuracy())) {
            figures.put("accuracy", quality.accuracy());
          }
          if (!Double.isNaN(quality.targetError())) {
            figures.put("target_error", quality.targetError());
          }
        });
  }

  private static Measure map(MapQuality quality) {
    return new Measure(
        (vectors, codes) -> quality.add(vectors, codes.errors()),
        figures ->
            figures
                .put("quantization_error", quality.quantizationError())
                .put("topographic_error", quality.topographicError()));
  }

  private static Measure recall(Codebook codebook, CodeSearch.Metric metric, Vectors queries) {
    Neighbours exact = new Neighbours(metric, queries, 1);
    Neighbours coded = new Neighbours(metric, queries, DEEPEST_RECALL);
    return new Measure(
        (vectors, codes) -> {
          exact.scan(vectors);
          coded.scan(codebook, codes.codes());
        },
        figures -> {
          for (int rank = 1; rank <= DEEPEST_RECALL; rank *= 10) {
            figures.put("recall_at_" + rank, coded.recall(exact, rank));
          }
        });
  }

  private void drawCurve(OutputFile target, Codebook codebook, FileInput input, Figures figures)
      throws IOException {
    int most = Math.min(CURVE_VECTORS, CURVE_VALUES / codebook.dimension());
    int beam = EncodeOptions.of(input.settings, FileEncoding.DEFAULT_BEAM).beam();
    ErrorCurve curve =
        ErrorCurve.measure(codebook, beam, input.gather("Sampling", codebook, most).vectors());
    for (ErrorCurve.Point point : curve.points()) {
      Figures row = figures.row("curve").put("stages", point.stages());
      row.put("bytes", point.bytes()).put("error", point.error());
      row.put("error_with_budget", point.budgetError());
    }
    Picture.of(ErrorChart.draw(curve, "Error against bytes: " + file.getFileName())).write(target);
    target.commit();
  }
}
