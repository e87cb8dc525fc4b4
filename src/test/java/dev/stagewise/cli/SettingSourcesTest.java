package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagewise.client.ClientSettings;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SettingSourcesTest {
  @TempDir Path folder;

  @Test
  void aFlagWinsOverAVariableWhichWinsOverTheFile() throws IOException {
    Path file = file("stages=1\nunits=1\nseed=1\nkafka.a.b=file\nkafka.c.d=file\nkafka.e=file\n");
    Map<String, String> variables =
        Map.of(
            "STAGEWISE_STAGES", "2",
            "STAGEWISE_UNITS", "2",
            "STAGEWISE_KAFKA_A_B", "variable",
            "STAGEWISE_KAFKA_C_D", "variable");
    Settings settings = run(variables, "--config=" + file, "--stages=3", "--kafka=a.b=flag");
    assertThat(settings.get(LearnSettings.STAGES)).isEqualTo(3);
    assertThat(settings.get(LearnSettings.UNITS)).isEqualTo(2);
    assertThat(settings.get(LearnSettings.SEED)).isEqualTo(1);
    assertThat(settings.kafka()).isEqualTo(Map.of("a.b", "flag", "c.d", "variable", "e", "file"));
    assertThat(settings.isGiven(ClientSettings.BOOTSTRAP_SERVER)).isFalse();
  }

  @Test
  void aFlagTurnsOffWhatTheFileTurnedOn() throws IOException {
    String config = "--config=" + file("anomalies=true\n");
    assertThat(run(Map.of(), config).get(ModelSettings.ANOMALIES)).isTrue();
    assertThat(run(Map.of(), config, "--anomalies=false").get(ModelSettings.ANOMALIES)).isFalse();
  }

  @Test
  void aMisspeltNameIsRefusedWhereverItStands() throws IOException {
    Path file = file("stagse=8\n");
    assertThat(Cli.failure("run", "--config", file)).contains(file.toString(), "'stagse'");
    assertThat(Cli.failure("run", "--stagse", 8)).contains("--stagse");
    assertThatThrownBy(() -> run(Map.of("STAGEWISE_STAGSE", "8")))
        .hasMessageContainingAll("STAGEWISE_", "stagse");
  }

  @Test
  void aFileAsNotepadSavesItReadsTheSame() throws IOException {
    Path file = file("\uFEFFstages = 4 \r\nunits = 16\r\n");
    assertThat(run(Map.of(), "--config=" + file).get(LearnSettings.STAGES)).isEqualTo(4);
  }

  @Test
  void aFileThatCannotBeReadIsNamed() throws IOException {
    Path file = file("data-dir=C:\\users\n");

    assertThat(Cli.failure("run", "--config", file)).contains(file.toString(), "backslash");
    assertThat(Cli.failure("run", "--config", folder)).contains(folder + " is a folder");
  }

  @Test
  void noNameIsDefinedTwice() {
    assertThat(Commands.everySetting().stream().map(Setting::name)).doesNotHaveDuplicates();
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("settings.properties"), text);
  }

  /** What {@code run} would be given. */
  static Settings run(Map<String, String> variables, String... flags) throws IOException {
    CommandLine line = Main.commandLine("run");
    line.parseArgs(Stream.concat(Stream.of("run"), Stream.of(flags)).toArray(String[]::new));
    CommandLine run = line.getSubcommands().get("run");
    return SettingOptions.resolve(run.getCommandSpec(), new RunCommand().settings(), variables);
  }
}
