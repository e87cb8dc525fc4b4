package dev.stagewise.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagewise.client.TestTopics;
import dev.stagewise.settings.Settings;
import dev.stagewise.streams.StreamSettings;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsResult;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResetTest {
  @Test
  void aGroupThatAnOlderBrokerCallsDeadIsNotThere(@TempDir Path folder) throws Exception {
    try (TestTopics topics = new TestTopics();
        Admin admin = TestBroker.shared().admin()) {
      topics.create(1, topics.names.control());
      Settings settings = topics.settings.with(ServerSettings.DATA_DIR, folder);
      Admin older = withDeadGroup(admin, StreamSettings.applicationId(settings));

      Reset reset = new Reset(settings, older, Set.of(), false);
      reset.perform();

      assertThat(reset.deletions()).singleElement().asString().contains(topics.names.control());
    }
  }

  /** Before Kafka 4, a broker describes an unknown group instead of failing. */
  private static Admin withDeadGroup(Admin admin, String group) {
    ConsumerGroupDescription dead =
        new ConsumerGroupDescription(
            group,
            true,
            List.of(),
            "",
            GroupType.CLASSIC,
            GroupState.DEAD,
            null,
            Set.of(),
            Optional.empty(),
            Optional.empty());
    DescribeConsumerGroupsResult answer =
        new DescribeConsumerGroupsResult(Map.of(group, KafkaFuture.completedFuture(dead)));
    return (Admin)
        Proxy.newProxyInstance(
            Admin.class.getClassLoader(),
            new Class<?>[] {Admin.class},
            (proxy, method, arguments) ->
                method.getName().equals("describeConsumerGroups")
                    ? answer
                    : method.invoke(admin, arguments));
  }
}
