package dev.stagewise.cli;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Grid;
import dev.stagewise.codebook.Stage;
import dev.stagewise.data.DataSettings;
import dev.stagewise.data.Picture;
import dev.stagewise.learn.PaperSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.report.CompassPlot;
import dev.stagewise.report.Figures;
import dev.stagewise.report.Inspection;
import dev.stagewise.report.MapPictures;
import dev.stagewise.report.WeightPictures;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Show a model, compare two, or draw a model's pictures.")
final class InspectCommand extends ConfiguredCommand {
  @Parameters(index = "0", paramLabel = "MODEL", description = "A file from train or export.")
  private Path model = Path.of("");

  @Parameters(index = "1", arity = "0..1", paramLabel = "OTHER", description = "One to compare.")
  private @Nullable Path other;

  @Option(
      names = "--data",
      paramLabel = "FILE",
      description =
          "Vectors to run through the stages: gives each stage's error and, at a --temperature,"
              + " Mozer's equation 1.")
  private @Nullable Path data;

  @Option(names = "--weights", description = "List every unit. Default: only in a tiny model.")
  private boolean weights;

  @Option(names = "--tiles", paramLabel = "PNG", description = "Draw the weights as tiles.")
  private @Nullable Path tiles;

  @Option(names = "--u-matrix", paramLabel = "PNG", description = "Draw a map's U-matrix.")
  private @Nullable Path distances;

  @Option(names = "--hit-map", paramLabel = "PNG", description = "Draw a map's wins on --data.")
  private @Nullable Path hits;

  @Option(
      names = "--compass",
      paramLabel = "PNG",
      description =
          "Draw the directions of two-dimensional units, between any --initial-weights and"
              + " OTHER's, with the first vectors of --data in black.")
  private @Nullable Path compass;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Override
  List<Setting<?>> settings() {
    List<Setting<?>> own =
        List.of(DataSettings.PATCHES, ModelSettings.HOP, PaperSettings.TEMPERATURE);
    return Stream.of(own, DataSettings.READING, ModelSettings.READING)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  void run(Settings settings) throws IOException {
    List<Inspection> models = new ArrayList<>();
    for (Path file : Stream.of(model, other).filter(Objects::nonNull).toList()) {
      Inspection inspection = new Inspection(file, settings);
      if (data != null) {
        new FileInput(data, inspection.settings(), inspection.codebook(), err())
            .forEachPrepared("Reading", inspection.codebook(), inspection::add);
      }
      models.add(inspection);
    }
    Inspection first = models.get(0);
    Path[] inputs = Stream.of(model, other, data).filter(Objects::nonNull).toArray(Path[]::new);
    for (Map.Entry<Path, BufferedImage> picture : pictures(models).entrySet()) {
      Picture.of(picture.getValue()).write(picture.getKey(), inputs);
    }
    Figures facts = other == null ? first.facts(weights) : first.compare(models.get(1), weights);
    new FiguresText(out(), json).print(facts);
  }

  private Map<Path, BufferedImage> pictures(List<Inspection> models) {
    Inspection first = models.get(0);
    Codebook codebook = first.codebook();
    Map<Path, BufferedImage> pictures = new LinkedHashMap<>();
    if (tiles != null) {
      pictures.put(tiles, WeightPictures.tiles(codebook));
    }
    if (distances != null) {
      Stage units = codebook.weights().stages().get(0);
      pictures.put(distances, MapPictures.uMatrix(grid(codebook, "--u-matrix"), units));
    }
    if (hits != null) {
      pictures.put(hits, MapPictures.hits(grid(codebook, "--hit-map"), first.firstStageWins()));
    }
    if (compass != null) {
      List<Stage> stages =
          Stream.concat(
                  first.initialUnits().stream(), models.stream().map(InspectCommand::planarStage))
              .toList();
      pictures.put(compass, CompassPlot.of(stages, first.firstVectors()));
    }
    return pictures;
  }

  private Grid grid(Codebook codebook, String option) {
    Grid grid = codebook.weights().grid();
    if (grid == null) {
      throw new BadInputException(
          option + " needs a map, and " + model + " is none; train with --learner som");
    }
    return grid;
  }

  private static Stage planarStage(Inspection inspection) {
    Codebook codebook = inspection.codebook();
    Stage stage = codebook.weights().stages().get(0);
    if (codebook.dimension() != 2 || stage.width() != 2) {
      throw new BadInputException(
          "--compass draws units of two dimensions, not " + stage.width() + "; use --tiles");
    }
    return stage;
  }
}
