package dev.stagewise.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagewise.learn.Target;
import dev.stagewise.model.Patterns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1,2]\n[3,4.5]\n",
        "\uFEFF[1, 2]\r\n\r\n[3, \"4.5\"]",
        "[[1,2],[3,4.5]]",
        "[\n 1,\n 2\n]\n[\n 3,\n 4.5\n]",
        "{\"a\":1,\"b\":2,\"ts\":1700000000}\n{\"a\":3,\"b\":4.5,\"ts\":1700000001}\n",
        "[\n {\"a\": 1, \"b\": {\"c\": 2}},\n {\"a\": 3, \"b\": {\"c\": 4.5}}\n]",
        "{\n \"a\": [1, 2]\n}\n{\n \"a\": [3, 4.5]\n}\n"
      })
  void jsonInAnyLayout(String text) throws IOException {
    assertThat(Read.all(Read.packed(file("v.log", text))).values()).containsExactly(1, 2, 3, 4.5f);
  }

  @Test
  void jsonFaultsNameTheirLine() throws IOException {
    assertThat(Read.fault(file("v.jsonl", "[1,2]\n\n[3,4\n"))).contains("line 3: not valid JSON");
    assertThat(Read.fault(file("v.jsonl", "[1,2]\n[3]\n"))).contains("line 2: the vector has 1");
    assertThat(Read.fault(file("v.json", "[[1,2],\n[3,x]]")))
        .contains("line 2: not valid JSON at column 4");
    assertThat(Read.fault(file("v.json", "[[1,2],\n[3,4]"))).contains("not valid JSON");
  }

  @Test
  void aBlockEndsWhereTheFieldsChange() throws IOException {
    Path path =
        file("v.jsonl", "{\"k\":\"x\",\"a\":1}\n{\"k\":\"y\",\"a\":2}\n{\"k\":\"z\",\"b\":3}");
    try (PatternFile file = PatternFiles.open(path, Read.settings("key-field", "k"))) {
      assertThat(file.next().values()).containsExactly(1, 2);
      assertThat(file.keys()).containsExactly("x", "y");
      assertThat(file.next().fields()).containsExactly("b");
      assertThat(file.keys()).containsExactly("z");
      assertThat(file.next()).isNull();
    }
  }

  @Test
  void wordsMayBeQuotesAndNumbers() throws IOException {
    String values = " 0.5".repeat(10) + "\n";
    String words = "the" + values + "\"" + values + "1990" + values + "#" + values + "," + values;
    for (String text : new String[] {words, "5 10\n" + words}) {
      try (PatternFile file = PatternFiles.open(file("glove.txt", text), Read.settings())) {
        assertThat(file.next().values()).hasSize(50).containsOnly(0.5f);
        assertThat(file.keys()).containsExactly("the", "\"", "1990", "#", ",");
      }
    }
    assertThat(Read.fault(file("w.vec", "a 1 2\nb 1 2 3\n")))
        .contains("line 2 is not a word and 2");
    assertThat(Read.fault(file("w.vec", "a 1 2\nb 1 x\n"))).contains("line 2, column 3: 'x'");
  }

  @Test
  void libsvmFindsItsDimensionInTheWholeFile() throws IOException {
    Patterns read = Read.all(file("batch.dat", "+1 1:0.5 # note\n-1 qid:3 2:2\n2.0 3:-1\n"));
    assertThat(read.values()).containsExactly(0.5f, 0, 0, 0, 2, 0, 0, 0, -1);
    assertThat(read.targets())
        .containsExactly(new Target.Label("1"), new Target.Label("-1"), new Target.Label("2"));
    assertThat(Read.all(file("z.svm", "1 0:7 1:8\n"), "dimension", "3").values())
        .containsExactly(7, 8, 0);
    assertThat(Read.fault(file("b.svm", "1 1:1\n1 2:x\n"))).contains("line 2, column 2: 'x'");
    assertThat(Read.fault(file("b.svm", "1 99999999999:1\n"))).contains("past the limit");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
