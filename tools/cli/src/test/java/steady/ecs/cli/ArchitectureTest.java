package steady.ecs.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.Socket;
import org.junit.jupiter.api.Test;

/** The import rules of the command's packages. */
class ArchitectureTest {
    private static final String[] READ_AN_ACCOUNT = {"..cli.account", "..cli.watch", "..cli.why", "..cli.register"};
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("steady.ecs.cli");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("steady.ecs.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void nothingImportsTheEntryPoint() {
        noClasses()
                .that()
                .resideOutsideOfPackage("steady.ecs.cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("steady.ecs.cli")
                .check(MAIN);
    }

    @Test
    void templatesImportOnlySupportAndFacts() {
        noClasses()
                .that()
                .resideInAPackage("steady.ecs.cli.template..")
                .should()
                .dependOnClassesThat(resideInAPackage("steady..")
                        .and(resideOutsideOfPackages(
                                "steady.ecs.cli.template..", "steady.ecs.cli.support", "steady.ecs.core.check.fact")))
                .check(MAIN);
    }

    @Test
    void onlyTheEnginePackageStartsAProcessOrOpensASocket() {
        noClasses()
                .that()
                .resideInAnyPackage("steady.ecs.cli.containers", "..containers.plan", "..containers.agent")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ProcessBuilder.class, Process.class, Socket.class)
                .check(MAIN);
    }

    /** That package points every SDK client in the JVM at one endpoint, with dummy keys. */
    @Test
    void theCommandsThatReadAnAccountDoNotUseTheJarLoader() {
        noClasses()
                .that()
                .resideInAnyPackage(READ_AN_ACCOUNT)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..cli.lambda")
                .check(MAIN);
    }

    @Test
    void onlyThoseCommandsUseTheAwsSdkAndOnlyRegisterNamesARequest() {
        noClasses()
                .that()
                .resideOutsideOfPackages(READ_AN_ACCOUNT)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("software.amazon.awssdk..")
                .check(MAIN);
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli.register")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(TaskStopper|EcsClient)|.*\\.awssdk\\..*\\.model\\.\\w+Request")
                .check(MAIN);
    }

    @Test
    void theHandlersAreLoadedFromTheirJarsAndNeverLinked() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "steady.ecs.cluster..",
                        "steady.ecs.service..",
                        "steady.ecs.provider..",
                        "software.amazon.cloudformation..",
                        "com.amazonaws..")
                .check(MAIN);
    }
}
