package dev.stagewise.cli;

import dev.stagewise.client.CodeDecoder;
import dev.stagewise.client.Topics;
import dev.stagewise.model.Anomaly;
import dev.stagewise.model.Coded;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.CodeReader;
import dev.stagewise.wire.CodebookRecords;
import dev.stagewise.wire.Json;
import dev.stagewise.wire.ModelNames;
import dev.stagewise.wire.Publication;
import dev.stagewise.wire.RejectFormat;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tail", description = "Show codes, codebooks or rejects as they are written.")
final class TailCommand extends ConfiguredCommand {
  enum Kind {
    CODES,
    CODEBOOKS,
    REJECTS
  }

  @Parameters(paramLabel = "codes|codebooks|rejects", description = "What to show.")
  private Kind kind = Kind.CODES;

  @Option(names = "--from-beginning", description = "Start with the oldest record, not the next.")
  private boolean fromBeginning;

  @Option(names = "--existing", description = "Show the records that are there now, and end.")
  private boolean existing;

  @Option(names = "--max-records", paramLabel = "N", description = "End after showing N records.")
  private long maxRecords = Long.MAX_VALUE;

  @Option(names = "--decode", description = "Show each code's vector too.")
  private boolean decode;

  @Option(names = "--json", description = "One JSON object a line, with nothing shortened.")
  private boolean json;

  @Option(names = "--key", paramLabel = "KEY", description = "Only this key or model.")
  private @Nullable String onlyKey;

  @Option(names = "--flagged", description = "Only codes that are flagged as anomalies.")
  private boolean flagged;

  @Option(names = "--stored", description = "List every stored codebook, not the publications.")
  private boolean stored;

  @Override
  List<Setting<?>> settings() {
    return Stream.concat(TopicReader.SETTINGS.stream(), CodeDecoder.SETTINGS.stream())
        .distinct()
        .toList();
  }

  @Override
  void run(Settings settings) throws InterruptedException {
    checkOptions();
    Topics topics = new Topics(settings);
    String topic =
        switch (kind) {
          case CODES -> topics.codes();
          case CODEBOOKS -> topics.codebooks();
          case REJECTS -> topics.rejects();
        };
    try (TopicReader reader = new TopicReader(settings, topic, err());
        CodeDecoder decoder = new CodeDecoder(settings)) {
      Printer printer = new Printer(new CodeReader(settings), decoder);
      if (existing) {
        reader.readAll(printer::accept, printer::flush);
      } else {
        reader.follow(fromBeginning, printer::accept, printer::flush);
      }
      printer.finish();
    }
  }

  private void checkOptions() {
    if (maxRecords < 1) {
      throw new BadInputException("--max-records must be at least 1");
    }
    if (kind != Kind.CODES && (decode || flagged)) {
      throw new BadInputException("--decode and --flagged go with 'tail codes'");
    }
    if (stored && (kind != Kind.CODEBOOKS || onlyKey != null)) {
      throw new BadInputException("--stored goes with 'tail codebooks', and takes no --key");
    }
  }

  /** A record that cannot be read is reported and passed over, and fails the command at its end. */
  private final class Printer {
    private static final int MOST_PENDING = 512;

    private final CodeReader codes;
    private final CodeDecoder decoder;
    private final List<Supplier<String>> pending = new ArrayList<>();
    private long shown;
    private long unreadable;
    private String lastFault = "";
    private boolean toldOfScores;

    Printer(CodeReader codes, CodeDecoder decoder) {
      this.codes = codes;
      this.decoder = decoder;
    }

    boolean accept(ConsumerRecord<byte[], byte[]> record) {
      String key = keyOf(record);
      if (record.value() == null || (onlyKey != null && !onlyKey.equals(key))) {
        return true;
      }
      try {
        List<TailLine> lines = linesOf(record);
        for (TailLine line : lines) {
          pending.add(() -> TerminalText.safe(format(record, key, line)));
          if (pending.size() == MOST_PENDING) {
            print();
          }
        }
        shown += lines.isEmpty() ? 0 : 1;
      } catch (BadInputException e) {
        report(record, String.valueOf(e.getMessage()));
      }
      return shown + unreadable < maxRecords;
    }

    /** Ends quietly when the reader of a pipe has gone. */
    boolean flush() {
      print();
      return !out().checkError();
    }

    /** Spelling a line takes longer than decoding it, so all cores do that. */
    private void print() {
      pending.parallelStream().map(Supplier::get).toList().forEach(out()::println);
      pending.clear();
    }

    void finish() {
      print();
      if (unreadable > 0) {
        throw new BadInputException(
            unreadable + " of the records could not be read; the last: " + lastFault);
      }
    }

    private List<TailLine> linesOf(ConsumerRecord<byte[], byte[]> record) {
      if (kind == Kind.REJECTS) {
        return List.of(new RejectLine(RejectFormat.read(record.value())));
      }
      if (kind == Kind.CODES) {
        Coded coded = codes.read(record.value(), record.headers());
        return flagged && !hasFlag(coded)
            ? List.of()
            : CodeLine.of(decoder.decode(coded), decode, flagged);
      }
      if (stored) {
        long id = CodebookRecords.startedBy(record.key());
        return id == 0 ? List.of() : List.of(new StoredLine(decoder.codebooks().get(id)));
      }
      Publication publication = CodebookRecords.publication(record.value());
      return publication == null ? List.of() : List.of(new PublicationLine(publication));
    }

    private boolean hasFlag(Coded coded) {
      if (coded.anomalies().isEmpty() && coded.body() instanceof Coded.Packed && !toldOfScores) {
        err().println("Some codes carry no anomaly score; 'stagewise run --anomalies' adds them");
        toldOfScores = true;
      }
      return coded.anomalies().stream().anyMatch(Anomaly::flagged);
    }

    private void report(ConsumerRecord<byte[], byte[]> record, String fault) {
      unreadable++;
      if (!fault.equals(lastFault)) {
        flush();
        err().println(TerminalText.safe("Record " + place(record) + ": " + fault));
        lastFault = fault;
      }
    }
  }

  private @Nullable String keyOf(ConsumerRecord<byte[], byte[]> record) {
    if (kind == Kind.CODEBOOKS) {
      return CodebookRecords.pointedFrom(record.key());
    }
    Header model = record.headers().lastHeader(ModelNames.HEADER);
    if (model != null && model.value() != null) {
      return new String(model.value(), StandardCharsets.UTF_8);
    }
    return record.key() == null ? null : ModelNames.of(record.key());
  }

  private String format(ConsumerRecord<?, ?> record, @Nullable String key, TailLine line) {
    boolean keyed = !Objects.requireNonNullElse(key, "").isEmpty();
    if (!json) {
      String place = kind == Kind.CODES ? place(record) + "  " : "";
      return TerminalText.time(record.timestamp())
          + "  "
          + place
          + (keyed ? key + "  " : "")
          + line.text();
    }
    byte[] object =
        Json.bytes(
            generator -> {
              generator.writeStartObject();
              generator.writeStringField("key", keyed ? key : null);
              generator.writeNumberField("partition", record.partition());
              generator.writeNumberField("offset", record.offset());
              generator.writeNumberField("timestamp", record.timestamp());
              line.writeJson(generator);
              generator.writeEndObject();
            });
    return new String(object, StandardCharsets.UTF_8);
  }

  private static String place(ConsumerRecord<?, ?> record) {
    return record.partition() + ":" + record.offset();
  }
}
