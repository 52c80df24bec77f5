package steady.ecs.core.check.iam;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** The roles, and the resources whose own policies matter, as far as they are known. */
public final class Iam {
    public static final Iam UNKNOWN = new Iam(List.of(), Map.of(), List.of(), Answer.NO);

    /** The services whose resources commonly have a policy that grants to a role. */
    private static final Set<String> WITH_POLICIES = Set.of("secretsmanager", "ecr", "s3", "kms", "elasticfilesystem");

    private final Map<Text, List<Role>> rolesByName;
    private final Map<Text, Members<Value>> policiesOfOtherRoles;
    private final Map<Text, List<ProtectedResource>> resourcesByArn;
    private final Map<Text, List<ProtectedResource>> secretsByPartialArn;
    private final Answer hasLogsPolicy;

    /**
     * @param policiesOfOtherRoles by a role's name, some of the policies of a role of which no more is known
     * @param hasLogsPolicy no, or else unknown: CloudWatch Logs has a resource policy, which is not evaluated
     */
    public Iam(
            List<Role> roles,
            Map<Text, Members<Value>> policiesOfOtherRoles,
            List<ProtectedResource> resources,
            Answer hasLogsPolicy) {
        this.rolesByName = roles.stream().collect(Collectors.groupingBy(role -> Arns.name(role.arn())));
        this.policiesOfOtherRoles = Map.copyOf(policiesOfOtherRoles);
        this.resourcesByArn =
                resources.stream().collect(Collectors.groupingBy(resource -> Arns.withoutPartition(resource.arn())));
        this.secretsByPartialArn = resources.stream()
                .filter(resource -> resource.arn().encoded().contains(":secret:"))
                .collect(Collectors.groupingBy(secret -> Arns.withoutSuffix(Arns.withoutPartition(secret.arn()))));
        this.hasLogsPolicy = hasLogsPolicy;
    }

    /** Whether the role may take the action. {@link Request} describes the context. */
    public Answer allows(Text roleArn, String action, Text resource, Map<String, Text> context) {
        return decide(roleArn, new Request(action, resource, context)).isAllowed();
    }

    public Decision decide(Text roleArn, Request request) {
        return decide(roleArn, request, targetOf(request));
    }

    /** For a resource that the caller describes. */
    public Decision decide(Text roleArn, Request request, Fact<ProtectedResource> resource) {
        Fact<Role> role = role(roleArn);
        if (role instanceof Fact.Known<Role> known) {
            return new Evaluation(known.value(), request, resource).decide();
        }
        Members<Value> none = Members.of(List.of());
        Members<Value> policies = policiesOfOtherRoles.getOrDefault(Arns.name(roleArn), none);
        Role partial = new Role(Place.inAws(roleArn.toString()), roleArn, none, policies, new Fact.Absent<>());
        return new Evaluation(partial, request, resource).denial().orElseGet(() -> Decision.notRefused(role.exists()));
    }

    /** Whether one of the role's own policies has a statement that allows it, whatever else refuses it. */
    public Answer grants(Text roleArn, Request request) {
        return role(roleArn).matches(role -> new Policies(role.policies()).allow(request, Principals.IMPLIED));
    }

    /** Whether a service, acting for the role's account, may assume the role. */
    public Answer trusts(Text roleArn, String servicePrincipal) {
        return trusts(roleArn, servicePrincipal, Map.of());
    }

    public Answer trusts(Text roleArn, String servicePrincipal, Map<String, Text> context) {
        return role(roleArn).matches(role -> {
            Request request = new Request("sts:AssumeRole", role.arn(), context)
                    .withDefaults(Arns.account(role.arn())
                            .map(account -> Map.of("aws:SourceAccount", account))
                            .orElse(Map.of()));
            return new Policies(role.trustPolicy()).permit(request, Principals.service(servicePrincipal));
        });
    }

    public Optional<Place> placeOf(Text roleArn) {
        return role(roleArn).known().map(Role::place);
    }

    public Optional<Place> placeOfTrustPolicy(Text roleArn) {
        return role(roleArn)
                .known()
                .flatMap(role -> role.trustPolicy().certain().stream().findFirst())
                .map(Value::place);
    }

    public Fact<ProtectedResource> resource(Text arn) {
        return only(resourcesByArn.getOrDefault(Arns.withoutPartition(arn), List.of()), "resource", arn);
    }

    /** The secret whose ARN is this one, a hyphen and six characters. */
    public Optional<ProtectedResource> secretByPartialArn(Text arn) {
        return only(secretsByPartialArn.getOrDefault(Arns.withoutPartition(arn), List.of()), "secret", arn)
                .known();
    }

    /** ECS takes a role's name in place of its ARN. */
    private Fact<Role> role(Text reference) {
        Optional<Text> account = Arns.account(reference);
        List<Role> named = rolesByName.getOrDefault(Arns.name(reference), List.of()).stream()
                .filter(role -> account.isEmpty() || account.equals(Arns.account(role.arn())))
                .toList();
        return only(named, "role", reference);
    }

    private Fact<ProtectedResource> targetOf(Request request) {
        Text arn = request.resource();
        if (request.service().equals("logs") && hasLogsPolicy.isUnknown()) {
            Members<Value> policies = Members.unknown(hasLogsPolicy.needs());
            return Arns.account(arn)
                    .<Fact<ProtectedResource>>map(account -> new Fact.Known<>(new ProtectedResource(
                            Place.inAws(arn.toString()), arn, account, policies, new Fact.Absent<>())))
                    .orElseGet(() -> resource(arn));
        }
        if (!WITH_POLICIES.contains(request.service()) || arn.encoded().equals("*")) {
            return new Fact.Absent<>();
        }
        return resource(request.service().equals("s3") ? Arns.before(arn, "/") : arn);
    }

    private static <T> Fact<T> only(List<T> found, String noun, Text id) {
        if (found.size() == 1) {
            return new Fact.Known<>(found.get(0));
        }
        return Fact.outside(noun, id);
    }
}
