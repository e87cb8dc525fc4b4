package dev.stagewise.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagewise.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Stagewise command in a process of its own, which ends with the test's at the latest. */
final class Jvm implements AutoCloseable {
  /** As the launcher runs it. The compiler's work makes each start cost seconds of CPU. */
  static final List<String> OPTIMISED =
      List.of("--add-modules=jdk.incubator.vector", "@bin/kernels.flags");

  /** Scalar kernels and the quick compiler: cheap to start, and enough for small models. */
  static final List<String> FRUGAL = List.of("-XX:TieredStopAtLevel=1");

  /** A launcher to use in place of the tests' class path, or null. */
  private static final String LAUNCHER = System.getProperty("faults.launcher");

  private final Process process;
  private final Path log;
  private final Thread reaper;

  /** Writes all output to {@code log}. */
  Jvm(Path log, List<String> javaFlags, List<String> arguments) throws IOException {
    this.log = log;
    // A killed process leaves its unpacked native libraries behind.
    String scratch = "-Djava.io.tmpdir=" + log.getParent();
    List<String> command = new ArrayList<>();
    if (LAUNCHER == null) {
      command.addAll(List.of(tool("java"), "-XX:+UseSerialGC", "-Xmx1g", "-Xmn128m", scratch));
      command.addAll(javaFlags);
      command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    } else {
      command.add(LAUNCHER);
    }
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("STAGEWISE_"));
    builder.environment().put("JAVA_OPTS", scratch);
    process = builder.start();
    reaper = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** A program of the JDK that runs the tests. */
  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  void awaitLog(String text) {
    Patience.until(
        "'" + text + "' is in " + log,
        () -> {
          checkAlive();
          return log().contains(text);
        });
  }

  void checkAlive() throws IOException {
    if (!process.isAlive()) {
      throw new AssertionError("ended by itself with " + process.exitValue() + ":\n" + log());
    }
  }

  /** Returns the exit status. */
  int awaitEnd() {
    Patience.until("the process of " + log + " ends", () -> !process.isAlive());
    return process.exitValue();
  }

  void pause() throws Exception {
    signal("STOP");
  }

  void resume() throws Exception {
    signal("CONT");
  }

  /** SIGTERM. */
  void stop() throws IOException {
    checkAlive();
    process.destroy();
    awaitEnd();
    close();
  }

  /** SIGKILL. */
  void kill() throws IOException {
    checkAlive();
    close();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  private void signal(String name) throws Exception {
    checkAlive();
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.waitFor()).isZero();
  }
}
