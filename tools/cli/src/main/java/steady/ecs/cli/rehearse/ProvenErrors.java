package steady.ecs.cli.rehearse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import lombok.experimental.StandardException;
import steady.ecs.cli.check.Finding;
import steady.ecs.cli.check.NoEchoValues;
import steady.ecs.cli.check.ResultWording;
import steady.ecs.cli.check.Silencing;
import steady.ecs.cli.check.TemplateChecks;
import steady.ecs.cli.check.TemplateChecks.Checked;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.StackTemplate;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult.Fail;
import steady.ecs.core.check.result.CheckResult.Severity;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.result.Symptom;

/**
 * What the checks prove about stacks that are deployed together. They see only the values that the user gave, so a
 * stand-in is never evidence. Warnings, open checks and silenced findings are left out.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class ProvenErrors {
    private static final Set<String> NAMED_BY_SERVICES =
            Set.of("AWS::ElasticLoadBalancingV2::TargetGroup", "AWS::ECS::TaskDefinition");

    static final ProvenErrors NONE = new ProvenErrors(Map.of(), Map.of());

    /** An error, and how it shows in a deployment unless ECS simply refuses the resource. */
    record ProvenError(Finding finding, Optional<Symptom> symptom) {
        /** A race that a deployment has come through cannot fail a later task. */
        boolean outlastsDeployment() {
            return symptom.filter(shown -> shown.kind() == Symptom.Kind.TARGET_GROUP_NOT_ASSOCIATED)
                    .isEmpty();
        }
    }

    /**
     * A service or task definition.
     *
     * @param declared the resource, with whatever the user did not give left unknown
     */
    record Subject(DeclaredResource declared, List<ProvenError> errors) {
        boolean breaks(CheckRule rule) {
            return errors.stream().anyMatch(error -> error.finding().rule().equals(rule));
        }

        List<Symptom> symptoms() {
            return errors.stream().flatMap(error -> error.symptom().stream()).toList();
        }
    }

    /** Unlike a template that the checks cannot read, this is refused: the error that it hides is already proved. */
    @StandardException
    private static final class MisspeltMetadataException extends BadInputException {
        private static final long serialVersionUID = 1L;
    }

    /** By the root stack's position, and then by the logical ids that lead to the resource, joined by slashes. */
    private final Map<String, Subject> subjects;

    /** The target groups and task definitions, by what {@code Ref} gives. */
    private final Map<Text, DeclaredResource> byRef;

    /** The checks read more of a template than a rehearsal does. If they cannot, that is noted and nothing is proved. */
    static ProvenErrors of(List<StackTemplate> templates, GivenValues given, Consumer<String> notes) {
        try {
            return of(TemplateChecks.run(templates, given));
        } catch (MisspeltMetadataException e) {
            throw e;
        } catch (BadInputException e) {
            notes.accept("surroundings are not simulated, since the checks cannot read them: "
                    + NoEchoValues.of(
                                    templates.stream()
                                            .map(StackTemplate::template)
                                            .toList(),
                                    given.parameters())
                            .mask(new Text(e.getMessage()).toString()));
            return NONE;
        }
    }

    private static ProvenErrors of(TemplateChecks checks) {
        // Misspelt metadata matters to a rehearsal only if there is an error that it may have been meant to silence.
        if (checks.checked().stream().flatMap(ProvenErrors::errorsIn).findAny().isPresent()) {
            try {
                Silencing.requireValid(checks);
            } catch (BadInputException e) {
                throw new MisspeltMetadataException(e.getMessage(), e);
            }
        }
        Silencing silencing = new Silencing(List.of());
        ResultWording wording = new ResultWording(checks);
        Map<String, Subject> subjects = new LinkedHashMap<>();
        for (Checked checked : checks.checked()) {
            DeclaredResource resource = checked.resource();
            List<ProvenError> errors = errorsIn(checked)
                    .filter(fail -> !silencing.silences(fail.rule(), checks.resourceAt(fail.place()), resource))
                    .map(fail -> new ProvenError(wording.finding(fail), fail.symptom()))
                    .toList();
            subjects.put(resource.stack().key() + "/" + resource.logicalId(), new Subject(resource, errors));
        }
        Map<Text, DeclaredResource> byRef = new HashMap<>();
        checks.stacksByKey().values().stream()
                .flatMap(DeclaredStack::resources)
                .filter(resource -> NAMED_BY_SERVICES.contains(resource.type()))
                .forEach(resource -> {
                    // Evaluated now, so that a mistake in it cannot stop a deployment halfway.
                    resource.properties();
                    byRef.put(resource.ref(), resource);
                });
        return new ProvenErrors(subjects, byRef);
    }

    private static Stream<Fail> errorsIn(Checked checked) {
        return checked.results().stream()
                .flatMap(result -> result instanceof Fail fail && fail.severity() == Severity.ERROR
                        ? Stream.of(fail)
                        : Stream.empty());
    }

    Optional<Subject> subject(PlannedStack stack, String path) {
        return Optional.ofNullable(subjects.get(stack.position() + "/" + path));
    }

    /** The errors of each service and task definition in a stack or its nested stacks, by path. */
    Map<String, List<ProvenError>> in(PlannedStack stack) {
        String start = stack.position() + "/";
        Map<String, List<ProvenError>> errors = new LinkedHashMap<>();
        subjects.forEach((key, subject) -> {
            if (key.startsWith(start)) {
                errors.put(key.substring(start.length()), subject.errors());
            }
        });
        return errors;
    }

    /** The target group or task definition that a value certainly names. */
    Optional<DeclaredResource> named(Value arn) {
        return Optional.ofNullable(byRef.get(arn.text()));
    }

    /** Whether these stacks have a version of a target group or task definition that other stacks have. */
    boolean has(DeclaredResource other) {
        return byRef.values().stream()
                .anyMatch(own -> own.logicalId().equals(other.logicalId())
                        && own.stack().key().equals(other.stack().key()));
    }
}
