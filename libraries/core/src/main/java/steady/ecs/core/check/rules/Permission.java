package steady.ecs.core.check.rules;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import lombok.With;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Decision;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.iam.Request;
import steady.ecs.core.check.surroundings.Need;

/**
 * Something that a role must be allowed for a task to start.
 *
 * @param subject the image, log group, secret, file or file system, as the task definition gives it
 * @param forms the request in each form that it may take, the likeliest first. There is none if it is unknown.
 * @param applies unknown if the request may not be made
 * @param stopsTask false if a task may run although the request is refused
 */
@With
record Permission(
        RoleRule rule,
        Value subject,
        List<Request> forms,
        Answer applies,
        boolean stopsTask,
        List<NearMiss> nearMisses) {
    /** A request that a policy may allow by mistake for the one that is needed, and a sentence that says so. */
    record NearMiss(Request request, String explanation) {}

    static Permission of(RoleRule rule, Need need, Request... forms) {
        return new Permission(rule, need.subject(), List.of(forms), need.applies(), need.stopsTask(), List.of());
    }

    /** A request of which it is unknown whether it is made, and on what. */
    static Permission unknown(RoleRule rule, Need need, Answer applies) {
        return of(rule, need).withApplies(applies);
    }

    Request request() {
        return forms.get(0);
    }

    Permission orMistakenFor(String action, Text resource, String explanation) {
        NearMiss miss = new NearMiss(new Request(action, resource, request().context()), explanation);
        return withNearMisses(
                Stream.concat(nearMisses.stream(), Stream.of(miss)).toList());
    }

    /** The decision for the form that fares best, since a refusal is proved only if every form is refused. */
    Decision decide(Iam iam, Text role) {
        return forms.stream()
                .map(form -> iam.decide(role, form))
                .min(Comparator.comparing(
                                (Decision decision) -> decision.refusal().isPresent())
                        .thenComparing(decision -> decision.isAllowed().isNo())
                        .thenComparing(decision -> decision.isAllowed().isUnknown()))
                .orElseGet(() -> Decision.notRefused(applies));
    }
}
