package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.Decision;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.Need;
import steady.ecs.core.check.surroundings.Needs;
import steady.ecs.core.check.surroundings.Surroundings;

/** Whether ECS can assume a task's roles, and they are allowed what starting the task takes. */
final class RoleChecks {
    private static final String TASKS_PRINCIPAL = "ecs-tasks.amazonaws.com";

    private final Surroundings surroundings;
    private final Iam iam;
    private final Value taskDefinition;
    private final Permissions permissions;
    private final Refusals refusals;

    private RoleChecks(Surroundings surroundings, Value taskDefinition) {
        this.surroundings = surroundings;
        this.iam = surroundings.iam();
        this.taskDefinition = taskDefinition;
        this.permissions = new Permissions(surroundings);
        this.refusals = new Refusals(surroundings, taskDefinition);
    }

    static List<CheckResult> run(Surroundings surroundings) {
        if (surroundings.taskDefinition() instanceof Fact.Unknown<Value> unknown) {
            Place service = surroundings.service().place();
            return List.of(new CheckResult.Unknown(RoleRule.ROLE_NOT_ASSUMABLE, service, unknown.needs()));
        }
        return surroundings
                .taskDefinition()
                .known()
                .map(definition -> new RoleChecks(surroundings, definition).results())
                .orElse(List.of());
    }

    private List<CheckResult> results() {
        List<CheckResult> results = new ArrayList<>();
        Value executionRole = taskDefinition.get("ExecutionRoleArn");
        Value taskRole = taskDefinition.get("TaskRoleArn");
        results.add(isTrusted("execution role", executionRole));
        if (!taskRole.text().equals(executionRole.text())) {
            results.add(isTrusted("task role", taskRole));
        }
        for (Need need : Needs.of(surroundings)) {
            Members<Refusals.Caller> callers = callersFor(need);
            permissions.of(need).forEach(permission -> results.add(check(permission, callers)));
            if (need.kind() == Need.Kind.LOGS) {
                results.add(logGroupExists(need));
            } else if (need.kind() == Need.Kind.SECRET) {
                results.add(secretIsFound(need));
            }
        }
        results.addAll(new MountPermissions(surroundings, taskDefinition, refusals).check());
        results.addAll(refusals.findings());
        return results;
    }

    /** ECS gives no particular cluster or task as the source, so only a wildcard certainly matches it. */
    private CheckResult isTrusted(String noun, Value role) {
        if (role.isAbsent()) {
            return new CheckResult.Pass();
        }
        Text source = Text.unknown("source", "*", List.of("the aws:SourceArn with which ECS assumes the " + noun));
        Text sourceArn = Arns.of("ecs", surroundings.region(), surroundings.account(), source.encoded());
        Answer trusts = iam.trusts(role.text(), TASKS_PRINCIPAL, Map.of("aws:SourceArn", sourceArn));
        Place place = iam.placeOfTrustPolicy(role.text()).orElse(role.place());
        return RoleRule.ROLE_NOT_ASSUMABLE
                .failIf(
                        trusts.not(),
                        place,
                        "The trust policy of " + noun + " " + place + " does not allow sts:AssumeRole to "
                                + TASKS_PRINCIPAL + ". So " + surroundings.serviceSeenFrom(place)
                                + " cannot start a task.",
                        "Allow sts:AssumeRole to Principal: {Service: " + TASKS_PRINCIPAL + "}. If the statement has a"
                                + " condition, it must admit this account and Region.")
                .shownAs(new Symptom(Symptom.Kind.ROLE_NOT_ASSUMABLE, role.toString()));
    }

    /** Without an execution role, an instance pulls and logs with its own, and ECS refuses any other need. */
    private Members<Refusals.Caller> callersFor(Need need) {
        Value executionRole = taskDefinition.get("ExecutionRoleArn");
        if (!executionRole.isAbsent()) {
            return Members.of(List.of(new Refusals.Caller("execution role", executionRole.text())));
        }
        Capacity capacity = Capacity.of(surroundings);
        boolean isForInstances = Set.of(Need.Kind.ECR_IMAGE, Need.Kind.PUBLIC_IMAGE, Need.Kind.LOGS)
                .contains(need.kind());
        if (!isForInstances || capacity.onEc2().isNo()) {
            return Members.of(List.of());
        }
        return capacity.instanceGroups()
                .filter(group -> capacity.onEc2())
                .flatMap(group -> Members.from(group.role()))
                .map(arn -> new Refusals.Caller("instance role", arn));
    }

    /** A refusal goes to {@link #refusals}. It is proved only if every role that might make the request is refused. */
    private CheckResult check(Permission permission, Members<Refusals.Caller> callers) {
        Members<Map.Entry<Refusals.Caller, Decision>> decisions =
                callers.map(caller -> Map.entry(caller, permission.decide(iam, caller.arn())));
        List<Map.Entry<Refusals.Caller, Decision>> refused = decisions.certain().stream()
                .filter(each -> each.getValue().refusal().isPresent())
                .toList();
        if (permission.applies().isYes() && !refused.isEmpty()) {
            boolean isProved =
                    decisions.anyMatch(each -> each.getValue().isAllowed()).isNo();
            refused.forEach(each -> refusals.add(permission, each.getKey(), each.getValue(), isProved));
            return new CheckResult.Pass();
        }
        Answer isRefused =
                decisions.anyMatch(each -> each.getValue().isAllowed().not());
        Answer fails = permission.applies().and(isRefused);
        return fails.isNo()
                ? new CheckResult.Pass()
                : new CheckResult.Unknown(
                        permission.rule(), permission.subject().place(), fails.needs());
    }

    private CheckResult logGroupExists(Need need) {
        Value group = need.subject();
        if (group.text().encoded().startsWith("arn:")) {
            return RoleRule.LOG_GROUP_NOT_FOUND
                    .failIf(
                            need.applies(),
                            group.place(),
                            "Option awslogs-group is an ARN, " + group + ", which is no log group's name. So "
                                    + surroundings.serviceSeenFrom(group.place()) + " may be unable to write its logs.",
                            "Give the group's name.")
                    .asWarning()
                    .shownAs(new Symptom(Symptom.Kind.LOG_GROUP_MISSING, group.toString()));
        }
        Answer exists = iam.resource(permissions.logGroup(need)).known().isPresent() || group.isAbsent()
                ? Answer.YES
                : Permissions.createsLogGroup(need).or(Answer.unknown("whether log group " + group + " exists"));
        return exists.isYes()
                ? new CheckResult.Pass()
                : new CheckResult.Unknown(RoleRule.LOG_GROUP_NOT_FOUND, group.place(), exists.needs());
    }

    /** Secrets Manager takes a hyphen and six characters at the end of an ARN for the suffix that it added itself. */
    private CheckResult secretIsFound(Need need) {
        Text arn = need.secretArn();
        Place place = need.subject().place();
        return iam.secretByPartialArn(arn)
                .filter(secret ->
                        Arns.hasSuffix(arn) && iam.resource(arn).known().isEmpty())
                .map(secret -> new CheckResult.Fail(
                                RoleRule.SECRET_NOT_FOUND,
                                place,
                                "The name of secret " + secret.place().seenFrom(place)
                                        + " ends in a hyphen and six characters, and Secrets Manager takes the partial ARN "
                                        + arn + " for a complete one. So " + surroundings.serviceSeenFrom(place)
                                        + " cannot find the secret.",
                                "Give the secret's complete ARN, or rename the secret.")
                        .shownAs(new Symptom(
                                Symptom.Kind.SECRET_MISSING, need.subject().toString())))
                .orElse(new CheckResult.Pass());
    }
}
