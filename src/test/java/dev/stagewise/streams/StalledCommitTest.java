package dev.stagewise.streams;

import static dev.stagewise.streams.Sources.clusters;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stagewise.model.Status;
import dev.stagewise.server.TestBroker;
import java.nio.file.Path;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first transaction fails in its commit, as after a long pause. Its work must count once. */
class StalledCommitTest {
  @TempDir Path folder;

  @Test
  void theBrokerAbortsTheTransactionWhileTheThreadStandsStill() throws Exception {
    try (Deployed service = new Deployed(folder, "kafka.transaction.timeout.ms", 1500);
        Admin admin = TestBroker.shared().admin()) {
      String producers = StreamSettings.applicationId(service.settings) + ".*";
      disturb(
          service,
          () -> await().atMost(Deployed.PATIENCE).until(() -> isAborted(admin, producers)));
    }
  }

  /** Depending on the request that it had reached, the thread learns of the abort in this way. */
  @Test
  void aThreadThatStreamsGivesUpIsReplaced() throws Exception {
    try (Deployed service = new Deployed(folder)) {
      disturb(
          service,
          () -> {
            throw new InvalidTxnStateException("the transaction has been aborted");
          });
    }
  }

  private static void disturb(Deployed service, Runnable inFirstCommit) throws Exception {
    AtomicInteger commits = new AtomicInteger();
    Observer disturbing =
        new Observer() {
          @Override
          public void status(String model, Status status) {
            if (commits.incrementAndGet() == 1) {
              inFirstCommit.run();
            }
          }
        };
    service.watch(disturbing, "a", "units", 8, "kafka.linger.ms", 0);
    service.send(clusters(1, 1, 2000, 4));
    assertThat(service.codes()).hasSize(2000);
    assertThat(commits).hasValueGreaterThan(1);
    service.publish(2000);
  }

  private static boolean isAborted(Admin admin, String producers) throws Exception {
    Collection<TransactionListing> transactions =
        admin
            .listTransactions(
                new ListTransactionsOptions().filterOnTransactionalIdPattern(producers))
            .all()
            .get();
    return transactions.stream().anyMatch(each -> each.state() == TransactionState.COMPLETE_ABORT);
  }
}
