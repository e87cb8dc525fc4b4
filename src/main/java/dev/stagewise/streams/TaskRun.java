package dev.stagewise.streams;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.learn.State;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.streams.Graph.Outgoing;
import dev.stagewise.wire.Control;
import dev.stagewise.wire.ControlFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task from its restoration to its close: it hands out records and ticks, and saves. */
final class TaskRun {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRun.class);
  private static final Duration TICK = Duration.ofMillis(25);

  private final ProcessorContext<byte[], Outgoing> context;
  private final Ledger ledger;
  private final Task task;
  private final EventReader reader;
  private final @Nullable Positions positions;
  private final Mailbox mailbox;
  private final Duty duty;
  private final Expiry expiry;
  private final CommitHook hook;

  /** Nothing may be written in {@code init}; this is, before the first record or tick. */
  private final List<Runnable> opening = new ArrayList<>();

  private long savedMs;
  private @Nullable Cancellable ticks;
  private @Nullable Cancellable expiryChecks;

  TaskRun(Deployment deployment, Graph.Names names, ProcessorContext<byte[], Outgoing> context) {
    this.context = context;
    int partition = context.taskId().partition();
    if (partition >= deployment.site().partitions()) {
      throw new BadInputException(
          "the input has more than %s partitions; restart the service or, if it is embedded, set 'partitions' to their number"
              .formatted(deployment.site().partitions()));
    }
    KeyValueStore<Bytes, byte[]> store = context.getStateStore(names.state());
    ledger = new Ledger(new Shelf(store, 'l'), deployment.recipe());
    State marks = ledger.part("marks");
    long[] ranAndPages = marks.has("counts") ? marks.longs("counts", 2) : new long[2];
    RunningTime time = new RunningTime(context, ranAndPages[0]);
    TaskModels models = new TaskModels(deployment, store, time);
    Outbox outbox = new Outbox(context, names, deployment);
    task = new Task(deployment, partition, models, outbox, time);
    reader = new EventReader(deployment);
    UnaryOperator<String> topicIds = deployment.topicIds();
    positions = topicIds == null ? null : new Positions(topicIds, ledger.part("positions"));
    mailbox = new Mailbox(ledger.part("mailbox"));
    models.restore(
        (int) ranAndPages[1], (slot, codebook) -> opening.add(() -> outbox.snapshot(codebook)));
    duty = Duty.of(task, ledger.part("duty"));
    expiry = new Expiry(task);
    hook = new CommitHook(context.getStateStore(names.hook()), this::save);
    planOpening(marks);
    if (deployment.recipe().expireMs() > 0) {
      expiryChecks = every(expiry.period(), this::checkExpiry);
    }
    ticks = every(TICK, this::tick);
  }

  void process(Record<byte[], Input> record) {
    RecordMetadata place = context.recordMetadata().orElseThrow();
    if (positions != null && !positions.advance(place.topic(), place.offset())) {
      return;
    }
    open();
    Input input = record.value();
    if (input instanceof Input.Order) {
      obey(record);
    } else if (input instanceof Input.LetterPart) {
      read(record);
    } else {
      accept(record, place.offset());
    }
    finish();
  }

  void close() {
    hook.disarm();
    task.models().close();
    task.deployment().brakes().release(task.partition());
    if (ticks != null) {
      ticks.cancel();
    }
    if (expiryChecks != null) {
      expiryChecks.cancel();
    }
  }

  private void accept(Record<byte[], Input> record, long offset) {
    task.outbox().prepare();
    Event event;
    try {
      event = reader.read(record, offset);
    } catch (BadInputException e) {
      task.outbox().reject(record, String.valueOf(e.getMessage()));
      return;
    }
    duty.accept(event, record);
  }

  private void obey(Record<byte[], Input> record) {
    try {
      byte[] bytes = record.value().bytes();
      Control order = ControlFormat.read(bytes == null ? new byte[0] : bytes);
      Steering.log(order);
      duty.obey(order);
    } catch (BadInputException e) {
      refuse(record, e);
    }
  }

  private void read(Record<byte[], Input> record) {
    try {
      Mailbox.Letter letter = mailbox.receive(record.value().bytes());
      if (letter != null) {
        duty.read(letter);
      }
    } catch (BadInputException e) {
      refuse(record, e);
    }
  }

  private void refuse(Record<byte[], Input> record, BadInputException cause) {
    LOG.warn("An order or a letter was not carried out: {}", cause.getMessage());
    task.outbox()
        .reject(
            record.withTimestamp(context.currentSystemTimeMs()),
            String.valueOf(cause.getMessage()));
  }

  /** Every codebook that this task codes with must be in the codebooks topic as it is now. */
  private void planOpening(State marks) {
    String[] before = marks.has("written") ? marks.texts("written") : null;
    String[] now = written();
    boolean newTopic = before != null && !before[0].equals(now[0]);
    Codebook start = task.recipe().start();
    if (start != null && (before == null || newTopic || !before[1].equals(now[1]))) {
      opening.add(
          () -> {
            task.models().codebooks().keep(start);
            task.outbox().snapshot(start);
          });
    }
    if (newTopic) {
      opening.add(duty::announceAll);
    }
  }

  private String[] written() {
    Codebook start = task.recipe().start();
    return new String[] {
      task.deployment().site().codebooksId(), start == null ? "" : Codebook.idText(start.id())
    };
  }

  private void open() {
    task.time().start();
    if (!opening.isEmpty()) {
      opening.forEach(Runnable::run);
      opening.clear();
    }
  }

  private void tick() {
    boolean works = duty.busy() || expiry.busy() || !opening.isEmpty();
    open();
    if (duty.busy()) {
      duty.tick();
    }
    expiry.tick();
    if (works) {
      finish();
    } else {
      keepTicking();
    }
  }

  private void checkExpiry() {
    open();
    expiry.check();
    expiry.tick();
    finish();
  }

  private void finish() {
    task.models().trim();
    hook.arm();
    keepTicking();
  }

  /** Asks for the commit when it is due, and ticks for as long as anything is left to do. */
  private void keepTicking() {
    CommitRhythm rhythm = task.deployment().rhythm();
    long intervalMs = rhythm.intervalMs();
    boolean asks = hook.armed() && intervalMs < CommitRhythm.LONGEST_MS;
    if (asks && task.now() - savedMs >= intervalMs && !rhythm.isBacklogged(task.partition())) {
      context.commit();
    }
    boolean busy = asks || duty.busy() || expiry.busy();
    if (busy && ticks == null) {
      ticks = every(TICK, this::tick);
    } else if (!busy && ticks != null) {
      ticks.cancel();
      ticks = null;
    }
  }

  private Cancellable every(Duration period, Runnable action) {
    return context.schedule(period, PunctuationType.WALL_CLOCK_TIME, time -> action.run());
  }

  private void save() {
    savedMs = task.now();
    int pages = task.models().save(this::report);
    ledger.write(
        new State()
            .putState(
                "marks",
                new State().putLongs("counts", task.now(), pages).putTexts("written", written()))
            .putState("positions", positions == null ? new State() : positions.save())
            .putState("mailbox", mailbox.save())
            .putState("duty", duty.save()));
  }

  private void report(Slot slot) {
    if (duty.ownsModels()) {
      task.observer().status(slot.name, slot.model().status());
    }
  }
}
