package dev.stagewise.learn;

/**
 * How many copies of a model are at work, judged by their events in the last round of averaging.
 * Four with equal shares count as four, and four of which one does nearly all count as one.
 */
final class Turnout {
  /** An owner that learns so many events with no round ending is taken to be alone again. */
  private static final long LONGEST_ROUND = 64_000;

  private static final String PART = "turnout";

  private double copies = 1;
  private double own;
  private double others;
  private double otherSquares;

  float copies() {
    return (float) copies;
  }

  /** Counts an event of the owner's, and says whether that changed {@link #copies}. */
  boolean countOwn() {
    boolean alone = ++own > LONGEST_ROUND && others == 0 && copies > 1;
    copies = alone ? 1 : copies;
    return alone;
  }

  void countOther(long events) {
    others += events;
    otherSquares += (double) events * events;
  }

  /** Returns the events of the other copies. */
  int endRound() {
    int averaged = (int) Math.min(others, 1 << 30);
    double all = own + others;
    copies = others > 0 ? all * all / (own * own + otherSquares) : 1;
    own = 0;
    others = 0;
    otherSquares = 0;
    return averaged;
  }

  State saveInto(State state) {
    return state.putDoubles(PART, copies, own, others, otherSquares);
  }

  /** A state without a turnout is that of a model that has learned alone. */
  void restoreFrom(State state) {
    double[] saved = state.has(PART) ? state.doubles(PART, 4) : new double[] {1, 0, 0, 0};
    copies = saved[0] > 1 ? saved[0] : 1;
    own = saved[1];
    others = saved[2];
    otherSquares = saved[3];
  }
}
