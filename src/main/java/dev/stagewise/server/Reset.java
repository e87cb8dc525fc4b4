package dev.stagewise.server;

import dev.stagewise.client.Topics;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.Pipeline;
import dev.stagewise.streams.StreamSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** What starting a deployment over would delete and keep, and the doing of it. */
public final class Reset {
  /** The topics that are kept unless they are named. */
  public enum Extra {
    CODES,
    REJECTS,
    CODEBOOKS,
    PATTERNS
  }

  private final Admin admin;
  private final String group;
  private final Path stateDir;
  private final boolean nobodyRuns;
  private final Set<String> existing;

  /** Topic to what it holds, in the order of deletion: a reset cut short leaves codes decodable. */
  private final Map<String, String> doomed = new LinkedHashMap<>();

  private final List<String> kept = new ArrayList<>();
  private final boolean hasGroup;

  /**
   * Looks at the cluster and changes nothing.
   *
   * @param nobodyRuns whether members of the group are known to be left from a crash
   */
  public Reset(Settings settings, Admin admin, Set<Extra> extras, boolean nobodyRuns)
      throws ExecutionException, InterruptedException {
    this.admin = admin;
    this.nobodyRuns = nobodyRuns;
    group = StreamSettings.applicationId(settings);
    stateDir = Pipeline.stateDir(ServerSettings.dataDir(settings)).resolve(group);
    if (!Pipeline.stateDir(ServerSettings.dataDir(settings))
        .normalize()
        .equals(stateDir.normalize().getParent())) {
      throw new BadInputException("--application-id is '" + group + "', which is no plain name");
    }
    existing = admin.listTopics().names().get();
    hasGroup = members() >= 0;
    Topics topics = new Topics(settings);
    boolean learns = settings.get(StreamSettings.ROLE) == StreamSettings.Role.LEARN;
    if (extras.contains(Extra.CODEBOOKS)) {
      checkCodebooksMayGo(topics, learns, extras.contains(Extra.CODES));
    }
    doom(Pipeline.changelogTopic(settings), "the saved models and open windows");
    if (learns) {
      doom(topics.merge(), "what partitions told each other");
      doom(topics.control(), "freeze, pin and other commands");
    }
    decide(topics.codes(), extras.contains(Extra.CODES), "codes", "");
    decide(topics.rejects(), extras.contains(Extra.REJECTS), "rejects", "");
    decide(
        topics.codebooks(),
        extras.contains(Extra.CODEBOOKS),
        "codebooks",
        "codes need them to be decoded");
    decide(
        topics.patterns(),
        extras.contains(Extra.PATTERNS),
        "input",
        "the next run codes it again from its start");
  }

  /** A line for each thing that will be deleted. */
  public List<String> deletions() {
    List<String> lines = new ArrayList<>();
    if (hasGroup) {
      lines.add("group " + group + ": how far the input has been read");
    }
    if (Files.exists(stateDir)) {
      lines.add("folder " + stateDir + ": the local copy of the models");
    }
    doomed.forEach((topic, content) -> lines.add("topic " + topic + ": " + content));
    return lines;
  }

  /** A line for each topic that stays. */
  public List<String> kept() {
    return List.copyOf(kept);
  }

  public void perform() throws ExecutionException, InterruptedException, IOException {
    // The group goes first: Kafka refuses that if an instance has joined since we looked.
    int members = members();
    if (members > 0) {
      admin
          .removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
          .all()
          .get();
    }
    if (members >= 0) {
      admin.deleteConsumerGroups(List.of(group)).all().get();
    }
    if (Files.exists(stateDir)) {
      PathUtils.deleteDirectory(stateDir);
    }
    for (String topic : doomed.keySet()) {
      admin.deleteTopics(List.of(topic)).all().get();
    }
  }

  /** The group's members, which must be dead ones; -1 if there is no such group. */
  private int members() throws ExecutionException, InterruptedException {
    ConsumerGroupDescription description;
    try {
      description = admin.describeConsumerGroups(List.of(group)).all().get().get(group);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return -1;
      }
      throw e;
    }
    if (Objects.requireNonNull(description).groupState() == GroupState.DEAD) {
      return -1; // So brokers before Kafka 4 say it.
    }
    int members = description.members().size();
    if (members > 0 && !nobodyRuns) {
      throw new BadInputException(
          group
              + " is still running; stop every instance first (one that was killed counts until"
              + " its session times out)");
    }
    return members;
  }

  private void checkCodebooksMayGo(Topics topics, boolean learns, boolean codesGo)
      throws ExecutionException, InterruptedException {
    if (!learns) {
      throw new BadInputException(
          topics.codebooks() + " belongs to the deployment that learns; reset that one instead");
    }
    if (!codesGo && existing.contains(topics.codes()) && records(topics.codes()) > 0) {
      throw new BadInputException(
          "the codes in "
              + topics.codes()
              + " need their codebooks; to delete both, give --delete codes,codebooks");
    }
  }

  private void doom(String topic, String content) {
    if (existing.contains(topic)) {
      doomed.put(topic, content);
    }
  }

  private void decide(String topic, boolean goes, String content, String ifKept)
      throws ExecutionException, InterruptedException {
    if (existing.contains(topic)) {
      long records = records(topic);
      String size =
          records == 0 ? "empty" : String.format(Locale.ROOT, "up to %,d records", records);
      String what = "the " + content + ", " + size;
      if (goes) {
        doom(topic, what);
      } else {
        kept.add(
            "topic "
                + topic
                + ": "
                + what
                + (ifKept.isEmpty() || records == 0 ? "" : "; " + ifKept));
      }
    }
  }

  /** At least the number of records: transactions' markers take offsets too. */
  private long records(String topic) throws ExecutionException, InterruptedException {
    return sum(topic, OffsetSpec.latest()) - sum(topic, OffsetSpec.earliest());
  }

  private long sum(String topic, OffsetSpec which) throws ExecutionException, InterruptedException {
    return Offsets.of(admin, topic, which).values().stream().mapToLong(Long::longValue).sum();
  }
}
