package dev.stagewise.cli;

import dev.stagewise.client.PatternSerializer;
import dev.stagewise.client.Topics;
import dev.stagewise.data.DataSettings;
import dev.stagewise.data.PatternFile;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.Pipeline;
import dev.stagewise.streams.StreamSettings;
import dev.stagewise.wire.WireSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "produce", description = "Send a file's vectors to the patterns topic.")
final class ProduceCommand extends ConfiguredCommand {
  /** A service that is starting creates the topic a moment after its broker answers. */
  private static final Duration TOPIC_WAIT = Duration.ofSeconds(2);

  @Parameters(paramLabel = "FILE", description = "Vectors, a table, JSON lines or a picture.")
  private Path file = Path.of("");

  @Option(names = "--key", paramLabel = "KEY", description = "The key of every record.")
  private @Nullable String key;

  @Option(names = "--batch", paramLabel = "N", description = "Vectors in a record. Default: 1.")
  private int batch = 1;

  @Option(names = "--json", description = "The same as --patterns-format json.")
  private boolean json;

  @Option(names = "--rate", paramLabel = "N", description = "At most N vectors a second.")
  private double rate = Double.POSITIVE_INFINITY;

  @Override
  List<Setting<?>> settings() {
    return Stream.of(
            List.<Setting<?>>of(WireSettings.KEY_FIELD, PatternSerializer.FORMAT),
            ModelSettings.READING,
            DataSettings.ALL,
            List.<Setting<?>>of(
                LearnSettings.SEED, StreamSettings.PARTITIONS, StreamSettings.RETENTION),
            TopicReader.SETTINGS,
            WireSettings.REGISTRY)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  void run(Settings given) throws IOException, InterruptedException {
    if (batch < 1 || !(rate > 0)) {
      throw new BadInputException("--batch and --rate must be positive");
    }
    Settings settings =
        json ? given.with(PatternSerializer.FORMAT, WireSettings.Format.JSON) : given;
    try (PatternFile input = PatternFiles.open(file, settings)) {
      Patterns first = input.next();
      List<String> told = input.notes();
      told.forEach(err()::println);
      String topic = new Topics(settings).patterns();
      ensureTopic(settings, topic);
      long began = System.nanoTime();
      try (PatternSender sender = new PatternSender(settings, topic, batch, rate)) {
        send(first, input, sender);
        input.notes().stream().skip(told.size()).forEach(err()::println);
        err()
            .printf(
                Locale.ROOT,
                "Sent %,d vectors in %,d records to %s in %.1f s%n",
                sender.vectors(),
                sender.records(),
                topic,
                (System.nanoTime() - began) / 1e9);
      }
    }
  }

  private void send(@Nullable Patterns first, PatternFile input, PatternSender sender)
      throws IOException {
    try (Progress progress = new Progress(err(), "Sending")) {
      for (Patterns block = first; block != null; block = next(input, sender)) {
        List<String> keys = input.keys();
        for (int row = 0; row < block.count(); row++) {
          sender.add(block, row, key != null || keys.isEmpty() ? key : keys.get(row));
        }
        progress.update(input.progress(), sender.vectors());
      }
    }
    sender.finish();
  }

  /** Records cannot be taken back, so a fault in the file says how far the sending had come. */
  private static @Nullable Patterns next(PatternFile input, PatternSender sender)
      throws IOException {
    try {
      return input.next();
    } catch (BadInputException e) {
      sender.finish();
      throw new BadInputException(
          e.getMessage() + " (the first " + sender.vectors() + " vectors were sent)", e);
    }
  }

  private void ensureTopic(Settings settings, String topic) throws InterruptedException {
    try (TopicReader reader = new TopicReader(settings, topic, err())) {
      boolean sized = settings.isGiven(StreamSettings.PARTITIONS);
      if (!reader.exists(sized ? Duration.ZERO : TOPIC_WAIT)) {
        Pipeline.createInput(settings);
        err().println("Created the topic " + topic);
      }
    }
  }
}
