package dev.stagewise.streams;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Lets a task hold back its input while its thread goes on with letters and with other tasks.
 * Streams has no such call, so this supplies it with a consumer that skips the held partitions.
 * With any other consumer, holding does nothing. Thread-safe.
 */
final class Brakes {
  private final String topic;
  private final Set<TopicPartition> held = ConcurrentHashMap.newKeySet();

  Brakes(String topic) {
    this.topic = topic;
  }

  /** Records that the task has been handed already still arrive. */
  void hold(int partition) {
    held.add(new TopicPartition(topic, partition));
  }

  void release(int partition) {
    held.remove(new TopicPartition(topic, partition));
  }

  /** After each poll, {@code rhythm} learns how many records wait behind those that it gave. */
  Consumer<byte[], byte[]> consumer(Map<String, Object> config, CommitRhythm rhythm) {
    return new BrakingConsumer(config, rhythm);
  }

  /** Pauses only for the length of a poll, so that Streams finds its own pauses as it left them. */
  private final class BrakingConsumer extends KafkaConsumer<byte[], byte[]> {
    private final Set<TopicPartition> braked = new HashSet<>();
    private final CommitRhythm rhythm;

    BrakingConsumer(Map<String, Object> config, CommitRhythm rhythm) {
      super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
      this.rhythm = rhythm;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
      ConsumerRecords<byte[], byte[]> records =
          held.isEmpty() ? super.poll(timeout) : pollBraked(timeout);
      for (TopicPartition source : records.partitions()) {
        if (source.topic().equals(topic)) {
          rhythm.waiting(source.partition(), currentLag(source).orElse(0));
        }
      }
      return records;
    }

    private ConsumerRecords<byte[], byte[]> pollBraked(Duration timeout) {
      braked.addAll(held);
      braked.retainAll(assignment());
      braked.removeAll(paused());
      super.pause(braked);
      try {
        return super.poll(timeout);
      } finally {
        braked.retainAll(assignment());
        resume(braked);
        braked.clear();
      }
    }

    /** A rebalance inside the poll may pause a braked partition for good. */
    @Override
    public void pause(Collection<TopicPartition> partitions) {
      partitions.forEach(braked::remove);
      super.pause(partitions);
    }
  }
}
