package dev.stagewise.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/**
 * Shows how far long work has come: a bar on a terminal, or a line now and then in a log. Short
 * work shows nothing and loads nothing. Not thread-safe.
 */
final class Progress implements AutoCloseable {
  private static final int STEPS = 100;
  private static final int WIDTH = 79;
  private static final long FIRST_LOOK_NANOS = 1_000_000_000L;
  private static final int LOG_PERIOD_MS = 10_000;

  private final PrintWriter err;
  private final String task;
  private final long startNanos = System.nanoTime();
  private @Nullable ProgressBar bar;

  /** {@code task} is a word or two, such as "Encoding". */
  Progress(PrintWriter err, String task) {
    this.err = err;
    this.task = task;
  }

  /** Cheap enough for each block, but not for each vector. {@code share} runs from 0 to 1. */
  void update(double share, long vectors) {
    long steps = (long) (share * STEPS);
    long nanos = System.nanoTime() - startNanos;
    if (bar == null
        && nanos > FIRST_LOOK_NANOS
        && (onTerminal() || nanos > LOG_PERIOD_MS * 1_000_000L)) {
      bar = start(steps, Duration.of(nanos, ChronoUnit.NANOS));
    }
    if (bar != null) {
      bar.stepTo(steps).setExtraMessage(String.format(Locale.ROOT, "%,d vectors", vectors));
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      if (onTerminal()) {
        show(" ".repeat(WIDTH) + "\r");
      }
    }
  }

  private ProgressBar start(long steps, Duration elapsed) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(STEPS)
        .startsFrom(steps, elapsed)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(onTerminal() ? 200 : LOG_PERIOD_MS)
        .setConsumer(new DelegatingProgressBarConsumer(this::show, WIDTH))
        .build();
  }

  private void show(String line) {
    err.print(onTerminal() ? "\r" + line : line + System.lineSeparator());
    err.flush();
  }

  /** JDK 22 to 24 give a console even where output is redirected; picocli knows that. */
  private static boolean onTerminal() {
    return Ansi.AUTO.enabled();
  }
}
