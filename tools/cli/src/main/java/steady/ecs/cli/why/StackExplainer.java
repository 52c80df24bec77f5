package steady.ecs.cli.why;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.cli.account.Selection;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.rollout.FailureText;
import steady.ecs.core.stack.StackResource;
import steady.ecs.core.stack.Stacks;

/** Finds the services of a stack and its nested stacks, and explains a failure of the stack itself. */
public record StackExplainer(AwsCalls aws, Selection selection, JudgingOptions options) {
    /** A live check's finding has its code in the handler's message. */
    private static final Pattern CODE = Pattern.compile("\\(([a-z-]+)\\)[.:]");

    /** Each service that has an ARN and is not being deleted, with its row in the stack that holds it. */
    public Map<ServiceRef, StackResource> servicesOf(Stack stack) {
        Map<ServiceRef, StackResource> services = new LinkedHashMap<>();
        new Stacks(aws)
                .resources(stack.stackId(), StackExplainer::isKept).stream()
                        .filter(resource -> resource.isService() && isKept(resource))
                        .forEach(resource -> refOf(resource).ifPresent(ref -> services.put(ref, resource)));
        return services;
    }

    /** Whether it may still gain services. */
    public static boolean isBusy(Stack stack) {
        return String.valueOf(stack.stackStatusAsString()).matches("(CREATE|UPDATE|IMPORT)_IN_PROGRESS");
    }

    public static boolean hasFailed(Stack stack) {
        return String.valueOf(stack.stackStatusAsString()).matches(".*(ROLLBACK|FAILED).*");
    }

    public static BadInputException noService(Stack stack) {
        return new BadInputException(
                "Stack " + stack.stackName() + " has no ECS service. It is " + stack.stackStatusAsString() + ".");
    }

    /** A report for whatever has failed the stack, and for each of its other services. */
    List<Report> explain(Stack stack) {
        List<Report> reports = new ArrayList<>(hasFailed(stack) ? failuresOf(stack) : List.of());
        Map<ServiceRef, StackResource> services = servicesOf(stack);
        services.keySet()
                .removeIf(ref ->
                        reports.stream().anyMatch(report -> report.subject().equals(ref.name())));
        for (List<ServiceRef> batch : ServiceRef.inBatches(List.copyOf(services.keySet()))) {
            List<Service> found = aws.ecs().services(batch);
            for (ServiceRef ref : batch) {
                reports.add(found.stream()
                        .filter(service -> service.serviceName().equals(ref.name()))
                        .findFirst()
                        .map(new ServiceExplainer(
                                aws, ref, Optional.of(services.get(ref).stackId()), options)::explain)
                        .orElseGet(() -> notShown(ref)));
            }
        }
        if (reports.isEmpty() && isBusy(stack)) {
            return List.of(Report.of(
                            stack.stackName(),
                            Report.Outcome.WAITING,
                            "The stack is " + stack.stackStatusAsString() + ", and has no service yet.")
                    .build());
        }
        return reports;
    }

    /** For a stack whose latest operation has failed. A resource that was only cancelled is left out. */
    public List<Report> failuresOf(Stack stack) {
        List<Report> reports = aws.optional(() -> new Stacks(aws).failures(stack.stackId())).orElse(List.of()).stream()
                .filter(failure -> !failure.reason().matches("Resource \\w+ cancelled"))
                .map(this::explain)
                .toList();
        return reports.isEmpty()
                ? List.of(Report.of(
                                stack.stackName(),
                                Report.Outcome.FAILED,
                                "The stack is " + stack.stackStatusAsString() + ".")
                        .evidence(Stream.ofNullable(stack.stackStatusReason()).toList())
                        .build())
                : reports;
    }

    public static Report notShown(ServiceRef ref) {
        return Report.of(ref.name(), Report.Outcome.WAITING, "ECS does not show service " + ref + ".")
                .fix("If its ARN names no cluster, give that with --cluster.")
                .build();
    }

    /** The event is all that is left of a service that ECS refused, and outlasts the tasks and network of one that it ran. */
    private Report explain(StackResource failure) {
        String event = failure.logicalId() + " was " + failure.status() + " at "
                + failure.at().truncatedTo(ChronoUnit.SECONDS) + ": " + failure.reason();
        Optional<ServiceRef> ref = refOf(failure).filter(any -> failure.isService());
        Optional<Report> ofEcs = ref.flatMap(known -> aws.ecs()
                        .service(known)
                        .map(new ServiceExplainer(aws, known, Optional.of(failure.stackId()), options)::explain))
                .filter(report -> report.cause() != null);
        Optional<Cause> named = CODE.matcher(failure.reason())
                .results()
                .flatMap(code -> Cause.withCode(code.group(1)).stream())
                .findFirst();
        Cause ofEvent = named.orElseGet(() -> Cause.of(failure.reason()));
        boolean eventSaysMore = failure.isService()
                && ofEvent != Cause.UNKNOWN
                && ofEcs.map(Report::cause)
                        .filter(cause ->
                                cause == ofEvent || (named.isEmpty() && cause.kind() != Cause.Kind.ECS_VERDICT))
                        .isEmpty();

        Report.ReportBuilder report = ofEcs.map(Report::toBuilder)
                .orElseGet(() -> Report.of(
                        ref.map(ServiceRef::name).orElse(failure.logicalId()),
                        Report.Outcome.FAILED,
                        "CloudFormation could not make this " + failure.type() + "."));
        if (eventSaysMore) {
            FailureText text = FailureText.of(ofEvent);
            report.cause(ofEvent).message(text.cause() + ".").fix(text.fix());
        }
        return report.outcome(Report.Outcome.FAILED).moreEvidence(event).build();
    }

    /** A native service's identifier can be its ARN, a bar and its cluster. */
    private Optional<ServiceRef> refOf(StackResource resource) {
        String[] parts = resource.physicalId().split("\\|", -1);
        return Optional.of(parts[0])
                .filter(Arns::isArn)
                .map(arn -> parts.length > 1
                        ? new ServiceRef(Arns.nameOf(parts[1]), Arns.nameOf(arn))
                        : selection.refOf(arn));
    }

    private static boolean isKept(StackResource resource) {
        return !resource.status().startsWith("DELETE");
    }
}
