package dev.stagewise.streams;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitRhythmTest {
  @Test
  void aBacklogPutsOffOnlyItsOwnTasksCommitsAndOnlyWhileItLasts() {
    CommitRhythm rhythm = new CommitRhythm(false);
    rhythm.waiting(1, 50_000);
    assertThat(rhythm.isBacklogged(0)).isFalse();
    assertThat(rhythm.isBacklogged(1)).isTrue();
    rhythm.waiting(1, 500);
    assertThat(rhythm.isBacklogged(1)).isFalse();
  }

  @Test
  void lettersAreNeverPutOff() {
    CommitRhythm rhythm = new CommitRhythm(true);
    rhythm.waiting(0, 50_000);
    assertThat(rhythm.isBacklogged(0)).isFalse();
  }
}
