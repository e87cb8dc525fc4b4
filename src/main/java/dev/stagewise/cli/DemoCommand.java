package dev.stagewise.cli;

import dev.stagewise.codebook.Layout;
import dev.stagewise.data.DataSettings;
import dev.stagewise.data.OutputFile;
import dev.stagewise.data.Picture;
import dev.stagewise.learn.LearnSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.report.DemoScene;
import dev.stagewise.server.EmbeddedBroker;
import dev.stagewise.server.ServerSettings;
import dev.stagewise.server.Service;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.StreamSettings;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Send a picture through Kafka as patches, and decode it again.",
      "Starts a broker and the service on free ports, and leaves nothing behind but the result."
    })
final class DemoCommand extends ConfiguredCommand {
  private static final int SIDE = 8;
  private static final int GUTTER = 8;
  private static final long PATCHES = 100_000;

  /** Small segments, so that --serve drops old records and does not fill the disk. */
  private static final Map<String, String> BROKER =
      Map.of(
          "log.segment.bytes", Integer.toString(32 << 20), "controlled.shutdown.enable", "false");

  @Option(names = "--image", paramLabel = "FILE", description = "Default: one that it draws.")
  @Nullable Path image;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Original and reconstruction side by side. Default: stagewise-demo.png.")
  Path result = Path.of("stagewise-demo.png");

  @Option(
      names = "--serve",
      description = "Then keep sending patches, and serve the status page until stopped.")
  boolean serve;

  @Override
  List<Setting<?>> settings() {
    return List.of(
        DataSettings.PATCHES,
        LearnSettings.STAGES,
        LearnSettings.UNITS,
        LearnSettings.SEED,
        ServerSettings.HTTP_PORT,
        ServerSettings.HTTP_HOST);
  }

  @Override
  void run(Settings given) throws Exception {
    Picture original = image == null ? Picture.of(DemoScene.draw()) : Picture.read(image);
    if (2L * original.shape().pixels() + (long) GUTTER * original.shape().height()
        > Picture.MAX_PIXELS) {
      throw new BadInputException(image + " is too large to draw twice; use under 49 megapixels");
    }
    Layout.Patch patch = original.patch(SIDE);
    try (Lifetime lifetime = new Lifetime()) {
      Path[] inputs = image == null ? new Path[0] : new Path[] {image};
      OutputFile output = lifetime.open(() -> Picture.createFile(result, inputs));
      Path dataDir = lifetime.open(Scratch::create).folder();
      err().println("Starting a Kafka broker and the service");
      // Kafka's own settings are left out: they were meant for some other cluster.
      Settings settings =
          lifetime
              .open(() -> EmbeddedBroker.start(dataDir, 0, BROKER))
              .addTo(defaults(patch).and(given.only(settings())));
      Service service = lifetime.open(() -> new Service(settings, dataDir));
      service.start();
      DemoTraffic traffic =
          lifetime.open(() -> new DemoTraffic(settings, service, original, patch, err()));
      service.awaitRunning(Duration.ofMinutes(2));
      DemoTraffic.Outcome outcome = traffic.roundTrip(settings.get(DataSettings.PATCHES));
      sideBySide(original, outcome.decoded()).write(output);
      output.commit();
      report(settings, original, patch, outcome);
      if (serve) {
        out().println("Status page      " + service.url() + " (Ctrl-C stops it)");
        out().flush();
        traffic.keepSending();
      }
    }
  }

  /** Few units a stage keep snapshots small, which matters in so short a stream. */
  private Settings defaults(Layout.Patch patch) {
    Settings settings =
        Settings.DEFAULTS
            .with(DataSettings.PATCHES, PATCHES)
            .with(ModelSettings.PATCH, ModelSettings.text(patch))
            .with(ModelSettings.WARM_UP, 2 * DemoTraffic.PATCHES_A_RECORD)
            .with(LearnSettings.STAGES, patch.channels() == 1 ? 16 : 32)
            .with(LearnSettings.UNITS, 16);
    return serve
        ? settings.with(StreamSettings.RETENTION, "5m")
        : settings.with(ServerSettings.HTTP_PORT, 0);
  }

  private void report(
      Settings settings, Picture original, Layout.Patch patch, DemoTraffic.Outcome outcome) {
    long pixelBytes = outcome.events() * patch.dimension();
    long netBytes = outcome.codeBytes() + outcome.warmUpBytes() + outcome.codebookBytes();
    line(
        "Streamed         %,d random patches, then %,d tiles, of %d x %d pixels, %d a record",
        settings.get(DataSettings.PATCHES),
        original.tileCount(patch),
        SIDE,
        SIDE,
        DemoTraffic.PATCHES_A_RECORD);
    line(
        "Model            %d stages of %d units, learned on the way",
        settings.get(LearnSettings.STAGES), settings.get(LearnSettings.UNITS));
    line(
        "Error            %,.0f a tile (squared, %d values); PSNR %.1f dB",
        outcome.tileError(), patch.dimension(), original.psnr(outcome.decoded()));
    line(
        "Net compression  %.1fx: %s of 8-bit pixels became %s",
        (double) pixelBytes / netBytes, megabytes(pixelBytes), megabytes(netBytes));
    line(
        "                 (code records %s, warm-up records %s, codebooks %s)",
        megabytes(outcome.codeBytes()),
        megabytes(outcome.warmUpBytes()),
        megabytes(outcome.codebookBytes()));
    line(
        "Speed            %,.0f events a second, from producer to decoder, on a cold JVM",
        outcome.events() / outcome.seconds());
    line("Picture          %s (original left, decoded right)", result);
    out().flush();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void line(String format, Object... values) {
    out().println(String.format(Locale.ROOT, format, values));
  }

  private static String megabytes(long bytes) {
    return String.format(Locale.ROOT, "%.2f MB", bytes / 1e6);
  }

  private static Picture sideBySide(Picture original, Picture decoded) {
    BufferedImage left = original.toImage();
    int offset = left.getWidth() + GUTTER;
    WritableRaster both =
        left.getRaster().createCompatibleWritableRaster(offset + left.getWidth(), left.getHeight());
    both.setRect(left.getRaster());
    both.setRect(offset, 0, decoded.toImage().getRaster());
    return Picture.of(new BufferedImage(left.getColorModel(), both, false, null));
  }
}
