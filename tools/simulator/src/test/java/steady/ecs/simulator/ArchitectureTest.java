package steady.ecs.simulator;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The import rules of the simulator. */
class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("steady.ecs.simulator");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("steady.ecs.(**)").should().beFreeOfCycles().check(MAIN);
    }

    /** If it shared code with the handlers or the SDK, it could share their mistakes. */
    @Test
    void usesNoOtherModuleAndNoAwsSdk() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "steady.ecs.simulator..",
                        "java..",
                        "javax..",
                        "lombok..",
                        "com.fasterxml.jackson..",
                        "org.apache.hc.core5..")
                .check(MAIN);
    }

    @Test
    void theRootPackageHoldsOnlyTheEntryPoints() {
        classes()
                .that()
                .resideInAPackage("steady.ecs.simulator")
                .should(be(belongToAnyOf(EmbeddedEcs.class, Account.class)))
                .check(MAIN);
    }
}
