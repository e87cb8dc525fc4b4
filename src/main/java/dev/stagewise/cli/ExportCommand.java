package dev.stagewise.cli;

import dev.stagewise.client.CodebookTopic;
import dev.stagewise.client.DecoderSettings;
import dev.stagewise.client.Topics;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.data.CodebookArrays;
import dev.stagewise.data.OutputFile;
import dev.stagewise.model.SavedModel;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.ModelFile;
import dev.stagewise.wire.ModelNames;
import dev.stagewise.wire.Publication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Save a topic's codebook as a model file, or as .npy.")
final class ExportCommand extends ConfiguredCommand {
  private static final int KEYS_SHOWN = 5;

  @Parameters(
      arity = "0..1",
      paramLabel = "MODEL",
      description = "A model file to take the codebook from, instead of the topic.")
  private @Nullable Path model;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The model file to write or, if the name ends in .npy, the weights.")
  private Path out = Path.of("");

  @Option(names = "--key", paramLabel = "KEY", description = "This key's current codebook.")
  private @Nullable String key;

  @Option(names = "--codebook", paramLabel = "ID", description = "This one, not the current one.")
  private @Nullable String id;

  @Override
  List<Setting<?>> settings() {
    return TopicReader.SETTINGS;
  }

  @Override
  void run(Settings settings) throws IOException {
    if (Stream.of(model, key, id).filter(Objects::nonNull).count() > 1) {
      throw new BadInputException("give only one of MODEL, --key and --codebook");
    }
    Codebook codebook = model == null ? fetch(settings) : ModelFile.read(model).codebook();
    List<Path> written = List.of(out);
    if (out.toString().toLowerCase(Locale.ROOT).endsWith(".npy")) {
      written = CodebookArrays.write(codebook, out);
    } else {
      try (OutputFile file =
          model == null ? OutputFile.create(out) : OutputFile.create(out, model)) {
        ModelFile.write(new SavedModel(codebook, null), file.stream());
        file.commit();
      }
    }
    String names = written.stream().map(Path::toString).collect(Collectors.joining(", "));
    err().println("Wrote " + codebook + " to " + names);
  }

  private Codebook fetch(Settings settings) {
    long wanted = id == null ? 0 : Codebook.parseId(id);
    TopicReader.require(settings, new Topics(settings).codebooks(), err());
    try (CodebookTopic topic = new CodebookTopic(settings.with(DecoderSettings.WAIT, "0s"))) {
      if (id != null) {
        return topic.get(wanted);
      }
      Publication current = topic.current(Objects.requireNonNullElse(key, ModelNames.SHARED));
      if (current == null) {
        throw new BadInputException(whyNone(topic.current().keySet()));
      }
      return topic.get(current.codebook());
    }
  }

  private String whyNone(Set<String> models) {
    if (models.isEmpty()) {
      return "no codebook has been published yet; send more patterns, or use 'stagewise control"
          + " publish'";
    }
    if (models.equals(Set.of(ModelNames.SHARED))) {
      return "the key '" + key + "' has no codebook of its own; leave out --key for the shared one";
    }
    String some =
        models.stream()
            .filter(name -> !name.isEmpty())
            .limit(KEYS_SHOWN)
            .collect(Collectors.joining(", "));
    return (key == null ? "each key has its own model" : "the key '" + key + "' has no codebook")
        + "; give --key with a key that has published one, such as "
        + TerminalText.safe(some);
  }
}
