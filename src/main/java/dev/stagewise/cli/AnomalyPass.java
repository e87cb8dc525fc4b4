package dev.stagewise.cli;

import dev.stagewise.data.OutputFile;
import dev.stagewise.data.VectorWriter;
import dev.stagewise.learn.Target;
import dev.stagewise.model.Anomaly;
import dev.stagewise.model.AnomalyEvaluation;
import dev.stagewise.model.Confusion;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.SavedModel;
import dev.stagewise.report.Figures;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pass of {@code eval} that scores each row as the service would. It runs once. */
final class AnomalyPass {
  private static final Set<String> NORMAL = Set.of("0", "0.0", "false", "no", "normal", "ok");

  private final AnomalyEvaluation evaluation;
  private final FileInput input;
  private final @Nullable String label;
  private final @Nullable OutputFile output;
  private final @Nullable VectorWriter writer;
  private long flagged;
  private boolean sawLabel;

  /**
   * @param label the column to judge the flags by; null for none
   * @param output where the scores go; null for nowhere
   */
  AnomalyPass(
      SavedModel model,
      FileInput input,
      @Nullable String label,
      @Nullable OutputFile output,
      PrintWriter err)
      throws IOException {
    this.evaluation = new AnomalyEvaluation(model, input.settings);
    this.input = input;
    this.label = label;
    this.output = output;
    writer = output == null ? null : VectorWriter.of(output, 2, List.of("score", "flagged"));
    if (!evaluation.isCalibrated()) {
      err.println("The model was trained without --anomalies, so the first rows calibrate it");
    }
  }

  void run(Figures figures) throws IOException {
    Settings reading =
        label == null ? input.settings : input.settings.with(ModelSettings.TARGET, label);
    input.forEach("Scoring", reading, this::score);
    if (label != null && !sawLabel) {
      throw new BadInputException(input.path + ": --label names '" + label + "', which no row has");
    }
    if (writer != null && output != null) {
      writer.finish();
      output.commit();
    }
    figures.put("flagged", flagged);
    if (label != null) {
      Confusion counts = evaluation.result();
      figures.put("f1", counts.f1()).put("f1_flagging_all", counts.f1OfFlaggingAll());
      figures.put("false_alarm_rate", counts.falseAlarmRate());
      figures.put("missed_alarm_rate", counts.missedAlarmRate());
      figures.put("true_positives", counts.truePositives());
      figures.put("false_positives", counts.falsePositives());
      figures.put("false_negatives", counts.falseNegatives());
      figures.put("true_negatives", counts.trueNegatives());
    }
  }

  private void score(Patterns block) throws IOException {
    BitSet anomalous = new BitSet();
    for (int row = 0; row < block.targets().size(); row++) {
      if (block.targets().get(row) instanceof Target.Label given) {
        anomalous.set(row, !NORMAL.contains(given.name().toLowerCase(Locale.ROOT)));
        sawLabel = true;
      }
    }
    Patterns unlabelled =
        new Patterns(block.dimension(), block.count(), block.values(), block.fields(), List.of());
    float[] rows = new float[2 * block.count()];
    int at = 0;
    for (Anomaly anomaly : evaluation.add(unlabelled, anomalous)) {
      rows[at++] = anomaly.score();
      rows[at++] = anomaly.flagged() ? 1 : 0;
      flagged += anomaly.flagged() ? 1 : 0;
    }
    if (writer != null) {
      writer.write(rows, block.count());
    }
  }
}
