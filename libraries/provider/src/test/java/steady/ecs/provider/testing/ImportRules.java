package steady.ecs.provider.testing;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import steady.ecs.provider.handler.Invocation;

/** The import rules of this module and of both resource types. */
public final class ImportRules {
    /** cfn generates ResourceModel in the handlers' package, and the packages that the handlers use need it too. */
    @ArchTest
    static final ArchRule NO_PACKAGE_CYCLES = slices().matching("steady.ecs.(**)")
            .should()
            .beFreeOfCycles()
            .ignoreDependency(alwaysTrue(), simpleName("ResourceModel"));

    @ArchTest
    static final ArchRule ONLY_HANDLERS_AND_THEIR_STEPS_SEE_THE_INVOCATION = noClasses()
            .that()
            .resideOutsideOfPackage("..provider.handler")
            .and()
            .haveNameNotMatching(".*(EntryPoint|Handler|Step)(\\$.*)?")
            .should()
            .dependOnClassesThat()
            .belongToAnyOf(Invocation.class);

    private ImportRules() {}
}
