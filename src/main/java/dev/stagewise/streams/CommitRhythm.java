package dev.stagewise.streams;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How often tasks ask for a commit. A thread does no work while it commits, so a fixed interval is
 * either slow to show codes on a quick cluster, or leaves no time for work on a slow one. This one
 * follows the time that commits take, and is longest while a backlog makes codes late anyway.
 * Thread-safe.
 */
final class CommitRhythm {
  /** Streams' own interval, under which it commits unasked. */
  static final long LONGEST_MS = 1_000;

  private static final long SHORTEST_MS = 100;
  private static final int WORK_FOR_EACH_WAIT = 12;

  private static final long BACKLOG_RECORDS = 10_000;

  private final boolean exchangesLetters;
  private final Set<Integer> backlogged = ConcurrentHashMap.newKeySet();
  private volatile long intervalMs = Long.MAX_VALUE;

  /** Letters arrive only with a commit, and a backlog is just when tasks wait for them. */
  CommitRhythm(boolean exchangesLetters) {
    this.exchangesLetters = exchangesLetters;
  }

  /** Endless unless a {@link #producer} is in use, so that Streams' own interval applies. */
  long intervalMs() {
    return intervalMs;
  }

  /** Whether a task had better work than commit. */
  boolean isBacklogged(int partition) {
    return backlogged.contains(partition);
  }

  /** So many records of an input partition have yet to be fetched. */
  void waiting(int partition, long records) {
    if (records >= BACKLOG_RECORDS && !exchangesLetters) {
      backlogged.add(partition);
    } else {
      backlogged.remove(partition);
    }
  }

  Producer<byte[], byte[]> producer(Map<String, Object> config) {
    intervalMs = SHORTEST_MS;
    return new TimedProducer(config);
  }

  private final class TimedProducer extends KafkaProducer<byte[], byte[]> {
    private long waitedNanos;
    private long lastMs;

    TimedProducer(Map<String, Object> config) {
      super(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void flush() {
      timed(super::flush);
    }

    @Override
    public void sendOffsetsToTransaction(
        Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
      timed(() -> super.sendOffsetsToTransaction(offsets, group));
    }

    /** One slow commit among quick ones changes nothing. */
    @Override
    public void commitTransaction() {
      timed(super::commitTransaction);
      long ms = TimeUnit.NANOSECONDS.toMillis(waitedNanos);
      intervalMs = Math.max(SHORTEST_MS, WORK_FOR_EACH_WAIT * Math.min(ms, lastMs));
      lastMs = ms;
      waitedNanos = 0;
    }

    private void timed(Runnable call) {
      long start = System.nanoTime();
      call.run();
      waitedNanos += System.nanoTime() - start;
    }
  }
}
