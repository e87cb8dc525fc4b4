package dev.stagewise.streams;

import dev.stagewise.client.Topics;
import dev.stagewise.settings.Settings;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the letters that have been read from the merge topic, now and then. Thread-safe. */
final class MergeTrimmer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MergeTrimmer.class);
  private static final long SECONDS = 10;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(MergeTrimmer::daemon);

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is closed.
  void start(Settings settings, Cluster cluster) {
    timer.scheduleWithFixedDelay(() -> trim(settings, cluster), SECONDS, SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private static void trim(Settings settings, Cluster cluster) {
    try {
      cluster.deleteRead(StreamSettings.applicationId(settings), new Topics(settings).merge());
    } catch (KafkaException e) {
      LOG.debug("The merge topic was not trimmed this time", e);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "stagewise-merge-trimmer");
    thread.setDaemon(true);
    return thread;
  }
}
