package dev.stagewise.cli;

import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Layout;
import dev.stagewise.data.OrderedWork;
import dev.stagewise.data.PatternFile;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.data.Picture;
import dev.stagewise.data.PictureFile;
import dev.stagewise.data.VectorBatch;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.Preparer;
import dev.stagewise.model.Vectors;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command's input file. It is read a block ahead, with progress, as often as is needed. */
final class FileInput {
  /** Takes one block after another. */
  interface Blocks {
    void accept(Patterns block) throws IOException;
  }

  /** A picture and the patches that it is cut into. */
  record Tiles(Picture picture, Layout.Patch patch) {}

  final Path path;
  final Settings settings;

  /** Null unless the file is a picture. */
  final @Nullable Tiles tiles;

  private final @Nullable Codebook codebook;
  private final PrintWriter err;
  private final Set<String> told = new HashSet<>();
  private boolean wasRead;
  private long missing;

  /** {@code codebook} is that of the model which the file is for, if there is one yet. */
  FileInput(Path path, Settings settings, @Nullable Codebook codebook, PrintWriter err)
      throws IOException {
    this.path = path;
    this.settings = settings;
    this.codebook = codebook;
    this.err = err;
    Picture picture = PatternFiles.picture(path, settings);
    tiles =
        picture == null
            ? null
            : new Tiles(picture, PatternFiles.patch(picture, settings, codebook));
  }

  void forEach(String task, Blocks blocks) throws IOException {
    forEach(task, settings, blocks);
  }

  /** Reads the file with other settings than its own. */
  void forEach(String task, Settings reading, Blocks blocks) throws IOException {
    long rows = 0;
    try (PatternFile file = open(reading);
        OrderedWork<@Nullable Patterns> ahead = new OrderedWork<>(1);
        Progress progress = new Progress(err, task)) {
      Patterns block = next(file);
      tell(file.notes());
      for (; block != null; block = ahead.take()) {
        rows += block.count();
        progress.update(file.progress(), rows);
        ahead.submit(() -> next(file));
        try {
          blocks.accept(block);
        } catch (BadInputException e) {
          throw e.at(path.toString());
        }
      }
      tell(file.notes());
    }
    if (!wasRead && missing > 0) {
      err.printf(
          Locale.ROOT,
          "%s: %,d missing values are filled in and flagged%n",
          TerminalText.safe(path.toString()),
          missing);
    }
    wasRead = true;
  }

  /** The file's vectors as a codebook takes them, of which there must be some. */
  void forEachPrepared(String task, Codebook model, Consumer<Vectors> blocks) throws IOException {
    Preparer preparer = new Preparer(model, settings);
    LongAdder count = new LongAdder();
    forEach(
        task,
        block -> {
          Vectors vectors = preparer.prepare(block);
          count.add(vectors.count());
          blocks.accept(vectors);
        });
    if (count.sum() == 0) {
      throw fillsNoWindow();
    }
  }

  /** Those vectors, or an even sample if there are more than {@code most}. */
  VectorBatch gather(String task, Codebook model, int most) throws IOException {
    VectorBatch batch = new VectorBatch(model.dimension(), most);
    forEachPrepared(task, model, batch::add);
    return batch;
  }

  BadInputException fillsNoWindow() {
    return new BadInputException(path + ": the rows fill none of the model's windows");
  }

  private PatternFile open(Settings reading) throws IOException {
    if (tiles != null) {
      return new PictureFile(tiles.picture(), tiles.patch(), reading);
    }
    if (wasRead && !Files.isRegularFile(path)) {
      throw new BadInputException(path + " is a pipe, but these options read the input twice");
    }
    return PatternFiles.open(path, reading, codebook);
  }

  private @Nullable Patterns next(PatternFile file) throws IOException {
    Patterns block = file.next();
    if (block != null && !wasRead) {
      float[] values = block.values();
      int count = 0;
      for (int i = 0; i < block.count() * block.dimension(); i++) {
        count += Float.isNaN(values[i]) ? 1 : 0;
      }
      missing += count;
    }
    return block;
  }

  private void tell(List<String> notes) {
    if (!wasRead) {
      notes.stream().filter(told::add).forEach(err::println);
    }
  }
}
