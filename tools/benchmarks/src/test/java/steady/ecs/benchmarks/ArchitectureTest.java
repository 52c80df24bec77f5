package steady.ecs.benchmarks;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;

@AnalyzeClasses(packagesOf = Benchmarks.class, importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
    @ArchTest
    static final ArchRule PACKAGES_HAVE_NO_CYCLES =
            slices().matching("steady.ecs.(**)").should().beFreeOfCycles();

    @ArchTest
    static final ArchRule BENCHMARKS_SHARE_ONLY_THE_LAB_PACKAGE = slices().matching("steady.ecs.benchmarks.(*)..")
            .should()
            .notDependOnEachOther()
            .ignoreDependency(alwaysTrue(), resideInAPackage("steady.ecs.benchmarks.lab"));

    @ArchTest
    static final ArchRule ONLY_THE_SIMULATOR_AND_THE_JAR_LOADER_ARE_IMPORTED = noClasses()
            .that()
            .haveNameNotMatching(".*\\.soak\\.Role(Policy|Checks)")
            .should()
            .dependOnClassesThat(resideInAPackage("steady.ecs..")
                    .and(resideOutsideOfPackage("steady.ecs.benchmarks.."))
                    .and(resideOutsideOfPackage("steady.ecs.simulator.."))
                    .and(resideOutsideOfPackage("steady.ecs.cli.lambda.."))
                    .and(resideOutsideOfPackage("steady.ecs.cli.support..")))
            .because(
                    "the benchmarks measure the shipped jars, and their checks share no code with the handlers, but for the evaluator that reads the roles");
}
