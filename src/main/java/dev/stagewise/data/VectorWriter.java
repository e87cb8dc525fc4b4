package dev.stagewise.data;

import dev.stagewise.model.Patterns;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.wire.PatternFormat;
import java.io.IOException;
import java.util.List;

/** Writes vectors block by block. NaN stands for a missing value. Not thread-safe. */
public interface VectorWriter {
  /**
   * A writer of the format that the file's name tells.
   *
   * @param fields a name for each of a vector's values; empty if they have none
   */
  static VectorWriter of(OutputFile output, int dimension, List<String> fields) throws IOException {
    return switch (Format.ending(output.path())) {
      case "fvecs" -> new FvecsWriter(output.stream(), dimension);
      case "npy" -> new NpyWriter(output, dimension);
      case "csv" -> TableWriter.start(output.stream(), ',', dimension, fields);
      case "tsv" -> TableWriter.start(output.stream(), '\t', dimension, fields);
      case "jsonl", "ndjson" ->
          new TextWriter(
              output.stream(),
              dimension,
              (rows, text) ->
                  PatternFormat.writeJsonLines(
                      new Patterns(dimension, rows.length / dimension, rows, fields, List.of()),
                      text));
      default ->
          throw new BadInputException(
              output.path() + ": the name must end in .fvecs, .npy, .csv, .tsv or .jsonl");
    };
  }

  /** Writes the first {@code count} vectors of {@code values}. */
  void write(float[] values, int count) throws IOException;

  /** Completes the file. The caller then commits it. */
  default void finish() throws IOException {}
}
