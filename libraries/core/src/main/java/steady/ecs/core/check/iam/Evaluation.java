package steady.ecs.core.check.iam;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;

/** Decides one request of a role from the role's policies, its boundary and the resource's policy, as IAM does. */
final class Evaluation {
    private final Role role;
    private final Request request;
    private final Fact<ProtectedResource> resource;
    private final Policies ofRole;
    private final Fact<Policies> boundary;
    private final Policies ofResource;
    private final Principals caller;
    private final Principals callerOrAccount;
    private final Answer isInSameAccount;

    /** The resource is absent if it is of a kind that has no policy for roles of its own account. */
    Evaluation(Role role, Request request, Fact<ProtectedResource> resource) {
        Text arn = Arns.withoutPartition(role.arn());
        Text account = Arns.account(arn).orElseGet(() -> Text.unknownWord("account", "", arn.needs()));
        Optional<Text> owner =
                resource.known().map(ProtectedResource::account).or(() -> Arns.account(request.resource()));
        this.role = role;
        this.request = request.withDefaults(contextOf(arn, account, owner, request));
        this.resource = resource;
        this.ofRole = new Policies(role.policies());
        this.boundary = role.boundary().map(Policies::new);
        this.ofResource = new Policies(Members.from(resource).flatMap(ProtectedResource::policies));
        this.caller = Principals.role(arn);
        this.callerOrAccount = caller.or(Principals.account(account));
        this.isInSameAccount = owner.map(account::equalTo).orElse(Answer.YES);
    }

    private static Map<String, Text> contextOf(Text role, Text account, Optional<Text> owner, Request request) {
        Map<String, Text> context = new HashMap<>(Map.of(
                "aws:PrincipalArn", role,
                "aws:PrincipalAccount", account,
                "kms:CallerAccount", account,
                "aws:PrincipalIsAWSService", new Text("false"),
                "aws:SecureTransport", new Text("true")));
        owner.ifPresent(known -> context.put("aws:ResourceAccount", known));
        Arns.region(request.resource()).ifPresent(region -> context.put("aws:RequestedRegion", region));
        return context;
    }

    /** The refusal by a statement that certainly denies the request. */
    Optional<Decision> denial() {
        return ofRole.denial(request, Principals.IMPLIED)
                .or(() -> boundary.known().flatMap(known -> known.denial(request, Principals.IMPLIED)))
                .or(() -> ofResource.denial(request, callerOrAccount));
    }

    Decision decide() {
        Answer isDenied = ofRole.deny(request, Principals.IMPLIED)
                .or(boundary.matches(known -> known.deny(request, Principals.IMPLIED)))
                .or(ofResource.deny(request, callerOrAccount));
        if (isDenied.isYes()) {
            return denial().orElseThrow();
        }
        Answer byRole = ofRole.allow(request, Principals.IMPLIED);
        Answer resourceAgrees = resourceAgrees();
        Answer isGranted = byRole.and(resourceAgrees).or(isInSameAccount.and(ofResource.allow(request, caller)));
        if (isGranted.isNo()) {
            return resourceAgrees.isNo()
                    ? Decision.refused(
                            Decision.Reason.NOT_IN_RESOURCE_POLICY,
                            resource.known().orElseThrow().place())
                    : Decision.refused(Decision.Reason.NOT_GRANTED, role.place());
        }
        Answer isAllowed = isGranted.and(isWithinBoundary()).and(isDenied.not());
        if (isAllowed.isNo()) {
            return Decision.refused(Decision.Reason.OUTSIDE_BOUNDARY, role.place());
        }
        boolean needsUnseenPolicy = byRole.isNo() && resource.exists().isUnknown() && !isForKey();
        return needsUnseenPolicy
                ? new Decision(isAllowed, Optional.of(new Decision.Refusal(Decision.Reason.NOT_GRANTED, role.place())))
                : Decision.notRefused(isAllowed);
    }

    /** A role's own policy counts for a key, or in another account, only if the resource's policy says so too. */
    private Answer resourceAgrees() {
        Answer needsNoPolicy = isForKey() ? Answer.NO : isInSameAccount;
        return needsNoPolicy.or(
                resource.exists().isNo()
                        ? Answer.unknown(policyOfOtherAccount())
                        : ofResource.allow(request, callerOrAccount));
    }

    private List<String> policyOfOtherAccount() {
        return isInSameAccount.isUnknown() ? isInSameAccount.needs() : List.of("the policy of " + request.resource());
    }

    /** IAM does not hold every grant of a resource to {@code *} to the boundary. */
    private Answer isWithinBoundary() {
        if (boundary.exists().isNo()) {
            return Answer.YES;
        }
        Answer isGrantedToEveryone =
                resource.known().isPresent() ? ofResource.allow(request, Principals.EVERYONE) : Answer.NO;
        return boundary.matches(known -> known.allow(request, Principals.IMPLIED))
                .or(isGrantedToEveryone.and(Answer.unknown("whether the boundary of " + role.place() + " applies")));
    }

    private boolean isForKey() {
        return request.service().equals("kms");
    }
}
