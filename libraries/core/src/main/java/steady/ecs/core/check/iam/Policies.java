package steady.ecs.core.check.iam;

import java.util.Map;
import java.util.Optional;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * Policy documents that are evaluated together. One that cannot be seen may allow anything, but is not taken to deny:
 * service control policies are never seen either, so a yes never rules out a refusal.
 */
public final class Policies {
    private final Members<Statement> statements;

    Policies(Members<Value> documents) {
        this.statements = documents.flatMap(Statement::allIn);
    }

    Policies(Value document) {
        this.statements = Statement.allIn(document);
    }

    /** Whether a VPC endpoint's policy lets a request through. The caller and the request's context are unknown. */
    public static Answer endpointAllows(Value policy, String action, Text resource) {
        if (policy.isAbsent()) {
            return Answer.YES;
        }
        Principals caller = Principals.EVERYONE.or(
                principal -> Answer.unknown("the caller that the policy of " + policy.place() + " sees"));
        return new Policies(policy).permit(new Request(action, resource), caller);
    }

    /** Whether a resource's policy allows a request from a client that gives no credentials. */
    public static Decision decideAnonymous(Value policy, Request request) {
        Policies policies = new Policies(policy);
        Request anonymous = request.withDefaults(Map.of("aws:PrincipalArn", Text.EMPTY));
        Answer isAllowed = policies.permit(anonymous, Principals.EVERYONE);
        return isAllowed.isNo()
                ? policies.denial(anonymous, Principals.EVERYONE)
                        .orElseGet(() -> Decision.refused(Decision.Reason.NOT_IN_RESOURCE_POLICY, policy.place()))
                : Decision.notRefused(isAllowed);
    }

    /** Whether a statement allows it and none denies it. */
    Answer permit(Request request, Principals caller) {
        return allow(request, caller).and(deny(request, caller).not());
    }

    Answer allow(Request request, Principals caller) {
        return statements.anyMatch(statement -> statement.allows(request, caller));
    }

    Answer deny(Request request, Principals caller) {
        return Answer.any(
                statements.all(), member -> member.belongs().and(member.value().denies(request, caller)));
    }

    /** The refusal by the first statement that certainly denies it. */
    Optional<Decision> denial(Request request, Principals caller) {
        return statements.certain().stream()
                .filter(statement -> statement.denies(request, caller).isYes())
                .findFirst()
                .map(statement -> Decision.refused(
                        Decision.Reason.DENIED, statement.source().place()));
    }
}
