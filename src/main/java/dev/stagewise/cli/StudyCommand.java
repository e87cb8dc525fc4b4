package dev.stagewise.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.stagewise.data.DataSettings;
import dev.stagewise.data.Picture;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.report.Study;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "study",
    description = "Repeat Mozer's image compression study on a picture, and test its claims.")
final class StudyCommand extends ConfiguredCommand {
  private static final int MOST_SEEDS = 1000;
  private static final int MOST_PATCHES = 1_000_000;

  @Parameters(paramLabel = "IMAGE", description = "Any picture; its luma is used.")
  private Path image = Path.of("");

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for the pictures. Default: study.")
  private Path out = Path.of("study");

  @Option(names = "--seeds", paramLabel = "N", description = "Runs of each rule. Default: 5.")
  private int seeds = 5;

  @Option(names = "--json", description = "Print the findings as one JSON object.")
  private boolean json;

  @Override
  List<Setting<?>> settings() {
    return List.of(DataSettings.PATCHES, LearnSettings.SEED);
  }

  @Override
  void run(Settings settings) throws IOException {
    long patches = settings.find(DataSettings.PATCHES).orElse(125_000L);
    if (seeds < 1 || seeds > MOST_SEEDS || patches > MOST_PATCHES) {
      throw new BadInputException(
          "a study takes 1 to "
              + MOST_SEEDS
              + " --seeds, and up to "
              + MOST_PATCHES
              + " --patches");
    }
    Picture picture = Picture.read(image);
    if (Files.exists(out) && !Files.isDirectory(out)) {
      throw new BadInputException(out + " is a file; --out names a folder for the pictures");
    }
    Files.createDirectories(out);
    Study study;
    try (Progress progress = new Progress(err(), "Studying")) {
      long seed = settings.get(LearnSettings.SEED);
      study =
          new Study(picture, (int) patches, seed, seeds, share -> progress.update(share, patches));
    } catch (BadInputException e) {
      throw e.at(image.toString());
    }
    if (json) {
      ObjectMapper mapper =
          new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
      out().println(mapper.writeValueAsString(study.findings()));
    } else {
      new StudyText(study.findings(), out()).print();
    }
    out().flush();
    Map<String, BufferedImage> pictures = study.pictures();
    for (Map.Entry<String, BufferedImage> entry : pictures.entrySet()) {
      Picture.of(entry.getValue()).write(out.resolve(entry.getKey()), image);
    }
    err().println("Wrote " + String.join(", ", pictures.keySet()) + " to " + out);
  }
}
