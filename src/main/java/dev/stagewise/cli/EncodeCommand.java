package dev.stagewise.cli;

import dev.stagewise.data.OutputFile;
import dev.stagewise.model.Models;
import dev.stagewise.model.SavedModel;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "encode", description = "Turn a file into codes, with their codebook included.")
final class EncodeCommand extends ConfiguredCommand {
  @Parameters(index = "0", paramLabel = "MODEL", description = "From train or export.")
  private Path modelFile = Path.of("");

  @Parameters(index = "1", paramLabel = "FILE", description = "Vectors, a table or a picture.")
  private Path file = Path.of("");

  @Option(
      names = "--out",
      required = true,
      paramLabel = "CODES",
      description = "The file to write.")
  private Path target = Path.of("");

  @Override
  List<Setting<?>> settings() {
    return FileEncoding.SETTINGS;
  }

  @Override
  void run(Settings given) throws IOException {
    SavedModel model = ModelFile.read(modelFile);
    FileInput input =
        new FileInput(file, Models.settingsOf(model).and(given), model.codebook(), err());
    FileEncoding encoding = new FileEncoding(model.codebook(), input);
    try (OutputFile output = OutputFile.create(target, modelFile, file)) {
      encoding.run(output.stream(), (vectors, encoded) -> {});
      output.commit();
    }
    new FiguresText(err(), false).print(encoding.figures());
  }
}
