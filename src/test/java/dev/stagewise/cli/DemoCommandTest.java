package dev.stagewise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagewise.client.TestTopics;
import dev.stagewise.data.Picture;
import dev.stagewise.report.DemoScene;
import dev.stagewise.server.ServerSettings;
import dev.stagewise.server.Service;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
  @TempDir Path folder;

  @Test
  void thePictureComesBackFromTheTopicsAtUnderAThirdOfItsSize() throws IOException {
    Path result = folder.resolve("result.png");
    String out = Cli.ok("demo", "--out", result).out();
    assertThat(figure(out, "([\\d,]+) random patches")).isGreaterThanOrEqualTo(100_000);
    assertThat(figure(out, "Net compression +([\\d.]+)x")).isGreaterThan(3);
    assertThat(figure(out, "([\\d,]+) events a second")).isPositive();

    Picture original = Picture.of(DemoScene.draw());
    int width = original.shape().width();
    BufferedImage both = Picture.read(result).toImage();
    assertThat(original.psnr(part(both, 0, width))).isInfinite();
    assertThat(original.psnr(part(both, both.getWidth() - width, width))).isBetween(32.0, 60.0);
  }

  @Test
  void aBadPictureOrAnOutputThatWouldReplaceItIsRefused() throws IOException {
    Path image = Files.writeString(folder.resolve("photo.png"), "no picture");
    assertThat(Cli.failure("demo", "--image", image)).contains(image.toString());
    Picture.of(DemoScene.draw()).write(image);
    assertThat(Cli.failure("demo", "--image", image, "--out", image)).contains("is an input too");
  }

  @Test
  @Timeout(60)
  void aSendThatFailsEndsTheRoundTripAtOnce() throws IOException {
    Picture picture = new Picture(new Picture.Shape(8, 8, 1, 8));
    PrintWriter err = new PrintWriter(new StringWriter());
    try (TestTopics topics = new TestTopics();
        Service idle = new Service(topics.settings.with(ServerSettings.HTTP_PORT, 0), folder);
        DemoTraffic traffic =
            new DemoTraffic(
                topics.settings.withKafka("max.request.size", "100"),
                idle,
                picture,
                picture.patch(8),
                err)) {
      topics.create(1, topics.names.patterns());

      assertThatThrownBy(() -> traffic.roundTrip(1))
          .hasMessageContaining("not all vectors reached");
    }
  }

  private static Picture part(BufferedImage image, int left, int width) {
    return Picture.of(image.getSubimage(left, 0, width, image.getHeight()));
  }

  private static double figure(String out, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(out);
    assertThat(matcher.find()).as(out).isTrue();
    return Double.parseDouble(matcher.group(1).replace(",", ""));
  }
}
