package dev.stagewise.streams;

import dev.stagewise.client.CodebookTopic;
import dev.stagewise.client.DecoderSettings;
import dev.stagewise.wire.WireSettings;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all tasks of one topology in this process share. Thread-safe. */
final class Deployment {
  private static final Logger LOG = LoggerFactory.getLogger(Deployment.class);
  private static final long FIRST_RETRY_MS = 50;
  private static final long LONGEST_RETRY_MS = 2_000;

  /** A one-bit winner is two characters of JSON, and the packed bits are there too. */
  private static final int JSON_GROWTH = 18;

  private final Recipe recipe;
  private final Site site;
  private final Observer observer;
  private final @Nullable UnaryOperator<String> topicIds;
  private final Brakes brakes;
  private final CommitRhythm rhythm;
  private final int codeRecordBytes;
  private final long maxCodedBytes;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private volatile int tasks;
  private @Nullable CodebookTopic codebookTopic;

  /**
   * @param topicIds gives a topic's present id; null where offsets do not tell records apart
   */
  Deployment(
      Recipe recipe, Site site, Observer observer, @Nullable UnaryOperator<String> topicIds) {
    this.recipe = recipe.spreadOver(site.partitions());
    this.site = site;
    this.observer = observer;
    this.topicIds = topicIds;
    brakes = new Brakes(recipe.topics().patterns());
    rhythm = new CommitRhythm(exchangesLetters());
    codeRecordBytes = site.codeBytes() - Outbox.FRAMING_BYTES;
    boolean json = recipe.settings().get(WireSettings.CODES_FORMAT) == WireSettings.Format.JSON;
    maxCodedBytes = ((long) codeRecordBytes - maxEnvelopeBytes()) / (json ? JSON_GROWTH : 1);
  }

  Recipe recipe() {
    return recipe;
  }

  Site site() {
    return site;
  }

  Observer observer() {
    return observer;
  }

  @Nullable UnaryOperator<String> topicIds() {
    return topicIds;
  }

  Brakes brakes() {
    return brakes;
  }

  CommitRhythm rhythm() {
    return rhythm;
  }

  boolean exchangesLetters() {
    return recipe.learns() && site.partitions() > 1;
  }

  /** The room for a code record's key and headers. */
  int maxEnvelopeBytes() {
    return codeRecordBytes / 8;
  }

  /** The room for a code record's value, counted in the bytes of its Avro form. */
  long maxCodedBytes() {
    return maxCodedBytes;
  }

  long cacheBytesOfTask() {
    return recipe.cacheBytes() / Math.max(1, tasks);
  }

  /** Opened on first use: most deployments never read their codebooks back. */
  synchronized CodebookTopic codebookTopic() {
    if (codebookTopic == null) {
      // What an order or a pointer names is there already; waiting would only risk the transaction.
      codebookTopic = new CodebookTopic(recipe.settings().with(DecoderSettings.WAIT, "1s"));
    }
    return codebookTopic;
  }

  synchronized void taskOpened() {
    tasks = tasks + 1;
  }

  synchronized void taskClosed() {
    tasks = tasks - 1;
    closeIfUnused();
  }

  private synchronized void closeIfUnused() {
    if (tasks == 0 && codebookTopic != null) {
      codebookTopic.close();
      codebookTopic = null;
    }
  }

  /**
   * Holds the calling thread until {@code work} gets past an outage. If its transaction times out
   * meanwhile, Streams starts the task again from the last commit.
   */
  <T> T patiently(Supplier<T> work) {
    long delayMs = 0;
    while (true) {
      try {
        T result = work.get();
        if (delayMs > 0) {
          LOG.info("Going on");
          observer.paused(null);
        }
        return result;
      } catch (RetriableException e) {
        if (delayMs == 0) {
          LOG.warn("Paused: {}", e.getMessage());
          observer.paused(e.getMessage());
        }
        delayMs = Math.min(LONGEST_RETRY_MS, Math.max(FIRST_RETRY_MS, 2 * delayMs));
        if (stopsWithin(delayMs)) {
          throw e;
        }
      }
    }
  }

  /** Ends every wait in {@link #patiently}. */
  void stop() {
    stopping.countDown();
    closeIfUnused();
  }

  private boolean stopsWithin(long delayMs) {
    try {
      return stopping.await(delayMs, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
