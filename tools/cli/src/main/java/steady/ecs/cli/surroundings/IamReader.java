package steady.ecs.cli.surroundings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.iam.ManagedPolicies;
import steady.ecs.core.check.iam.Role;

/** Reads roles with all their policies, and the resources that the roles use. */
final class IamReader {
    private static final String ROLE = "AWS::IAM::Role";
    private static final String MANAGED_POLICY = "AWS::IAM::ManagedPolicy";

    /** A type of policy that is a resource of its own, and the property in which it names roles. */
    private record Attachment(String type, String property) {}

    private static final List<Attachment> ATTACHMENTS = List.of(
            new Attachment("AWS::IAM::Policy", "Roles"),
            new Attachment(MANAGED_POLICY, "Roles"),
            new Attachment("AWS::IAM::RolePolicy", "RoleName"));

    private final DeclaredResources resources;
    private final List<Referrers> attached;

    private IamReader(DeclaredResources resources) {
        this.resources = resources;
        this.attached = ATTACHMENTS.stream()
                .map(attachment -> resources.referrers(ROLE, attachment.type(), attachment.property()))
                .toList();
    }

    static Iam read(DeclaredResources resources) {
        IamReader reader = new IamReader(resources);
        ProtectedResourceReader protectedResources = new ProtectedResourceReader(resources);
        List<Role> roles = resources.ofType(ROLE).stream()
                .filter(role -> role.ownsItsName("RoleName"))
                .map(reader::role)
                .toList();
        return new Iam(
                roles, reader.policiesByRoleName(), protectedResources.all(), protectedResources.hasLogsPolicy());
    }

    private Role role(DeclaredResource role) {
        Value properties = role.properties();
        Members<Value> policies = Members.of(properties.get("Policies").items())
                .map(inline -> inline.get("PolicyDocument"))
                .plus(Members.of(properties.get("ManagedPolicyArns").items())
                        .flatMap(arn -> Members.from(managedPolicy(arn))));
        for (Referrers ofOneType : attached) {
            policies = policies.plus(ofOneType.of(role).map(IamReader::documentOf));
        }
        Value boundary = properties.get("PermissionsBoundary");
        return new Role(
                role.place(),
                role.attribute("Arn"),
                Members.of(List.of(properties.get("AssumeRolePolicyDocument")))
                        .orOthers(resources.mayBeChangedUnseen(role)),
                policies,
                boundary.isAbsent() ? new Fact.Absent<>() : managedPolicy(boundary));
    }

    private Fact<Value> managedPolicy(Value arn) {
        return resources
                .find(arn.text(), MANAGED_POLICY)
                .known()
                .filter(policy -> policy.ownsItsName("ManagedPolicyName"))
                .<Fact<Value>>map(policy -> new Fact.Known<>(documentOf(policy)))
                .orElseGet(() -> ManagedPolicies.documentOf(arn));
    }

    /** A role that is made elsewhere has these among its policies. */
    private Map<Text, Members<Value>> policiesByRoleName() {
        Map<Text, Members<Value>> byName = new HashMap<>();
        for (Attachment attachment : ATTACHMENTS) {
            for (DeclaredResource policy : resources.ofType(attachment.type())) {
                Members<Value> document =
                        Members.of(List.of(documentOf(policy))).filter(any -> policy.exists());
                policy.properties()
                        .get(attachment.property())
                        .items()
                        .forEach(name -> byName.merge(name.text(), document, Members::plus));
            }
        }
        return byName;
    }

    private static Value documentOf(DeclaredResource policy) {
        return policy.properties().get("PolicyDocument");
    }
}
