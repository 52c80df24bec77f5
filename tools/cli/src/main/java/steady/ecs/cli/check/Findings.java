package steady.ecs.cli.check;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckResult.Severity;

/**
 * What there is to tell the user of the checks' results: each thing once, in the order of files and lines, without what
 * is silenced and without the values of NoEcho parameters.
 *
 * @param silenced how many findings are left out
 * @param checked how many services and task definitions there are
 * @param unreadStacks the nested stacks whose templates are not local files
 */
record Findings(
        List<Finding> findings, List<OpenCheck> unknown, int silenced, int checked, List<Location> unreadStacks) {

    static Findings of(TemplateChecks checks, Silencing silencing) {
        Silencing.requireValid(checks);
        Collector collector = new Collector(checks, silencing);
        checks.checked().forEach(each -> each.results().forEach(result -> collector.add(result, each.resource())));
        return collector.findings();
    }

    long errors() {
        return findings.stream().filter(Finding::isError).count();
    }

    long warnings() {
        return findings.size() - errors();
    }

    private static final class Collector {
        private final TemplateChecks checks;
        private final Silencing silencing;
        private final ResultWording wording;
        private final Set<Finding> shown = new LinkedHashSet<>();
        private final Set<Finding> silenced = new HashSet<>();
        private final Set<OpenCheck> open = new LinkedHashSet<>();

        Collector(TemplateChecks checks, Silencing silencing) {
            this.checks = checks;
            this.silencing = silencing;
            this.wording = new ResultWording(checks);
        }

        void add(CheckResult result, DeclaredResource subject) {
            if (result instanceof CheckResult.Fail fail) {
                boolean isSilenced = silencing.silences(fail.rule(), checks.resourceAt(fail.place()), subject);
                (isSilenced ? silenced : shown).add(wording.finding(fail));
            } else if (result instanceof CheckResult.Unknown unknown
                    && !silencing.silences(unknown.rule(), checks.resourceAt(unknown.place()), subject)) {
                open.add(wording.openCheck(unknown));
            }
        }

        /** What is an error for one service may be only a warning for another, and is then shown as the error. */
        Findings findings() {
            silenced.removeAll(shown);
            return new Findings(
                    shown.stream()
                            .filter(each -> each.isError() || !shown.contains(each.withSeverity(Severity.ERROR)))
                            .sorted(Comparator.comparing(Finding::location, Location.BY_FILE_AND_LINE))
                            .toList(),
                    open.stream()
                            .sorted(Comparator.comparing(OpenCheck::location, Location.BY_FILE_AND_LINE))
                            .toList(),
                    silenced.size(),
                    checks.checked().size(),
                    unreadStacks());
        }

        private List<Location> unreadStacks() {
            return checks.stacksByKey().values().stream()
                    .flatMap(DeclaredStack::resources)
                    .filter(resource -> NestedTemplates.TYPES.contains(resource.type()))
                    .filter(stack ->
                            !checks.stacksByKey().containsKey(stack.stack().key() + "/" + stack.logicalId()))
                    .map(stack -> wording.locate(stack.place()))
                    .distinct()
                    .sorted(Location.BY_FILE_AND_LINE)
                    .toList();
        }
    }
}
