package dev.stagewise.cli;

import static dev.stagewise.wire.Examples.ORNATE;
import static dev.stagewise.wire.Examples.SENSOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagewise.client.TestTopics;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Codes;
import dev.stagewise.model.Coded;
import dev.stagewise.model.SavedModel;
import dev.stagewise.server.Ports;
import dev.stagewise.server.TestBroker;
import dev.stagewise.settings.Settings;
import dev.stagewise.wire.CodeFormat;
import dev.stagewise.wire.Control;
import dev.stagewise.wire.ControlFormat;
import dev.stagewise.wire.Examples;
import dev.stagewise.wire.ModelFile;
import dev.stagewise.wire.PatternReader;
import dev.stagewise.wire.Reject;
import dev.stagewise.wire.RejectFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class TopicCommandsTest {
  private static final String SENSOR_ID = Codebook.idText(SENSOR.id());

  @AutoClose private final TestTopics topics = new TestTopics();
  @TempDir private Path folder;

  private Object[] line(Object... words) {
    return Stream.concat(Stream.of(words), Stream.of(TestBroker.flags(topics.settings))).toArray();
  }

  private List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
    try (TopicReader reader =
        new TopicReader(topics.settings, topic, new PrintWriter(new StringWriter()))) {
      reader.readAll(all::add, () -> true);
    }
    return all;
  }

  private void fillCodes() {
    String codes = topics.names.codes();
    topics.create(1, codes, topics.names.codebooks());
    topics.publish("", SENSOR);
    topics.publish("map", ORNATE);
    topics.send(codes, null, CodeFormat.write(Examples.RAW_CODE));
    topics.send(codes, "pump\u202e", CodeFormat.write(Examples.ANNOTATED_CODE));
    Coded.Packed onMap =
        new Coded.Packed(ORNATE.id(), new Codes(1, 4, new byte[] {7}), new float[] {1});
    topics.send(codes, "map", CodeFormat.write(Examples.plain(onMap)));
  }

  @Test
  void produceKeepsOrderAndNeverMixesKeysInARecord() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "unit,t,h\na,1,2\na,3,\na,5,6\nb,7,8\n");

    Cli avro = Cli.ok(line("produce", file, "--key-field=unit", "--batch=2", "--partitions=1"));
    Cli.ok(line("produce", file, "--key-field=unit", "--json", "--rate=1000"));

    List<ConsumerRecord<byte[], byte[]>> sent = records(topics.names.patterns());
    PatternReader reader = new PatternReader(Settings.DEFAULTS);
    assertThat(avro.err()).contains("Created the topic", "Sent 4 vectors in 3 records");
    assertThat(sent.subList(0, 3))
        .map(
            r ->
                new String(r.key())
                    + Arrays.toString(reader.read(r.value(), null).patterns().values()))
        .containsExactly("a[1.0, 2.0, 3.0, NaN]", "a[5.0, 6.0]", "b[7.0, 8.0]");
    assertThat(new String(sent.get(4).value())).isEqualTo("{\"unit\":\"a\",\"t\":3,\"h\":null}");
  }

  @Test
  void produceTellsOfARowThatItLeftOutAtTheEnd() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"), "site,t\n" + "a,1\n".repeat(5000) + "Total,5000\n");

    assertThat(Cli.ok(line("produce", file, "--batch=1000", "--partitions=1")).err())
        .containsOnlyOnce("reading 1 column")
        .contains("line 5002 holds totals", "Sent 5,000 vectors");
  }

  @Test
  void produceSaysWhyNothingWasSent() throws IOException {
    Path file =
        Files.writeString(folder.resolve("a.jsonl"), ("[" + "1,".repeat(999) + "1]\n").repeat(300));

    assertThat(Cli.failure(line("produce", file, "--batch=300", "--partitions=1")))
        .contains("lower --batch");
    assertThat(Cli.failure(line("produce", folder.resolve("none.csv")))).contains("no such file");
    assertThat(
            Cli.failure(
                "produce",
                file,
                "--bootstrap-server=127.0.0.1:" + Ports.free(),
                "--connect-wait=100ms"))
        .contains("no Kafka broker answers at 127.0.0.1:");
  }

  @Test
  void tailShowsAVectorALineAsJson() throws IOException {
    fillCodes();

    String out =
        Cli.ok(line("tail", "codes", "--from-beginning", "--max-records=3", "--decode", "--json"))
            .out();

    List<JsonNode> lines =
        new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(out).readAll();
    assertThat(out).hasLineCount(4).doesNotContain("\u202e");
    assertThat(lines.get(0).toString())
        .contains(
            "\"key\":null",
            "\"codebook\":null,\"units\":[],\"error\":0,\"raw\":\"warm-up\",\"vector\":[20.1,40]");
    assertThat(lines.get(2).get("key").asText()).isEqualTo("pump\u202e");
    assertThat(lines.get(2).toString())
        .contains(
            "\"codebook\":\"" + SENSOR_ID + "\",\"units\":[2,1],\"error\":3,\"prediction\":[1,2]")
        .contains("\"anomaly\":{\"score\":2.5,\"flagged\":true,\"fields\":[\"t\"]},\"missing\":[1]")
        .contains("\"vector\":[19,30]");
    assertThat(lines.get(3).get("grid").toString()).isEqualTo("[0,1]");
  }

  @Test
  void tailFiltersAndReadsAtAGlance() {
    fillCodes();

    assertThat(Cli.ok(line("tail", "codes", "--existing", "--flagged", "--decode")).out())
        .hasLineCount(1)
        .contains(
            "0:1  pump\\u202e  #1  " + SENSOR_ID + "  [2 1]  error 3",
            "ANOMALY 2.5 (t)  missing h",
            "-> t=19 h=30");
    assertThat(Cli.ok(line("tail", "codes", "--existing", "--key=map")).out())
        .hasLineCount(1)
        .contains("row 0 column 1");
    assertThat(Cli.ok(line("tail", "codebooks", "--existing")).out())
        .hasLineCount(2)
        .contains(SENSOR_ID + "  after 1,000 events  120 bytes  error 0.5");
    assertThat(Cli.ok(line("tail", "codebooks", "--existing", "--stored")).out())
        .hasLineCount(2)
        .contains(SENSOR_ID + "  dimension 2  2 stages  3 bits");
  }

  @Test
  void tailPassesOverADamagedRecordAndFailsAtTheEnd() {
    String rejects = topics.names.rejects();
    topics.create(1, rejects);
    topics.send(rejects, null, new byte[] {1});
    topics.send(
        rejects, null, RejectFormat.write(new Reject("in", 0, 9, "bad", "\u001b[2J\n".getBytes())));

    Cli result = Cli.run(line("tail", "rejects", "--existing"));

    assertThat(result.out()).hasLineCount(1).contains("from in 0:9  bad  <- \\u001b[2J\\u000a");
    assertThat(result.err()).contains("Record 0:0: not a reject record");
    assertThat(result.status()).isNotZero();
  }

  @Test
  void tailEndsWhenItsPipeIsClosed() {
    fillCodes();
    PrintWriter closed = new PrintWriter(OutputStream.nullOutputStream());
    closed.close();
    String[] words = Stream.of(line("tail", "codes", "--from-beginning")).toArray(String[]::new);

    assertThat(Main.run(closed, new PrintWriter(new StringWriter()), words)).isZero();
  }

  @Test
  void exportSavesTheChosenCodebookAsAModelOrAsArrays() throws IOException {
    fillCodes();
    Path model = folder.resolve("m.model");

    Cli.ok(line("export", "--out", model, "--key=map"));
    assertThat(ModelFile.read(model)).isEqualTo(new SavedModel(ORNATE, null));
    Cli.ok("export", model, "--out", folder.resolve("map.npy"));
    Cli.ok(line("export", "--out", folder.resolve("s.npy")));

    assertArray("s.npy", "(2, 3, 2,)", 1, 0, -1, 0.5f, 0, -1, 0.25f, 0.5f, -0.25f, -0.5f, 0, 0);
    assertArray("s.dilations.npy", "(2, 3,)", 1, 0.5f, 2, 1, 1, 0);
    assertArray("s.scaling.npy", "(2, 2,)", 20, 50, 2, 10);
    assertArray(
        "map.rotations.npy", "(4, 2, 2, 2,)", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, -1, 1, 0);
    assertThat(Cli.failure(line("export", "--out", model, "--key=none")))
        .contains("has no codebook", "such as map");
    assertThat(Cli.failure(line("export", "--out", model, "--codebook=0123456789abcdef")))
        .contains("is missing");
  }

  private void assertArray(String name, String shape, float... start) throws IOException {
    byte[] bytes = Files.readAllBytes(folder.resolve(name));
    float[] values = new float[start.length];
    ByteBuffer.wrap(bytes).position(128).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(values);
    assertThat(new String(bytes, 10, 118)).contains(shape);
    assertThat(values).isEqualTo(start);
  }

  @Test
  void controlSendsOnlyOrdersThatCanBeObeyed() {
    assertThat(Cli.failure(line("control", "freeze"))).contains("there is no topic");
    topics.create(1, topics.names.control());
    fillCodes();

    Cli.ok(line("control", "freeze", "--key=pump"));
    Cli.ok(line("control", "pin", SENSOR_ID));

    assertThat(Cli.failure(line("control", "pin"))).contains("pin needs a codebook id");
    assertThat(Cli.failure(line("control", "pin", "0123456789abcdef"))).contains("is missing");
    assertThat(Cli.failure(line("control", "pin", SENSOR_ID, "--key=map")))
        .contains("other fields or lengths");
    assertThat(records(topics.names.control()))
        .map(record -> ControlFormat.read(record.value()))
        .containsExactly(
            new Control(Control.Action.FREEZE, "pump", 0),
            new Control(Control.Action.PIN, null, SENSOR.id()));
  }
}
