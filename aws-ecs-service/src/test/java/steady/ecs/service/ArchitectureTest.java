package steady.ecs.service;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.junit.ArchTests;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import steady.ecs.provider.testing.ImportRules;

@AnalyzeClasses(packages = "steady.ecs.service", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
    @ArchTest
    static final ArchTests SHARED = ArchTests.in(ImportRules.class);

    @ArchTest
    static final ArchRule NO_TYPE_OF_CORE_IS_STORED = noFields()
            .that()
            .areDeclaredInClassesThat()
            .resideInAPackage("..service.stored")
            .should(ArchCondition.from(describe(
                    "hold a type of core",
                    field -> field.getAllInvolvedRawTypes().stream().anyMatch(resideInAPackage("steady.ecs.core..")))));
}
