package dev.stagewise.streams;

import dev.stagewise.client.Topics;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KafkaStreams.State;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance of the service: its topics, and Kafka Streams running the topology. Thread-safe. */
public final class Pipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);

  private final Settings settings;
  private final Path dataDir;
  private final Observer observer;
  private final CountDownLatch settled = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);
  private final AtomicReference<@Nullable ThreadFailure> failure = new AtomicReference<>();
  private final MergeTrimmer trimmer = new MergeTrimmer();
  private volatile @Nullable Running running;
  private volatile @Nullable Cluster starting;
  private volatile boolean closed;

  private record Running(KafkaStreams streams, Deployment deployment, Cluster cluster) {}

  /** Touches nothing until {@link #start}. */
  public Pipeline(Settings settings, Path dataDir, Observer observer) {
    this.settings = settings;
    this.dataDir = dataDir;
    this.observer = observer;
  }

  /** Streams keeps each application's stores in a folder of its name below this one. */
  public static Path stateDir(Path dataDir) {
    return dataDir.resolve("state");
  }

  public static String changelogTopic(Settings settings) {
    return StreamSettings.applicationId(settings)
        + "-"
        + Graph.stateStore(Graph.SERVICE_NAME)
        + "-changelog";
  }

  /** Checks and creates the topics as {@link #start} does, so that they can be filled first. */
  public static void createTopics(Settings settings) {
    try (Cluster cluster = new Cluster(settings)) {
      prepare(Recipe.of(settings), cluster);
    }
  }

  /** Creates the patterns topic alone, if it is missing. */
  public static void createInput(Settings settings) {
    try (Cluster cluster = new Cluster(settings)) {
      cluster.checkReachable();
      new TopicSetup(settings, cluster).createPatterns();
    }
  }

  private static Site prepare(Recipe recipe, Cluster cluster) {
    cluster.checkReachable();
    TopicSetup setup = new TopicSetup(recipe.settings(), cluster);
    return setup.outputs(setup.input(recipe.stateByKey()), Optional.empty());
  }

  /** Checks the settings and the topics, creates those that are missing, and begins to join. */
  public synchronized void start() {
    if (closed) {
      return;
    }
    Recipe recipe = Recipe.of(settings);
    Cluster cluster = new Cluster(settings);
    starting = cluster;
    try {
      Site site = prepare(recipe, cluster);
      Deployment deployment = new Deployment(recipe, site, observer, cluster::topicId);
      if (recipe.pinnedId() != 0) {
        deployment.codebookTopic().get(recipe.pinnedId());
      }
      StreamsConfig config = ServiceConfig.of(settings, dataDir, site.partitions());
      KafkaStreams streams =
          new KafkaStreams(
              Graph.service(new StreamsBuilder(), deployment),
              config,
              new ServiceClients(deployment, ServiceConfig.instance(config)));
      dropForeignState(streams, cluster.topicId(changelogTopic(settings)));
      streams.setStateListener((now, before) -> changed(now));
      streams.setUncaughtExceptionHandler(this::failed);
      running = new Running(streams, deployment, cluster);
      streams.start();
      if (deployment.exchangesLetters()) {
        trimmer.start(settings, cluster);
      }
    } catch (RuntimeException e) {
      cluster.close();
      if (!closed) {
        throw e;
      }
    } finally {
      starting = null;
    }
  }

  /** What this instance does, in a line. It must have been started. */
  public String describe() {
    Topics topics = new Topics(settings);
    int partitions = started().deployment().site().partitions();
    return "%s -> %s, %s partition%s, role %s, scope %s"
        .formatted(
            topics.patterns(),
            topics.codes(),
            partitions,
            partitions == 1 ? "" : "s",
            Setting.word(settings.get(StreamSettings.ROLE)),
            Setting.word(settings.get(StreamSettings.SCOPE)));
  }

  public State state() {
    Running now = running;
    if (now == null) {
      return closed ? State.NOT_RUNNING : State.CREATED;
    }
    return now.streams().state();
  }

  /** It must have been started. */
  public KafkaStreams kafkaStreams() {
    return started().streams();
  }

  /** Returns once the instance has been at work or was closed, and throws if it failed first. */
  public void awaitRunning(Duration timeout) throws InterruptedException {
    if (!settled.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
      throw new TimeoutException("the service did not start in " + timeout.toSeconds() + " s");
    }
    throwIfFailed();
  }

  /** Returns after {@link #close}, and throws the cause if the instance stopped by itself. */
  public void awaitTermination() throws InterruptedException {
    ended.await();
    throwIfFailed();
  }

  /** Commits what is done and leaves the group, so that other instances take over at once. */
  @Override
  public void close() {
    closed = true;
    Cluster awaited = starting;
    if (awaited != null) {
      // A start that waits for a silent broker would hold up Ctrl-C.
      awaited.close();
    }
    stop();
  }

  private synchronized void stop() {
    trimmer.close();
    Running now = running;
    if (now != null) {
      now.deployment().stop();
      now.streams()
          .close(
              CloseOptions.timeout(CLOSE_TIMEOUT)
                  .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
      now.cluster().close();
    }
    settled.countDown();
    ended.countDown();
  }

  /** The folder may hold a store from another cluster, or from before a reset made elsewhere. */
  private void dropForeignState(KafkaStreams streams, String changelogId) {
    Path mark = stateDir(dataDir).resolve(StreamSettings.applicationId(settings) + ".changelog-id");
    try {
      if (!Files.exists(mark) || !Files.readString(mark).equals(changelogId)) {
        streams.cleanUp();
        Files.createDirectories(stateDir(dataDir));
        Files.writeString(mark, changelogId);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Running started() {
    return Objects.requireNonNull(running, "the pipeline has not been started");
  }

  private void changed(State now) {
    if (now == State.RUNNING || (now == State.REBALANCING && settled.getCount() == 0)) {
      LOG.info("The service is {}", now.name().toLowerCase(Locale.ROOT));
    }
    if (now == State.ERROR && !closed) {
      failure.compareAndSet(null, new ThreadFailure(new StreamsException("Kafka Streams stopped")));
    }
    if (now == State.RUNNING || now.hasCompletedShutdown()) {
      settled.countDown();
    }
    if (now.hasCompletedShutdown()) {
      ended.countDown();
    }
  }

  private StreamThreadExceptionResponse failed(Throwable cause) {
    ThreadFailure fault = new ThreadFailure(cause);
    if (!closed && failure.get() == null && fault.passes()) {
      LOG.warn("A transaction was lost, and its work is done again: {}", fault.root().toString());
      return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    if (!closed) {
      LOG.debug("A stream thread failed", cause);
      failure.compareAndSet(null, fault);
      started().deployment().stop();
    }
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  private void throwIfFailed() {
    ThreadFailure fault = failure.get();
    if (fault != null) {
      throw fault.explained(new Topics(settings));
    }
  }
}
