package dev.stagewise.server;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Layout;
import dev.stagewise.model.Coded;
import dev.stagewise.model.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the page shows of one model.
 *
 * @param remark what is unusual about its state; empty if nothing is
 * @param counted the number of codes behind {@code usage}
 */
record ModelView(
    String name,
    String remark,
    List<ModelWatch.Errors> errors,
    List<ModelWatch.Change> history,
    @Nullable Book codebook,
    int counted,
    List<UnitUse> usage,
    List<Sample.View> samples) {

  record Book(
      String id,
      int stages,
      int units,
      int dimension,
      List<String> fields,
      Layout.@Nullable Patch patch,
      boolean map) {

    static Book of(Codebook codebook) {
      return new Book(
          Codebook.idText(codebook.id()),
          codebook.stages(),
          codebook.weights().mostUnits(),
          codebook.dimension(),
          codebook.layout().fields(),
          codebook.layout().patch(),
          codebook.weights().grid() != null);
    }
  }

  /** Decodes the watch's codes as a consumer would, with {@code codebooks} from the topic. */
  static ModelView of(String name, ModelWatch watch, LongFunction<Codebook> codebooks) {
    List<int[]> winners = new ArrayList<>();
    for (Coded.Packed packed : watch.codes()) {
      Collections.addAll(winners, codebooks.apply(packed.codebook()).units(packed.codes()));
    }
    List<Sample> samples = watch.samples.newestFirst();
    Codebook codebook = watch.codebook() == 0 ? null : codebooks.apply(watch.codebook());
    return new ModelView(
        name,
        remark(watch.status()),
        watch.errors.oldestFirst(),
        watch.history.newestFirst(),
        codebook == null ? null : Book.of(codebook),
        winners.size(),
        codebook == null ? List.of() : UnitUse.of(codebook.weights().stages(), winners),
        samples.stream()
            .filter(sample -> codebook != null)
            .map(sample -> sample.view(codebooks.apply(sample.packed().codebook())))
            .toList());
  }

  /** The view of a model of which nothing can be shown, for the given reason. */
  static ModelView blank(String name, String remark) {
    return new ModelView(name, remark, List.of(), List.of(), null, 0, List.of(), List.of());
  }

  private static String remark(@Nullable Status status) {
    if (status == null) {
      return "";
    }
    if (status.pinned() || status.frozen()) {
      return status.pinned() ? "pinned" : "frozen";
    }
    return status.warmingUp() ? "warming up" : status.drifting() ? "drifting" : "";
  }
}
