package dev.stagewise.streams;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.learn.State;
import dev.stagewise.model.Model;
import dev.stagewise.model.Patterns;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Any task of a shared model but the first. It codes with the {@link Owner}'s codebook, or with one
 * of its own until that arrives. Each event teaches once: it goes to the owner as a lesson, or it
 * moves the follower's copy of the model, whose changes go to the owner.
 *
 * <p>A {@link Ration} decides which, and a {@link Pace} keeps the follower near the owner.
 */
final class Follower implements Duty {

  private static final int LESSON_BYTES_A_LETTER = 256 << 10;

  private final Task task;
  private final Slot slot;
  private final Model model;
  private final List<Event> lessons = new ArrayList<>();
  private final Pace pace;
  private final Ration ration;
  private int lessonBytes;

  /** The vectors in lessons that have no receipt yet. */
  private long untaught;

  private boolean following;
  private boolean averages;
  private boolean frozen;
  private long unreported;
  private long reportDueMs;
  private boolean awaitsRound;

  Follower(Task task, State saved) {
    this.task = task;
    slot = task.models().shared();
    model = slot.model();
    if (saved.has("follower")) {
      long[] marks = saved.longs("follower", 4);
      following = marks[0] == 1;
      averages = marks[1] == 1;
      frozen = marks[2] == 1;
      unreported = marks[3];
      lessons.addAll(EventFormat.read(saved.state("lessons")));
    }
    pace = new Pace(task);
    ration = new Ration(task, model.published());
  }

  @Override
  public void accept(Event event, Record<byte[], Input> record) {
    Event.Kind kind = route(event.patterns().count());
    new Step(task, slot, event.as(kind), record) {
      @Override
      void announce(Codebook codebook) {
        task.outbox().snapshot(codebook);
      }

      @Override
      public void lesson(Patterns vectors) {
        if (!frozen || !following) {
          Event lesson = new Event(Event.Kind.LESSON, "", null, vectors, event.source());
          lessons.add(lesson);
          lessonBytes += lesson.bytes();
          untaught += vectors.count();
        }
      }
    }.take();
    // Looked at by events, not by the clock: a burst can be over between two ticks.
    if (kind == Event.Kind.LEARN && model.isDrifting()) {
      ration.drifted();
    }
    keepUp();
  }

  @Override
  public void read(Mailbox.Letter letter) {
    News news = News.read(letter.content());
    pace.heard(news.events());
    untaught = Math.max(0, untaught - news.taught());
    frozen = news.frozen();
    averages = news.averages();
    Codebook before = model.published();
    Codebook codebook = news.codebook() == null ? before : news.codebook();
    if (news.model() != null) {
      model.sharing().follow(news.model());
      following = true;
      awaitsRound = false;
    }
    if (following && codebook != null && (news.model() != null || news.codebook() != null)) {
      adopt(before == null ? 0 : before.id(), codebook, news.codebook() != null);
      task.models().changed(slot);
    }
    if (news.asks()) {
      report(true, true);
    }
    keepUp();
  }

  @Override
  public void announceAll() {
    Codebook own = model.published();
    if (own != null) {
      task.outbox().snapshot(own);
    }
  }

  @Override
  public boolean busy() {
    return unreported > 0 || !lessons.isEmpty() || pace.holding();
  }

  @Override
  public void tick() {
    boolean due = unreported > 0 && task.now() >= reportDueMs;
    if (due || !lessons.isEmpty()) {
      report(due, false);
    }
    keepUp();
  }

  @Override
  public boolean ownsModels() {
    return false;
  }

  @Override
  public State save() {
    return new State()
        .putLongs("follower", following ? 1 : 0, averages ? 1 : 0, frozen ? 1 : 0, unreported)
        .putState("lessons", EventFormat.write(lessons));
  }

  private void keepUp() {
    if (unreported >= pace.roundEvents() && !awaitsRound) {
      report(true, false);
    } else if (lessonBytes >= LESSON_BYTES_A_LETTER) {
      report(false, false);
    }

    pace.keep(untaught + (awaitsRound ? unreported : 0));
  }

  private Event.Kind route(int count) {
    if (!following) {
      return Event.Kind.LEARN_AND_FORWARD;
    }
    if (frozen || !averages || ration.take(count)) {
      return Event.Kind.FORWARD;
    }

    if (unreported == 0) {
      reportDueMs = task.now() + Pace.longestRoundMs(task);
    }
    unreported += count;
    return Event.Kind.LEARN;
  }

  private void adopt(long oldId, Codebook codebook, boolean arrived) {
    if (arrived) {
      GivenCodebooks codebooks = task.models().codebooks();
      codebooks.drop(oldId);
      codebooks.keep(codebook);
      ration.adopted(codebook);
      task.observer().adopted(slot.name, codebook);
    }
    model.adopt(codebook);
  }

  private void report(boolean withChanges, boolean answers) {
    State changes = null;
    if (withChanges && unreported > 0) {
      changes = model.sharing().takeChanges();
      task.models().changed(slot);
      unreported = 0;
      awaitsRound = true;
    }
    task.outbox().send(Task.FIRST, Task.FIRST, new Report(lessons, changes, answers).write());
    lessons.clear();
    lessonBytes = 0;
  }
}
