package steady.ecs.cluster;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.junit.ArchTests;
import com.tngtech.archunit.lang.ArchRule;
import steady.ecs.provider.testing.ImportRules;

@AnalyzeClasses(packages = "steady.ecs.cluster", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
    @ArchTest
    static final ArchTests SHARED = ArchTests.in(ImportRules.class);

    @ArchTest
    static final ArchRule A_CLUSTER_HAS_NO_ROLLOUT_TO_JUDGE = noClasses()
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("..core.diagnosis", "..core.rollout", "..core.watch", "..core.check..");
}
