package dev.stagewise.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The entry of {@code bin/stagewise}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    StandardOutput out = new StandardOutput();
    PrintWriter err = writer(new FileOutputStream(FileDescriptor.err), true);
    int status = run(writer(out, false), err, args);
    if (status == 0 && out.failure() != null) {
      status = report(new IOException("the output is incomplete: " + out.failure()), err);
    }
    System.exit(status);
  }

  /** Runs one command line and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line = commandLine(args.length == 0 ? "" : args[0]).setOut(out).setErr(err);
    line.setParameterExceptionHandler(
        (failure, ignored) -> {
          String command = failure.getCommandLine().getCommandSpec().qualifiedName();
          err.println("stagewise: " + failure.getMessage() + "; see '" + command + " --help'");
          return CommandLine.ExitCode.USAGE;
        });
    line.setExecutionExceptionHandler((failure, ignored, parsed) -> report(failure, err));
    try {
      return line.execute(args.length == 0 ? new String[] {"--help"} : args);
    } catch (OutOfMemoryError e) {
      return report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** The named command alone, which starts sooner, or all of them if there is none of that name. */
  static CommandLine commandLine(String name) {
    CommandSpec root = CommandSpec.create().name("stagewise").mixinStandardHelpOptions(true);
    String version = Main.class.getPackage().getImplementationVersion();
    root.version("stagewise " + Objects.requireNonNullElse(version, "(unpackaged)"));
    root.usageMessage().description("An online vector quantizer on Kafka Streams.");
    CommandLine line = new CommandLine(root);
    List<ConfiguredCommand> all = Commands.all();
    List<ConfiguredCommand> named =
        all.stream()
            .filter(command -> command.getClass().getAnnotation(Command.class).name().equals(name))
            .toList();
    for (ConfiguredCommand command : named.isEmpty() ? all : named) {
      CommandLine subcommand = new CommandLine(command);
      CommandSpec spec = subcommand.getCommandSpec();
      SettingOptions.addTo(spec, command.settings());
      spec.addOption(
          OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this.").build());
      spec.usageMessage().abbreviateSynopsis(true).sortOptions(false).width(100);
      line.addSubcommand(subcommand);
    }
    return line.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false).setSeparator("=");
  }

  private static int report(Throwable failure, PrintWriter err) {
    LoggerFactory.getLogger(Main.class).debug("The command failed", failure);
    err.println(Failures.line(failure));
    return CommandLine.ExitCode.SOFTWARE;
  }

  private static PrintWriter writer(OutputStream stream, boolean flushEachLine) {
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8)), flushEachLine);
  }
}
