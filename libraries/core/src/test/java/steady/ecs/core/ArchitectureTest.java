package steady.ecs.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import java.time.Clock;
import java.time.Instant;
import java.util.stream.Stream;

@AnalyzeClasses(packages = "steady.ecs.core", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
    private static final String[] JUDGES = {
        "..core.model",
        "..core.diagnosis",
        "..core.rollout",
        "..core.check.fact",
        "..core.check.result",
        "..core.check.network",
        "..core.check.iam",
        "..core.check.surroundings",
        "..core.check.rules"
    };

    @ArchTest
    static final ArchRule NO_PACKAGE_CYCLES =
            slices().matching("steady.ecs.(**)").should().beFreeOfCycles();

    @ArchTest
    static final ArchRule NO_CLOUDFORMATION_AND_NO_SERIALISATION = noClasses()
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("software.amazon.cloudformation..", "com.fasterxml.jackson..");

    @ArchTest
    static final ArchRule JUDGES_USE_NO_CLIENT_AND_NO_LOG = classes()
            .that()
            .resideInAnyPackage(JUDGES)
            .should()
            .onlyDependOnClassesThat()
            .resideInAnyPackage(Stream.concat(
                            Stream.of(JUDGES),
                            Stream.of(
                                    "..services.ecs.model",
                                    "java.lang",
                                    "java.nio.charset",
                                    "java.time",
                                    "java.util",
                                    "java.util.function",
                                    "java.util.regex",
                                    "java.util.stream",
                                    "lombok"))
                    .toArray(String[]::new));

    @ArchTest
    static final ArchRule JUDGES_READ_NO_CLOCK = noClasses()
            .that()
            .resideInAnyPackage(JUDGES)
            .should()
            .callMethod(Instant.class, "now")
            .orShould()
            .dependOnClassesThat()
            .belongToAnyOf(System.class, Clock.class);

    @ArchTest
    static final ArchRule DIAGNOSIS_DOES_NOT_KNOW_THE_GATE = noClasses()
            .that()
            .resideInAPackage("..core.diagnosis")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("..core.rollout");

    @ArchTest
    static final ArchRule WATCHING_AND_CHECKING_ONLY_READ = noClasses()
            .that()
            .resideInAnyPackage("..core.watch", "..core.check.live", "..core.stack")
            .should()
            .dependOnClassesThat()
            .haveNameMatching(".*\\.(TaskStopper|EcsClient)|.*\\.model\\.(?!Describe|Get|List)\\w+Request");
}
