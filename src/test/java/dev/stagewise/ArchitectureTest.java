package dev.stagewise;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.stagewise.cli.Main;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** A package uses only those before it. */
  private static final List<String> ORDER =
      List.of(
          "settings",
          "kernel",
          "codebook",
          "learn",
          "model",
          "wire",
          "data",
          "client",
          "streams",
          "report",
          "server",
          "cli");

  private static final List<String> LIBRARY =
      List.of("settings", "kernel", "codebook", "learn", "model", "wire", "client", "streams");

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void packagesUseOnlyThoseBeforeThem() {
    classes().should().resideInAnyPackage(packages(ORDER)).check(SOURCE);
    for (int i = 1; i < ORDER.size(); i++) {
      forbid(ORDER.subList(i - 1, i), packages(ORDER.subList(i, ORDER.size())));
    }
  }

  @Test
  void onlyTheKernelsUseTheIncubator() {
    forbid(ORDER.stream().filter(name -> !name.equals("kernel")).toList(), "jdk.incubator..");
  }

  /** The name is what the launcher's compiler flags go by. */
  @Test
  void vectorLoopsAreCompiledEarlyAndOnTheirOwn() {
    classes()
        .that(
            DescribedPredicate.describe(
                "use Lanes",
                type ->
                    !type.getSimpleName().equals("Lanes")
                        && type.getMethodCallsFromSelf().stream()
                            .anyMatch(
                                call -> call.getTargetOwner().getSimpleName().equals("Lanes"))))
        .should()
        .haveSimpleNameStartingWith("Vector")
        .andShould()
        .beAssignableTo("dev.stagewise.kernel.NotInlined")
        .check(SOURCE);
  }

  @Test
  void theModelKnowsNoKafkaAndNoWireFormat() {
    forbid(ORDER.subList(0, ORDER.indexOf("wire")), "org.apache..", "com.fasterxml..");
  }

  @Test
  void theDecoderNeedsNoStreams() {
    forbid(List.of("wire", "client"), "org.apache.kafka.streams..");
  }

  @Test
  void theLibraryNeedsNoOptionalDependency() {
    forbid(
        LIBRARY,
        "dev.stagewise.data..",
        "kafka..",
        "picocli..",
        "com.univocity..",
        "org.knowm..",
        "io.micrometer..",
        "me.tongfei..");
  }

  private static void forbid(List<String> users, String... used) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(users))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .check(SOURCE);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.stagewise." + name + "..").toArray(String[]::new);
  }
}
