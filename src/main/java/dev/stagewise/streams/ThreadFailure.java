package dev.stagewise.streams;

import dev.stagewise.client.Topics;
import dev.stagewise.settings.BadInputException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.StreamsException;

/** What ended a stream thread, and what that means for the service. */
record ThreadFailure(Throwable thrown) {
  Throwable root() {
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return root;
  }

  /**
   * What follows a long pause or outage, and Streams takes for fatal: a new thread gets past it.
   */
  boolean passes() {
    Throwable root = root();
    return root instanceof InvalidTxnStateException
        || root instanceof TransactionAbortableException
        || root instanceof OutOfOrderSequenceException
        || root instanceof RetriableException
        || (root instanceof ApplicationRecoverableException
            && !(root instanceof FencedInstanceIdException));
  }

  /** The failure as the operator should see it. */
  RuntimeException explained(Topics topics) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof BadInputException refusal) {
        return refusal;
      }
      if (cause instanceof MissingSourceTopicException) {
        return new BadInputException(
            "one of the topics '%s', '%s' and '%s' was deleted; a restart creates it again"
                .formatted(topics.patterns(), topics.control(), topics.merge()),
            thrown);
      }
    }
    return new StreamsException("the service failed", thrown);
  }
}
