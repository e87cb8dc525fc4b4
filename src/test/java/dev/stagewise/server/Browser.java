package dev.stagewise.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One tab of headless Chromium, steered through its DevTools protocol. */
final class Browser implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
  private final Path profile;
  private final Path log;
  private final Process process;
  private WebSocket tab;

  /** Without Chromium on the PATH the test is skipped, except in CI, where it fails. */
  Browser(Path scratch) throws IOException {
    profile = scratch.resolve("profile");
    log = scratch.resolve("browser.log");
    List<String> command =
        new ArrayList<>(
            List.of(
                program().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + profile,
                "--enable-logging=stderr",
                "--remote-debugging-port=0",
                "about:blank"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox"); // It will not start as root otherwise.
    }
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  void open(String url) throws Exception {
    tab = await().atMost(Feed.PATIENCE).ignoreExceptions().until(this::connect, socket -> true);
    call("Page.navigate", Map.of("url", url));
  }

  /** The page's markup, once it holds {@code text}. */
  String pageWith(String text) {
    return await()
        .atMost(Feed.PATIENCE)
        .until(() -> run("document.documentElement.outerHTML"), page -> page.contains(text));
  }

  /** The value of a script in the page, as text. */
  String run(String script) throws Exception {
    return call("Runtime.evaluate", Map.of("expression", script)).at("/result/value").asText();
  }

  /** Presses a key for each character; {@code \r} is Enter. */
  void type(String text) throws Exception {
    for (char key : text.toCharArray()) {
      call("Input.dispatchKeyEvent", Map.of("type", "char", "text", String.valueOf(key)));
    }
  }

  /** Fails if the page's scripts logged anything. */
  @Override
  public void close() throws Exception {
    List<ProcessHandle> parts = process.descendants().toList();
    process.destroyForcibly().waitFor();
    parts.forEach(ProcessHandle::destroyForcibly);
    assertThat(Files.readAllLines(log)).noneMatch(line -> line.contains(":CONSOLE"));
  }

  private static Path program() {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .flatMap(
                folder -> Stream.of("chromium", "google-chrome").map(name -> Path.of(folder, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), "no Chromium on the PATH");
    return found.orElseThrow(() -> new AssertionError("CI needs Chromium"));
  }

  private WebSocket connect() throws Exception {
    String port = Files.readAllLines(profile.resolve("DevToolsActivePort")).get(0);
    JsonNode page =
        JSON.readTree(new Web("http://" + Ports.LOOPBACK + ":" + port).text("/json"))
            .valueStream()
            .filter(target -> target.get("type").asText().equals("page"))
            .findFirst()
            .orElseThrow();
    return HttpClient.newHttpClient()
        .newWebSocketBuilder()
        .buildAsync(URI.create(page.get("webSocketDebuggerUrl").asText()), new Answers())
        .get();
  }

  /** No events were asked for, so the next message is the answer. */
  private JsonNode call(String method, Map<String, String> parameters) throws Exception {
    Map<String, Object> request = Map.of("id", 1, "method", method, "params", parameters);
    tab.sendText(JSON.writeValueAsString(request), true).get();
    return JSON.readTree(answers.poll(2, TimeUnit.MINUTES)).path("result");
  }

  private final class Answers implements WebSocket.Listener {
    private final StringBuilder message = new StringBuilder();

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
      message.append(part);
      if (last) {
        answers.add(message.toString());
        message.setLength(0);
      }
      socket.request(1);
      return null;
    }
  }
}
