package dev.stagewise.kernel;

/**
 * The base of every class with vector loops. It is never thrown.
 *
 * <p>Inlined into a large caller, a loop can pass the compiler's limits half way and box its
 * vectors, at a fraction of the speed. A library has no way to forbid inlining but this one:
 * HotSpot takes the methods of a {@link Throwable} for cold, and compiles them on their own.
 */
@SuppressWarnings("serial")
abstract class NotInlined extends Throwable {
  NotInlined() {
    super(null, null, false, false);
  }
}
