package steady.ecs.core.check.iam;

import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** Tests of a statement's {@code Principal} or {@code NotPrincipal}. */
@FunctionalInterface
interface Principals {
    /** For a role's own policies, which have no principal. */
    Principals IMPLIED = principal -> Answer.YES;

    Principals EVERYONE = principal -> isWildcard(principal.text()).or(anyOf(principal, "AWS", Principals::isWildcard));

    Answer areNamedBy(Value principal);

    default Principals or(Principals others) {
        return principal -> areNamedBy(principal).or(others.areNamedBy(principal));
    }

    static Principals service(String service) {
        return EVERYONE.or(principal -> anyOf(principal, "Service", name -> name.is(service)));
    }

    static Principals account(Text account) {
        Text root = Arns.of("iam", Text.EMPTY, account, "root");
        return principal -> anyOf(principal, "AWS", name -> name.equalTo(root).or(isAccountId(name, account)));
    }

    /** ECS names a role's session after the task, so a policy that names a session is left undecided. */
    static Principals role(Text arn) {
        Text sessions = new Text("arn:aws:sts::*:assumed-role/" + Arns.name(arn).encoded() + "/*");
        Answer isThisSession = Answer.unknown("the name of the role's session");
        return EVERYONE.or(principal -> anyOf(
                principal,
                "AWS",
                name -> name.equalTo(arn).or(name.matches(sessions).and(isThisSession))));
    }

    /** An account's id that was not given is no wildcard, though a parameter may be one. */
    private static Answer isWildcard(Text name) {
        return name.isKnown() || name.hasArbitraryPart() ? name.is("*") : Answer.NO;
    }

    private static Answer isAccountId(Text name, Text account) {
        return name.encoded().contains(":") ? Answer.NO : name.equalTo(account);
    }

    private static Answer anyOf(Value principal, String kind, Function<Text, Answer> question) {
        return Answer.any(principal.get(kind).items(), name -> question.apply(Arns.withoutPartition(name.text())));
    }
}
