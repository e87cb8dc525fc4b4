package dev.stagewise.cli;

import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.io.input.BOMInputStream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Turns settings into a command's flags, and merges flags, variables and the config file. */
final class SettingOptions {
  private static final String VARIABLE_PREFIX = "STAGEWISE_";
  private static final String CONFIG = "--config";
  private static final String KAFKA = "--kafka";

  private SettingOptions() {}

  static void addTo(CommandSpec spec, List<Setting<?>> settings) {
    for (Setting<?> setting : settings) {
      boolean isSwitch = setting.label().isEmpty();
      String description = setting.description();
      if (setting.defaultText() != null && !isSwitch) {
        description += " Default: " + setting.defaultText() + ".";
      }
      OptionSpec.Builder option =
          OptionSpec.builder("--" + setting.name()).description(description.replace("%", "%%"));
      spec.addOption(
          (isSwitch
                  ? option.type(boolean.class)
                  : option.type(String.class).paramLabel(setting.label()))
              .build());
    }
    spec.addOption(
        OptionSpec.builder(CONFIG)
            .type(Path.class)
            .paramLabel("FILE")
            .description("A properties file of settings. Flags and variables win over it.")
            .build());
    if (settings.stream().anyMatch(setting -> setting.name().equals("bootstrap-server"))) {
      spec.addOption(
          OptionSpec.builder(KAFKA)
              .type(Map.class)
              .auxiliaryTypes(String.class, String.class)
              .paramLabel("KEY=VALUE")
              .description("One of Kafka's own settings. May be repeated.")
              .build());
    }
  }

  /** Flags win over variables, which win over the config file. */
  static Settings resolve(CommandSpec spec, List<Setting<?>> taken, Map<String, String> variables)
      throws IOException {
    ParseResult parsed = spec.commandLine().getParseResult();
    Map<String, String> flags = new TreeMap<>();
    for (Setting<?> setting : taken) {
      OptionSpec option = parsed.matchedOption(setting.name());
      if (option != null) {
        flags.put(setting.name(), option.<Object>getValue().toString());
      }
    }
    parsed
        .matchedOptionValue(KAFKA, Map.<String, String>of())
        .forEach((name, value) -> flags.put(Settings.KAFKA_PREFIX + name, value));

    Settings ambient = check(fromVariables(variables), "a " + VARIABLE_PREFIX + " variable");
    if (parsed.hasMatchedOption(CONFIG)) {
      ambient = read(parsed.matchedOption(CONFIG).getValue()).and(ambient);
    }
    // One file or environment serves all commands, and each takes only its own settings from it.
    Settings settings = ambient.only(taken);
    for (Map.Entry<String, String> entry : ambient.kafka().entrySet()) {
      settings = settings.withKafka(entry.getKey(), entry.getValue());
    }
    return settings.and(Settings.of(flags, taken));
  }

  static Settings read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new BadInputException(file + " is a folder, not a file of settings");
    }
    Properties properties = new Properties();
    try (InputStream in =
        BOMInputStream.builder().setInputStream(Files.newInputStream(file)).get()) {
      properties.load(new InputStreamReader(in, StandardCharsets.UTF_8.newDecoder()));
    } catch (CharacterCodingException e) {
      throw new BadInputException(file + ": it is not UTF-8 text; save it as UTF-8", e);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(file + ": a backslash starts an escape; write it twice", e);
    }
    Map<String, String> texts = new TreeMap<>();
    properties.stringPropertyNames().forEach(name -> texts.put(name, properties.getProperty(name)));
    return check(texts, file.toString());
  }

  private static Map<String, String> fromVariables(Map<String, String> variables) {
    Map<String, String> texts = new TreeMap<>();
    variables.forEach(
        (variable, text) -> {
          if (variable.startsWith(VARIABLE_PREFIX)) {
            String name = variable.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT);
            texts.put(name.replace('_', name.startsWith("kafka_") ? '.' : '-'), text);
          }
        });
    return texts;
  }

  private static Settings check(Map<String, String> texts, String place) {
    try {
      return texts.isEmpty() ? Settings.DEFAULTS : Settings.of(texts, Commands.everySetting());
    } catch (BadInputException e) {
      throw e.at(place);
    }
  }
}
