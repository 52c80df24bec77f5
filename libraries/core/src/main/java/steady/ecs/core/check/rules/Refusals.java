package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.Decision;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.iam.ProtectedResource;
import steady.ecs.core.check.iam.Request;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.FileSystem;
import steady.ecs.core.check.surroundings.Surroundings;

/** Collects the requests that a service's roles are refused, and words one finding for each cause. */
final class Refusals {

    private static final Text ANOTHER_RESOURCE = Text.generated("another resource", "");

    /** The noun says what the role is to the task, as in "execution role". */
    record Caller(String noun, Text arn) {}

    private record Fault(RoleRule rule, Caller caller, Decision.Reason reason, Place place) {}

    private record Refused(Permission permission, Decision decision, boolean isProved) {
        boolean isFatal() {
            return isProved && permission.stopsTask();
        }
    }

    private final Surroundings surroundings;
    private final Text taskRole;
    private final Map<Fault, List<Refused>> byFault = new LinkedHashMap<>();

    Refusals(Surroundings surroundings, Value taskDefinition) {
        this.surroundings = surroundings;
        this.taskRole = taskDefinition.get("TaskRoleArn").text();
    }

    /** A refusal is not proved if something that cannot be seen may still let the task start. */
    void add(Permission permission, Caller caller, Decision decision, boolean isProved) {
        Decision.Refusal refusal = decision.refusal().orElseThrow();
        Fault fault = new Fault(permission.rule(), caller, refusal.reason(), refusal.place());
        byFault.computeIfAbsent(fault, key -> new ArrayList<>()).add(new Refused(permission, decision, isProved));
    }

    List<CheckResult> findings() {
        return byFault.entrySet().stream()
                .map(entry -> finding(entry.getKey(), entry.getValue()))
                .toList();
    }

    private CheckResult finding(Fault fault, List<Refused> refused) {
        Refused worst = refused.stream().filter(Refused::isFatal).findFirst().orElse(refused.get(0));
        List<Permission> permissions = refused.stream().map(Refused::permission).toList();
        String service = surroundings.serviceSeenFrom(fault.place());
        String problem = cause(fault, requests(permissions, resource -> nameOf(resource, fault.place()))) + " So "
                + service + consequence(worst) + ".";
        String fix = Stream.concat(Stream.of(fix(fault, permissions)), nearMisses(fault, permissions))
                .collect(Collectors.joining(" "));
        Permission first = worst.permission();
        return new CheckResult.Fail(fault.rule(), fault.place(), problem, fix)
                .warningIf(!worst.isFatal())
                .shownAs(new Symptom(
                        Symptom.Kind.ACTION_DENIED,
                        first.request().action(),
                        first.subject().toString()));
    }

    private String cause(Fault fault, String requests) {
        String role = nameOf(fault.caller(), fault.place());
        return switch (fault.reason()) {
            case DENIED -> "A statement in " + fault.place() + " denies " + requests + " to " + role + ".";
            case NOT_GRANTED -> "No policy of " + role + " allows " + requests + ".";
            case OUTSIDE_BOUNDARY -> "The permissions boundary of " + role + " does not allow " + requests + ".";
            case NOT_IN_RESOURCE_POLICY ->
                "The policy of " + fault.place() + " does not allow " + requests + " to " + role + ".";
        };
    }

    private String fix(Fault fault, List<Permission> permissions) {
        String requests = requests(permissions, arn -> forAPolicy(arn, fault.place()));
        return switch (fault.reason()) {
            case DENIED -> "Narrow or remove the Deny, which overrides every Allow.";
            case NOT_GRANTED -> "Allow " + requests + " in a policy of the role.";
            case OUTSIDE_BOUNDARY -> "Allow " + requests + " in the boundary too.";
            case NOT_IN_RESOURCE_POLICY ->
                fault.caller().arn().equals(Text.EMPTY)
                        ? "Allow it to Principal \"*\", or set IAM: ENABLED on the volume and allow it to the task role."
                        : "Add a statement that allows it to the role, or to the role's account while a policy of the"
                                + " role allows it too.";
        };
    }

    private Stream<String> nearMisses(Fault fault, List<Permission> permissions) {
        if (fault.reason() != Decision.Reason.NOT_GRANTED) {
            return Stream.empty();
        }
        Iam iam = surroundings.iam();
        boolean isWithTaskRole = permissions.stream()
                .anyMatch(each -> iam.grants(taskRole, each.request()).isYes());
        // A policy that allows the action on all but some resources matches a near miss without having meant it.
        Stream<String> mistakes = permissions.stream()
                .filter(each -> !iam.grants(
                                fault.caller().arn(), new Request(each.request().action(), ANOTHER_RESOURCE))
                        .isYes())
                .flatMap(each -> each.nearMisses().stream())
                .filter(miss ->
                        !iam.grants(fault.caller().arn(), miss.request()).isNo())
                .map(Permission.NearMiss::explanation)
                .distinct();
        String wrongRole = "The task role is allowed this, but ECS uses the "
                + fault.caller().noun() + ".";
        return Stream.concat(isWithTaskRole ? Stream.of(wrongRole) : Stream.empty(), mistakes);
    }

    /** Gives "a and b on X, and c on Y", naming the actions once for resources that share them. */
    private static String requests(List<Permission> permissions, Function<Text, String> name) {
        Map<String, List<String>> actionsByResource = new LinkedHashMap<>();
        permissions.stream()
                .map(Permission::request)
                .forEach(request -> actionsByResource
                        .computeIfAbsent(name.apply(request.resource()), key -> new ArrayList<>())
                        .add(request.action()));
        Map<String, List<String>> resourcesByActions = new LinkedHashMap<>();
        actionsByResource.forEach((resource, actions) -> resourcesByActions
                .computeIfAbsent(Phrases.listed(actions), key -> new ArrayList<>())
                .add(resource));
        return resourcesByActions.entrySet().stream()
                .map(entry -> entry.getKey() + " on " + Phrases.listed(entry.getValue()))
                .collect(Collectors.joining(", and "));
    }

    private String nameOf(Caller caller, Place from) {
        String name = surroundings
                .iam()
                .placeOf(caller.arn())
                .map(place -> place.seenFrom(from))
                .orElse(caller.arn().toString());
        return (caller.noun() + " " + name).strip();
    }

    /** The ARN to write in a policy, unless only a reference to the resource can give it. */
    private String forAPolicy(Text arn, Place from) {
        boolean needsReference = arn.hasGeneratedPart() && placeOf(arn).isPresent();
        return needsReference ? "the ARN of " + nameOf(arn, from) : arn.toString();
    }

    /** What the user calls a resource, or else its ARN. */
    private String nameOf(Text arn, Place from) {
        return placeOf(Arns.before(arn, ":log-stream:"))
                .map(place -> partOf(arn) + place.seenFrom(from))
                .orElse(arn.toString());
    }

    private Optional<Place> placeOf(Text arn) {
        return surroundings
                .iam()
                .resource(arn)
                .known()
                .map(ProtectedResource::place)
                .or(() -> Optional.ofNullable(surroundings.fileSystems().get(Arns.name(arn)))
                        .map(FileSystem::place));
    }

    /** Empty if the ARN is that of the resource itself. */
    private static String partOf(Text arn) {
        if (arn.encoded().contains(":log-stream:")) {
            return "the streams of ";
        }
        return arn.encoded().contains(":secret:rds!") ? "the master user secret of " : "";
    }

    private static String consequence(Refused refused) {
        String purpose = purpose(refused.permission().rule());
        if (refused.decision().isAllowed().isUnknown()) {
            return " cannot " + purpose + ", unless the resource's own policy allows it";
        }
        return (refused.isFatal() ? " cannot " : " may be unable to ") + purpose;
    }

    private static String purpose(RoleRule rule) {
        return switch (rule) {
            case IMAGE_DENIED -> "pull from ECR";
            case LOGS_DENIED -> "write its logs";
            case KMS_DENIED -> "decrypt its secrets";
            case ENV_FILE_DENIED -> "read its environment files";
            case EFS_DENIED -> "mount the file system";
            default -> "read its secrets";
        };
    }
}
