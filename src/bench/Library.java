import dev.stagewise.codebook.Codebook;
import dev.stagewise.data.PatternFiles;
import dev.stagewise.model.Coded;
import dev.stagewise.model.Model;
import dev.stagewise.model.ModelSettings;
import dev.stagewise.model.OpenWindow;
import dev.stagewise.model.Patterns;
import dev.stagewise.model.Source;
import dev.stagewise.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * For features.py: a program that links the library, and has a model learn from and code a file's
 * vectors one at a time. Takes the file and then {@code --setting=value}; prints the seconds.
 */
final class Library implements Model.Output {
  public static void main(String[] args) throws IOException {
    Map<String, String> texts = new HashMap<>();
    for (String flag : Arrays.copyOfRange(args, 1, args.length)) {
      String[] parts = flag.substring(2).split("=", 2);
      texts.put(parts[0], parts[1]);
    }
    Patterns all = PatternFiles.readAll(Path.of(args[0]), Settings.DEFAULTS);
    int size = all.dimension();
    long start = System.nanoTime();
    Settings settings = Settings.of(texts, Model.SETTINGS);
    Model model = new Model(settings);
    OpenWindow window = settings.get(ModelSettings.WINDOW) > 1 ? new OpenWindow() : null;
    Library discard = new Library();
    for (int i = 0; i < all.count(); i++) {
      float[] vector = Arrays.copyOfRange(all.values(), i * size, (i + 1) * size);
      Patterns one = new Patterns(size, 1, vector, all.fields(), List.of());
      model.accept(one, new Source(i, 0), window, discard);
    }
    System.out.println((System.nanoTime() - start) / 1e9);
  }

  @Override
  public void coded(Coded coded) {}

  @Override
  public void published(Codebook codebook) {}
}
