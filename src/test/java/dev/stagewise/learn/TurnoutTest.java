package dev.stagewise.learn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnoutTest {
  private final Turnout turnout = new Turnout();

  @Test
  void copiesCountByTheirShares() {
    assertThat(round(1000, 1000, 1000, 1000)).isEqualTo(4);
    assertThat(round(0, 1000, 1000, 1000)).isEqualTo(3);
    assertThat(round(10, 4000, 10, 10)).isBetween(1f, 1.05f);
    assertThat(round(500)).isEqualTo(1);
  }

  @Test
  void anOwnerThatHearsOfNoOtherIsAloneAgainAlsoAfterARestart() {
    round(1000, 1000);
    IntStream.range(0, 40_000).forEach(event -> turnout.countOwn());
    Turnout restored = new Turnout();
    restored.restoreFrom(turnout.saveInto(new State()));
    assertThat(restored.copies()).isEqualTo(2);
    assertThat(IntStream.range(0, 40_000).filter(event -> restored.countOwn())).hasSize(1);
    assertThat(restored.copies()).isEqualTo(1);
  }

  private float round(int own, int... others) {
    IntStream.range(0, own).forEach(event -> turnout.countOwn());
    IntStream.of(others).forEach(turnout::countOther);
    turnout.endRound();
    return turnout.copies();
  }
}
