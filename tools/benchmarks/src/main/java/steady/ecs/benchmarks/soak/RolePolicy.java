package steady.ecs.benchmarks.soak;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import steady.ecs.cli.register.ExecutionRole;
import steady.ecs.cli.register.RoleLimits;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.iam.Request;
import steady.ecs.core.check.iam.Role;
import steady.ecs.simulator.history.AccessRequest;
import steady.ecs.simulator.support.Arns;

/** Whether the role that {@code steady register} creates allows a request, by the checks' evaluator of policies. */
final class RolePolicy implements Predicate<AccessRequest> {
    private static final Text ARN = new Text(Arns.role("handlers"));

    private final Iam iam;

    RolePolicy(Installation installation, ResourceKind kind, RoleLimits limits) {
        String template = new ExecutionRole(kind, installation.schema(kind))
                .template(limits)
                .toString();
        StackDefinition stack = new StackDefinition(
                Template.of(new Source(kind.fileName(), template, StandardCharsets.UTF_8, false)),
                new StandIns(new Inputs("role", Arns.REGION, Arns.ACCOUNT, Map.of(), Map.of())));
        Place place = Place.inAws(kind.fileName());
        Value properties =
                stack.placed(stack.resources().iterator().next(), "Properties", name -> Optional.empty(), place);
        Members<Value> policies =
                Members.of(properties.get("Policies").items()).map(policy -> policy.get("PolicyDocument"));
        Role role = new Role(place, ARN, Members.of(List.of()), policies, new Fact.Absent<>());
        this.iam = new Iam(List.of(role), Map.of(), List.of(), Answer.NO);
    }

    @Override
    public boolean test(AccessRequest request) {
        Map<String, Text> context = new HashMap<>();
        request.context().forEach((key, value) -> context.put(key, new Text(value)));
        return iam.grants(ARN, new Request(request.action(), new Text(request.resource()), context))
                .isYes();
    }
}
