package dev.stagewise.streams;

import java.util.List;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action inside the transaction, just before Streams commits it.
 *
 * <p>Streams has no such callback, and {@code StateStore.commit} comes too late. But it drains the
 * record caches first, so one cached {@code put} reaches the store below exactly then.
 */
final class CommitHook {
  private static final Bytes KEY = Bytes.wrap(new byte[1]);

  private final KeyValueStore<Bytes, byte[]> cached;
  private final Runnable action;
  private boolean armed;

  CommitHook(KeyValueStore<Bytes, byte[]> cached, Runnable action) {
    this.cached = cached;
    this.action = action;
    cached.query(new Attach(this), PositionBound.unbounded(), new QueryConfig(false));
  }

  static StoreBuilder<?> store(String name) {
    return Stores.keyValueStoreBuilder(new Supplier(name), Serdes.Bytes(), Serdes.ByteArray())
        .withCachingEnabled()
        .withLoggingDisabled();
  }

  /** Asks for one run of the action. With a full cache, that happens at once. */
  void arm() {
    if (!armed) {
      armed = true;
      cached.put(KEY, KEY.get());
    }
  }

  boolean armed() {
    return armed;
  }

  /** A task that closes without a commit drains its caches too. */
  void disarm() {
    armed = false;
  }

  private void fire() {
    if (armed) {
      armed = false;
      action.run();
    }
  }

  /** A query is the one public way through the layers that Streams wraps around a store. */
  private record Attach(CommitHook hook) implements Query<Void> {}

  private record Supplier(String name) implements KeyValueBytesStoreSupplier {
    @Override
    public KeyValueStore<Bytes, byte[]> get() {
      return new Trigger(name);
    }

    @Override
    public String metricsScope() {
      return "commit-hook";
    }
  }

  /** Holds nothing. */
  private static final class Trigger implements KeyValueStore<Bytes, byte[]> {
    private final String name;
    private final Position position = Position.emptyPosition();
    private @Nullable CommitHook hook;
    private boolean open;

    Trigger(String name) {
      this.name = name;
    }

    @Override
    public void put(Bytes key, byte[] value) {
      if (hook != null) {
        hook.fire();
      }
    }

    @Override
    @SuppressWarnings("NullAway")
    public <R> QueryResult<R> query(Query<R> query, PositionBound bound, QueryConfig config) {
      if (query instanceof Attach attach) {
        hook = attach.hook();
      }
      return QueryResult.forResult(null);
    }

    /**
     * Only with a persistent store does Streams keep its process id across restarts. The id names
     * an embedder's producers, so a restart then aborts its own open transaction at once.
     */
    @Override
    public boolean persistent() {
      return true;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
      context.register(root, (key, value) -> {});
      open = true;
    }

    @Override
    public void close() {
      open = false;
      hook = null;
    }

    @Override
    public boolean isOpen() {
      return open;
    }

    @Override
    public Position getPosition() {
      return position;
    }

    @Override
    public long approximateNumEntries() {
      return 0;
    }

    @Override
    public byte[] get(Bytes key) {
      throw new UnsupportedOperationException();
    }

    @Override
    public byte[] putIfAbsent(Bytes key, byte[] value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
      throw new UnsupportedOperationException();
    }

    @Override
    public byte[] delete(Bytes key) {
      throw new UnsupportedOperationException();
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
      throw new UnsupportedOperationException();
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> all() {
      throw new UnsupportedOperationException();
    }
  }
}
