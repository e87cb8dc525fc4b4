package dev.stagewise.cli;

import dev.stagewise.codebook.CodeSearch;
import dev.stagewise.codebook.Codebook;
import dev.stagewise.codebook.Codes;
import dev.stagewise.data.CodesInput;
import dev.stagewise.data.DataSettings;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.Vectors;
import dev.stagewise.report.Figures;
import dev.stagewise.report.Neighbours;
import dev.stagewise.settings.BadInputException;
import dev.stagewise.settings.Setting;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "search", description = "Find the nearest codes to some vectors.")
final class SearchCommand extends ConfiguredCommand {
  private static final Setting<Integer> NEIGHBOURS =
      Setting.integer("neighbours", 1, 100_000, "Results for each query.").withDefault("10");

  @Parameters(
      arity = "1..*",
      paramLabel = "CODES",
      description = "Files from encode. Their codebooks may differ.")
  private List<Path> files = List.of();

  @Option(names = "--queries", required = true, paramLabel = "FILE", description = "The vectors.")
  private Path queries = Path.of("");

  @Option(names = "--json", description = "Print a JSON object for each query.")
  private boolean json;

  /** The files, by the number of their first code. */
  private final NavigableMap<Long, Path> starts = new TreeMap<>();

  private @Nullable Neighbours neighbours;
  private List<String> fields = List.of();
  private int dimension;

  @Override
  List<Setting<?>> settings() {
    return Stream.of(
            List.<Setting<?>>of(NEIGHBOURS, Queries.METRIC),
            ModelSettings.READING,
            DataSettings.READING)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  void run(Settings settings) throws IOException {
    for (Path file : files) {
      starts.put(neighbours == null ? 0 : neighbours.scanned(), file);
      try (CodesInput input = new CodesInput(file);
          Progress progress = new Progress(err(), "Searching")) {
        input.forEach(
            block -> {
              Codebook codebook = block.codebook();
              Codes codes = block.codes();
              if (codebook != null && codes != null) {
                Neighbours search = searchFor(file, codebook, settings);
                search.scan(codebook, codes);
                progress.update(input.progress(), search.scanned());
              }
            });
      }
    }
    if (neighbours == null) {
      throw new BadInputException("there are no codes to search");
    }
    if (!json) {
      out().println("query\trank\tindex\tscore\tfile");
    }
    for (int query = 0; query < neighbours.queries(); query++) {
      print(query, neighbours.nearest(query));
    }
  }

  /** The first codebook tells how to read the queries. */
  private Neighbours searchFor(Path file, Codebook codebook, Settings settings) throws IOException {
    if (neighbours == null) {
      int count = settings.get(NEIGHBOURS);
      Vectors asked = Queries.read(queries, settings, codebook, count, err());
      neighbours = new Neighbours(settings.get(Queries.METRIC), asked, count);
      fields = codebook.layout().fields();
      dimension = codebook.dimension();
    }
    if (dimension != codebook.dimension() || !fields.equals(codebook.layout().fields())) {
      throw new BadInputException(
          file + ": its dimension or fields differ from the first file's; search them apart");
    }
    return neighbours;
  }

  private void print(int query, List<CodeSearch.Neighbour> nearest) {
    Figures line = new Figures().put("query", query);
    int rank = 0;
    for (CodeSearch.Neighbour neighbour : nearest) {
      Map.Entry<Long, Path> start = Objects.requireNonNull(starts.floorEntry(neighbour.index()));
      long index = neighbour.index() - start.getKey();
      String file = start.getValue().toString();
      if (json) {
        line.row("neighbours")
            .put("index", index)
            .put("score", neighbour.score())
            .put("file", file);
      } else {
        String score = TerminalText.number(neighbour.score(), 6);
        rank++;
        out()
            .println(
                query + "\t" + rank + "\t" + index + "\t" + score + "\t" + TerminalText.safe(file));
      }
    }
    if (json) {
      new FiguresText(out(), true).print(line);
    }
  }
}
