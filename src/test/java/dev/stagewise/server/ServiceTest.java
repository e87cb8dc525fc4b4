package dev.stagewise.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagewise.client.Clients;
import dev.stagewise.client.Topics;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.StreamSettings;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The status page, metrics and health of a service that has coded two devices' readings. */
class ServiceTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>&\"";
  private static final int READINGS = 1500;

  @TempDir static Path folder;
  private static Service service;
  private static Web web;
  private static List<Integer> healthBeforeStart;

  @BeforeAll
  static void codeSomeReadings() throws Exception {
    Settings settings =
        TestBroker.shared()
            .settings()
            .with(ServerSettings.HTTP_PORT, 0)
            .with(StreamSettings.SCOPE, "key")
            .with(ModelSettings.ANOMALIES, true)
            .with(ModelSettings.WARM_UP, 100)
            .with(LearnSettings.STAGES, 2)
            .with(LearnSettings.UNITS, 4);
    service = new Service(settings, folder);
    web = new Web(service.url());
    healthBeforeStart = List.of(web.status("health/live"), web.status("health/ready"));
    service.start();
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(Clients.producerConfig(settings))) {
      String topic = new Topics(settings).patterns();
      Random random = new Random(1);
      for (int i = 0; i < READINGS; i++) {
        for (String key : List.of("pump", MARKUP)) {
          double heat = i == READINGS - 1 ? 9000 : 20 + random.nextGaussian();
          String json = "{\"<b>heat\":" + heat + ",\"flow\":" + random.nextGaussian() + "}";
          producer.send(new ProducerRecord<>(topic, key.getBytes(UTF_8), json.getBytes(UTF_8)));
        }
      }
      producer.send(
          new ProducerRecord<>(
              topic, MARKUP.getBytes(UTF_8), "{\"<b>heat\":1e999}".getBytes(UTF_8)));
    }
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> status("pump"),
            status ->
                status.at("/totals/rejects").asInt() == 1
                    && !status.at("/model/errors").isEmpty()
                    && status
                        .at("/traffic/" + (status.get("traffic").size() - 1) + "/lag")
                        .asText()
                        .equals("0.0"));
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void itIsLiveFromTheStartAndReadyOnceItCodes() throws Exception {
    assertThat(healthBeforeStart).containsExactly(200, 503);
    assertThat(web.status("health/live")).isEqualTo(200);
    assertThat(web.status("health/ready")).isEqualTo(200);
  }

  @Test
  void metricsCountEveryVectorAndNameNoKey() throws Exception {
    String text = web.text("metrics");
    assertThat(text.lines()).allMatch(line -> line.matches("(# \\w+ )?stagewise_.*"));
    assertThat(web.metric("vectors_total") + web.metric("raw_vectors_total"))
        .isEqualTo(2 * READINGS);
    assertThat(web.metric("rejects_total")).isEqualTo(1);
    assertThat(web.metric("anomalies_total")).isGreaterThanOrEqualTo(2);
    assertThat(web.metric("ready")).isEqualTo(1);
    assertThat(text).contains("stagewise_kafka_stream_thread_").doesNotContain("pump", "task_id");
  }

  @Test
  void reconstructionsHaveTheErrorThatTheirCodesState() throws Exception {
    JsonNode samples = status("pump").at("/model/samples");
    assertThat(samples).isNotEmpty();
    for (JsonNode sample : samples) {
      double error = 0;
      for (int j = 0; j < 2; j++) {
        error +=
            Math.pow(
                sample.at("/input/" + j).asDouble() - sample.at("/decoded/" + j).asDouble(), 2);
      }
      assertThat(sample.get("error").asDouble()).isCloseTo(error, within(0.01 * error + 1e-4));
    }
  }

  @Test
  void weightsAreDrawnForCodebooksInUseOnly() throws Exception {
    String id = status("pump").at("/model/codebook/id").asText();
    URI picture = URI.create(service.url() + "api/weights.png?codebook=" + id);
    assertThat(ImageIO.read(picture.toURL()).getWidth()).isPositive();
    assertThat(web.status("api/map.png?codebook=" + id)).isEqualTo(400);
    assertThat(web.status("api/weights.png?codebook=0123456789abcdef")).isEqualTo(404);
    assertThat(web.status("api/weights.png?codebook=x")).isEqualTo(400);
  }

  @Test
  void anUnknownKeyIsWaitedFor() throws Exception {
    assertThat(status("absent").at("/model/remark").asText()).contains("waiting");
    assertThat(status("absent").get("models")).hasSize(2);
  }

  @Test
  void aBrowserDrawsEveryPanelAndKeepsTextAsText(@TempDir Path scratch) throws Exception {
    String page;
    try (Browser browser = new Browser(scratch)) {
      browser.open(service.url() + "?model=" + URLEncoder.encode(MARKUP, UTF_8));
      page = browser.pageWith("<th>Reason");
    }
    assertThat(page)
        .contains("class=\"state good\"", "<dd>3,000</dd>", "<form id=\"picker\">")
        .contains("<option value=\"pump\">", "class=\"uplot ", "published codebook")
        .contains("<code>" + status(MARKUP).at("/model/codebook/id").asText())
        .contains("api/weights.png", "Wins of each unit", "<figure>", "<th>Score", "<th>Reason")
        .contains("<bdi>&lt;img src=x onerror=alert(1)&gt;&amp;\"</bdi>", "&lt;b&gt;heat")
        .doesNotContain("<img src=\"x\"", "<b>", "NaN", "undefined");
  }

  @Test
  void thePickerShowsAKeyThatIsChosenOrTyped(@TempDir Path scratch) throws Exception {
    String pump = "<code>" + status("pump").at("/model/codebook/id").asText();
    String field = "document.querySelector('#picker input')";
    try (Browser browser = new Browser(scratch)) {
      browser.open(service.url());
      assertThat(browser.pageWith("<option value=\"pump\">")).doesNotContain(pump);

      // The list is drawn outside the page, and a choice from it arrives as this event.
      browser.run(field + ".value = 'pump'");
      browser.run(field + ".dispatchEvent(new Event('input', {bubbles: true}))");
      assertThat(browser.pageWith("placeholder=\"pump\"")).contains(pump);

      browser.run(field + ".focus()");
      browser.type("a&b c\r");
      assertThat(browser.pageWith("placeholder=\"a&amp;b c\""))
          .contains("waiting for this key's next event")
          .doesNotContain(pump);
    }
  }

  private static JsonNode status(String model) throws Exception {
    return new ObjectMapper()
        .readTree(web.text("api/status?model=" + URLEncoder.encode(model, UTF_8)));
  }
}
