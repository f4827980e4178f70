package dev.drover.worker;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String[] CONNECTORS =
      Stream.of("files", "mail", "documentum", "transform", "tables", "s3", "cmis")
          .map(name -> "dev.drover." + name + "..")
          .toArray(String[]::new);
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.drover");

  @Test
  void connectorsSeeOnlyTheApi() {
    noClasses()
        .that()
        .resideInAnyPackage(CONNECTORS)
        .or()
        .resideInAPackage("dev.drover.api..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.drover.engine..", "dev.drover.worker..")
        .check(CLASSES);
  }

  @Test
  void noConnectorFamilyNeedsAnother() {
    for (String family : CONNECTORS) {
      String[] others =
          Arrays.stream(CONNECTORS).filter(other -> !other.equals(family)).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(family)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(others)
          .check(CLASSES);
    }
  }

  @Test
  void theEngineKnowsNoProtocol() {
    String[] outside =
        Stream.concat(
                Arrays.stream(CONNECTORS),
                Stream.of(
                    "dev.drover.worker..",
                    "jakarta.mail..",
                    "java.net.http..",
                    "software.amazon..",
                    "io.temporal.."))
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAnyPackage("dev.drover.engine..", "dev.drover.api..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(outside)
        .check(CLASSES);
  }
}
