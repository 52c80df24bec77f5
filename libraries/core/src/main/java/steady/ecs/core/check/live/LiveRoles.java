package steady.ecs.core.check.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AttachedPolicy;
import software.amazon.awssdk.services.iam.model.GetPolicyRequest;
import software.amazon.awssdk.services.iam.model.GetPolicyVersionRequest;
import software.amazon.awssdk.services.iam.model.GetRolePolicyRequest;
import software.amazon.awssdk.services.iam.model.GetRoleRequest;
import software.amazon.awssdk.services.iam.model.ListAttachedRolePoliciesRequest;
import software.amazon.awssdk.services.iam.model.ListAttachedRolePoliciesResponse;
import software.amazon.awssdk.services.iam.model.ListRolePoliciesRequest;
import software.amazon.awssdk.services.iam.model.ListRolePoliciesResponse;
import software.amazon.awssdk.services.iam.model.Policy;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.iam.ManagedPolicies;
import steady.ecs.core.check.iam.ProtectedResource;
import steady.ecs.core.check.iam.Role;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.diagnosis.Cause;

/** Reads the roles of a task definition from IAM. A role or a policy that cannot be read is unknown. */
record LiveRoles(AwsCalls aws) {
    private static final Members<Value> UNREAD = Members.unknown(List.of("the role's policies"));

    /** Both roles, without their permissions. */
    Iam trustPolicies(Surroundings service) {
        return new Iam(roles(service, false, "ExecutionRoleArn", "TaskRoleArn"), Map.of(), List.of(), Answer.NO);
    }

    /** The execution role with all its policies, and the resources whose own policies bear on the cause. */
    Iam permissions(Surroundings service, Cause cause) {
        List<Role> roles = roles(service, true, "ExecutionRoleArn");
        List<ProtectedResource> resources = roles.isEmpty()
                ? List.of()
                : new LiveResourcePolicies(aws, service, roles.get(0).arn()).behind(cause);
        return new Iam(roles, Map.of(), resources, Answer.NO);
    }

    /** GetRole takes only a name, so it would answer for another account's role with one of this account. */
    private List<Role> roles(Surroundings service, boolean withPermissions, String... settings) {
        Value definition = service.taskDefinition().known().orElseThrow();
        return Stream.of(settings)
                .map(definition::get)
                .filter(role -> !role.isAbsent()
                        && Arns.account(role.text()).orElse(service.account()).equals(service.account()))
                .map(role -> Arns.name(role.text()).toString())
                .distinct()
                .flatMap(name -> aws.optional(() -> role(name, withPermissions)).stream())
                .toList();
    }

    private Role role(String name, boolean withPermissions) {
        var role = aws.readFromAny(GetRoleRequest.builder().roleName(name).build(), client()::getRole)
                .role();
        Place place = Place.inAws(name);
        Fact<Value> boundary = new Fact.Absent<>();
        if (role.permissionsBoundary() != null) {
            boundary = withPermissions
                    ? managedPolicy(role.permissionsBoundary().permissionsBoundaryArn())
                    : new Fact.Unknown<>("the role's boundary");
        }
        return new Role(
                place,
                new Text(role.arn()),
                Members.of(List.of(documentOf(role.assumeRolePolicyDocument(), place))),
                withPermissions ? inlinePolicies(name).plus(attachedPolicies(name)) : UNREAD,
                boundary);
    }

    private Members<Value> inlinePolicies(String role) {
        List<String> names = aws.readAllPages(
                marker -> ListRolePoliciesRequest.builder()
                        .roleName(role)
                        .marker(marker)
                        .build(),
                client()::listRolePolicies,
                ListRolePoliciesResponse::policyNames,
                ListRolePoliciesResponse::marker);
        return Members.of(names).map(name -> {
            var request = GetRolePolicyRequest.builder()
                    .roleName(role)
                    .policyName(name)
                    .build();
            return documentOf(
                    aws.readFromAny(request, client()::getRolePolicy).policyDocument(),
                    Place.inAws("policy " + name + " of role " + role));
        });
    }

    private Members<Value> attachedPolicies(String role) {
        List<AttachedPolicy> attached = aws.readAllPages(
                marker -> ListAttachedRolePoliciesRequest.builder()
                        .roleName(role)
                        .marker(marker)
                        .build(),
                client()::listAttachedRolePolicies,
                ListAttachedRolePoliciesResponse::attachedPolicies,
                ListAttachedRolePoliciesResponse::marker);
        return Members.of(attached).flatMap(policy -> Members.from(managedPolicy(policy.policyArn())));
    }

    /** The common policies of AWS's own are known without a call. */
    private Fact<Value> managedPolicy(String arn) {
        Place place = Place.inAws("policy " + Arns.name(new Text(arn)));
        Fact<Value> listed = ManagedPolicies.documentOf(SdkValues.of(arn, place));
        return listed.known().isPresent()
                ? listed
                : aws.optional(() -> defaultVersion(arn))
                        .<Fact<Value>>map(document -> new Fact.Known<>(documentOf(document, place)))
                        .orElse(listed);
    }

    private String defaultVersion(String arn) {
        Policy policy = aws.readFromAny(
                        GetPolicyRequest.builder().policyArn(arn).build(), client()::getPolicy)
                .policy();
        var request = GetPolicyVersionRequest.builder()
                .policyArn(arn)
                .versionId(policy.defaultVersionId())
                .build();
        return aws.readFromAny(request, client()::getPolicyVersion)
                .policyVersion()
                .document();
    }

    /** IAM, unlike the other services, percent-encodes its policies. */
    private static Value documentOf(String encoded, Place place) {
        return SdkValues.ofJson(URLDecoder.decode(encoded, UTF_8), place);
    }

    private IamClient client() {
        return aws.client(IamClient.class, IamClient::builder, null);
    }
}
