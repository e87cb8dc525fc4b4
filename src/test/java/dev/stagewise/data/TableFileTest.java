package dev.stagewise.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.stagewise.learn.Target;
import dev.stagewise.model.Patterns;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TableFileTest {
  private static final float[] VALUES = {1013.25f, -3.5f, 998, 20.25f, 1011.5f, 7};
  private static final String ROWS = "1013.25,-3.5\n998,20.25\n1011.5,7\n";
  private static final String CLEAN = "load,heat\n" + ROWS;
  private static final String GERMAN = CLEAN.replace(',', ';').replace('.', ',');
  private static final String DATED =
      "when,load,heat\n2024-01-31 10:00:00,1013.25,-3.5\n2024-01-31 10:00:01,998,20.25\n"
          + "2024-01-31 10:00:02,1011.5,7\n";

  @TempDir Path folder;

  static Stream<Arguments> named() {
    return Stream.of(
        arguments("clean", CLEAN),
        arguments("BOM and CRLF", "\uFEFF" + CLEAN.replace("\n", "\r\n")),
        arguments("CR", CLEAN.replace('\n', '\r')),
        arguments("no last line end", CLEAN.strip()),
        arguments("tabs", CLEAN.replace(',', '\t')),
        arguments("bars", CLEAN.replace(",", " | ")),
        arguments("spaces", "  " + CLEAN.replace(",", "  \t ").replace("\n", " \n  ")),
        arguments("space after commas", CLEAN.replace(",", ", ")),
        arguments("decimal commas", GERMAN),
        arguments("decimal commas and spaces", GERMAN.replace(';', ' ')),
        arguments("thousands points", GERMAN.replace("101", "1.01")),
        arguments("thousands spaces", GERMAN.replace("101", "1\u00a001")),
        arguments("thousands commas", CLEAN.replaceAll("1(01[\\d.]+)", "\"1,$1\"")),
        arguments(
            "quoted decimal commas", GERMAN.replaceAll("[^;\n]+", "\"$0\"").replace(';', ',')),
        arguments("minus sign", CLEAN.replace('-', '\u2212')),
        arguments("trailing separators", GERMAN.replace("\n", ";;\n") + ";;;\n;;;\n"),
        arguments("trailing separators below only", "load,heat\n" + ROWS.replace("\n", ",\n")),
        arguments("empty rows", "\n" + CLEAN.replace("\n", "\n \n")),
        arguments("title", "Pump 7\n\n" + CLEAN),
        arguments("padded title", "Pump 7,\n,\n" + CLEAN),
        arguments("sep line", "sep=;\n" + GERMAN),
        arguments("notes", "Rate,100\nSite,Oslo\n" + CLEAN),
        arguments("notes above dates", "Rate,100,\nExported,2024-02-01,\n" + DATED),
        arguments("units", "load,heat\nkPa,degC\n" + ROWS),
        arguments("units in brackets", "load,heat\n[kg],[-]\n" + ROWS),
        arguments("dashes for units", DATED.replaceFirst("\n", "\n-,-,-\n")),
        arguments("groups above names", ",Pump,\n" + DATED),
        arguments("comments", "# logged, by 3 units\n" + CLEAN + "# 1,2\n"),
        arguments("header in a comment", ("# " + CLEAN).replace(',', ' ')),
        arguments("dates", DATED),
        arguments("dates among spaces", DATED.replace(',', ' ')),
        arguments("totals", DATED + "Total,3022.75,23.75\n"),
        arguments("joined files", CLEAN.replace("998", "load,heat\n998")),
        arguments("pandas index", ",load,heat\n0,1013.25,-3.5\n1,998,20.25\n2,1011.5,7\n"),
        arguments("R", "\"load\" \"heat\"\n\"1\" 1013.25 -3.5\n\"2\" 998 20.25\n\"3\" 1011.5 7\n"),
        arguments(
            "text, ids and labels",
            "id,load,note,heat,anomaly,changepoint\n1,1013.25,\"a, \"\"b\"\"\nc\",-3.5,0.0,0.0\n"
                + "2,998,,20.25,1.0,1.0\n3,1011.5,5\" pipe,7,0.0,0.0\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void named(String form, String text) throws IOException {
    Patterns read = Read.all(table(text));
    assertThat(read.fields()).containsExactly("load", "heat");
    assertThat(read.values()).containsExactly(VALUES);
  }

  static Stream<Arguments> unnamed() {
    return Stream.of(
        arguments("bare", ROWS),
        arguments("spaces", ROWS.replace(",", "   ")),
        arguments("decimal commas", ROWS.replace(',', ';').replace('.', ',')),
        arguments("title", "Pump run\n" + ROWS),
        arguments("dates", DATED.substring(DATED.indexOf('\n') + 1)),
        arguments("classes", "1013.25,-3.5,a\n998,20.25,b\n1011.5,7,a\n"),
        arguments("names first", "a,1013.25,-3.5\nb,998,20.25\nc,1011.5,7\n"),
        arguments("clock", "1700000000,1013.25,-3.5\n1700000001,998,20.25\n1700000002,1011.5,7\n"),
        arguments("pandas", ",0,1\n0,1013.25,-3.5\n1,998.0,20.25\n2,1011.5,7.0\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void unnamed(String form, String text) throws IOException {
    Patterns read = Read.all(table(text));
    assertThat(read.fields()).isEmpty();
    assertThat(read.values()).containsExactly(VALUES);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(CLEAN.replace("20.25", "warm"), "line 3, column 2 (heat): 'warm' is not a"),
        arguments(CLEAN.replace("-3.5", "ca. 3"), "line 2, column 2 (heat): 'ca. 3'"),
        arguments(ROWS.replace("-3.5", "3f"), "line 1, column 2: '3f'"),
        arguments(
            CLEAN.replace("998", "1e999"), "line 3, column 1 (load): '1e999' is not a finite"),
        arguments(CLEAN + "5\n", "line 5 has 1 cells, not 2"),
        arguments(CLEAN + "5,6,7\n", "line 5 has 3 cells, not 2"),
        arguments(GERMAN.replace(';', ',').replace("998", "998,0") + "1,5,2,5\n", "line 1 has 2"),
        arguments("a;b\n1,234;5\n2,345;6\n", "'1,234' can be read in two ways"),
        arguments("a;b\n2,6;1292\n2,2;1,360\n", "line 3, column 2 (b): '1,360' can be read in two"),
        arguments("level\n1,5\n2,25\n", "line 1 has 1 names"),
        arguments("a,b,note\n1,2,ok\n3,4,\"5 inch\n5,6,ok\n", "line 3: a quote is opened"),
        arguments("load,heat\n", "no row holds a number"),
        arguments("time,id\n1,2\n2,3\n", "no column is an input"),
        arguments("", "the file is empty"),
        arguments("1".repeat(17 << 20), "line 1 is longer than the limit"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void refused(String text, String message) throws IOException {
    Path file = table(text);
    assertThat(Read.fault(file)).startsWith(file + ": ").contains(message);
  }

  @Test
  void optionsSettleWhatIsAmbiguous() throws IOException {
    Path file = table("a;b\n1,234;5\n");
    assertThat(Read.all(file, "decimal", "comma").values()).containsExactly(1.234f, 5);
    assertThat(Read.all(file, "decimal", "point").values()).containsExactly(1234, 5);
    assertThat(Read.all(table("level\n1,5\n2,25\n"), "separator", "semicolon").values())
        .containsExactly(1.5f, 2.25f);
    assertThat(Read.all(table("400,410\n" + ROWS), "header", "1").fields())
        .containsExactly("400", "410");
  }

  @Test
  void aColumnShowsWhatItsCommasMean() throws IOException {
    assertThat(
            Read.all(table("a;b;c;d\n2,6;998;0;150\n1,360;1.360;1,360;1,5\n2;1;2,415;1,360\n"))
                .values())
        .containsExactly(2.6f, 998, 0, 150, 1.36f, 1360, 1.36f, 1.5f, 2, 1, 2.415f, 1.36f);
    Path mixed = table("a;b\n2,6;1292\n2,2;1,360\n");
    assertThat(Read.all(mixed, "decimal", "point").values())
        .containsExactly(2.6f, 1292, 2.2f, 1360);
  }

  @Test
  void aTypesetMinusChangesOnlyTheSign() throws IOException {
    assertThat(Read.all(table("a;b\n2,6;998\n\u22121,360;\u22121.360\n")).values())
        .containsExactly(2.6f, 998, -1.36f, -1360);
  }

  @Test
  void oneColumnNeverStandsForTwoFields() throws IOException {
    assertThat(Read.fault(table("V,heat\n1,2\n3,4\n"), "fields", "V,v"))
        .contains("'v', but the columns are V, heat");
  }

  @Test
  void missingValuesAreNaNAndNeverZero() throws IOException {
    float[] values =
        Read.all(table("a,b,c\n,1,NA\n-200,nan,2\n3,-200.0,4\n"), "missing", "-200").values();
    float gap = Float.NaN;
    assertThat(values).containsExactly(gap, 1, gap, gap, gap, 2, 3, gap, 4);
  }

  @Test
  void columnsAreChosenByNameOrNumber() throws IOException {
    Path file = table("Device,A,B,Kind\nx,1,2,1.0\ny,3,4,0\n");
    Patterns chosen = Read.all(file, "fields", "b,a", "target", "kind");
    assertThat(chosen.fields()).containsExactly("b", "a");
    assertThat(chosen.values()).containsExactly(2, 1, 4, 3);
    assertThat(chosen.targets()).containsExactly(new Target.Label("1"), new Target.Label("0"));
    Patterns regression = Read.all(file, "target", "B,Kind");
    assertThat(regression.fields()).containsExactly("A");
    assertThat(((Target.Values) regression.targets().get(1)).values()).containsExactly(4, 0);
    assertThat(Read.fault(file, "ignore", "C")).contains("'C', but the columns are Device, A, B");
    assertThat(Read.all(table(ROWS), "ignore", "1").values()).containsExactly(-3.5f, 20.25f, 7);
  }

  @Test
  void tellsItsChoiceAndGivesKeys() throws IOException {
    Path path = table("unit,ts,a,site\n7,1,0.5,\u001b[1mx\n8,2,1.5,y\n");
    try (PatternFile file = PatternFiles.open(path, Read.settings("key-field", "unit"))) {
      assertThat(file.next().fields()).containsExactly("a");
      assertThat(file.keys()).containsExactly("7", "8");
      assertThat(file.notes())
          .isEqualTo(
              List.of(
                  path
                      + ": reading 1 column: a; left out: unit (key), ts (time), site (text such as"
                      + " '[1mx')"));
    }
  }

  @Test
  void aLongTableKeepsEveryValueAndCountsItsLines() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    float[] values = new float[3 * 9000];
    StringBuilder text = new StringBuilder("a,b,c\r\n");
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(-8, 8)));
      text.append(values[i]).append(i % 3 == 2 ? "\r\n" : ",");
    }
    assertThat(Read.all(Read.packed(table(text.toString()))).values()).isEqualTo(values);
    assertThat(Read.fault(table(text + "\n1,x,2"))).contains("line 9003, column 2 (b)");
  }

  @Test
  void utf16IsRefusedWithItsCause() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), CLEAN, StandardCharsets.UTF_16);
    assertThat(Read.fault(file)).contains("is not UTF-8 text");
  }

  private Path table(String text) throws IOException {
    return Files.writeString(folder.resolve("table.txt"), text);
  }
}
