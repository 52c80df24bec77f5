package steady.ecs.cli.surroundings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.TargetGroup;
import steady.ecs.core.check.surroundings.TargetGroup.Listener;
import steady.ecs.core.check.surroundings.TargetGroup.LoadBalancer;

/** Reads the target groups of a service, and the load balancers that forward to them. */
final class TargetGroupReader {
    private static final String TARGET_GROUP = "AWS::ElasticLoadBalancingV2::TargetGroup";
    private static final String LISTENER = "AWS::ElasticLoadBalancingV2::Listener";
    private static final String BALANCER = "AWS::ElasticLoadBalancingV2::LoadBalancer";

    /** Types that take no longer to create than a load balancer. Any other may. */
    private static final Pattern QUICK_TYPES =
            Pattern.compile("AWS::(ECS::(?!Service)|(EC2|IAM|Logs|ECR|ElasticLoadBalancingV2"
                    + "|SecretsManager|SSM|KMS|S3|SQS|SNS|EFS|DynamoDB|ServiceDiscovery|AutoScaling|CloudWatch)::).*");

    private final DeclaredResources resources;
    private final Referrers listeners;
    private final Referrers rules;
    private final Members<Text> hostPorts;

    TargetGroupReader(DeclaredResources resources) {
        this.resources = resources;
        listeners = resources.referrers(TARGET_GROUP, LISTENER, listener -> targetsOf(listener.get("DefaultActions")));
        rules = resources.referrers(
                TARGET_GROUP, "AWS::ElasticLoadBalancingV2::ListenerRule", rule -> targetsOf(rule.get("Actions")));
        hostPorts = Members.of(resources.ofType("AWS::ECS::TaskDefinition").stream()
                .flatMap(definition -> PortMappings.fixedHostPorts(definition.properties()).stream())
                .distinct()
                .toList());
    }

    /** By the ARN or name that the service gives. A Classic Load Balancer is its own target group. */
    Map<Text, TargetGroup> of(DeclaredResource service) {
        Map<Text, TargetGroup> groups = new HashMap<>();
        for (Value entry : service.properties().get("LoadBalancers").items()) {
            Text arn = entry.get("TargetGroupArn").text();
            Text name = entry.get("LoadBalancerName").text();
            resources.find(arn, TARGET_GROUP).known().ifPresent(group -> groups.put(arn, read(group, service)));
            resources
                    .find(name, "AWS::ElasticLoadBalancing::LoadBalancer")
                    .known()
                    .ifPresent(balancer -> groups.put(name, classic(balancer)));
        }
        return groups;
    }

    /** A target group that another stack exports may be given its listener by a stack that is not here. */
    private TargetGroup read(DeclaredResource group, DeclaredResource service) {
        Members<Listener> forwarding = listeners
                .of(group)
                .map(listener -> listener(listener, new Fact.Known<>(listener), service))
                .plus(rules.of(group)
                        .map(rule -> listener(
                                rule,
                                resources.find(
                                        rule.properties().get("ListenerArn").text(), LISTENER),
                                service)));
        Answer mayHaveOthers =
                group.isDeployedWith(service) || !forwarding.certain().isEmpty()
                        ? Answer.NO
                        : Answer.unknown("the listener that forwards to " + group);
        return new TargetGroup(group.properties(), false, forwarding.orOthers(mayHaveOthers), hostPorts);
    }

    private Listener listener(DeclaredResource forwarder, Fact<DeclaredResource> listener, DeclaredResource service) {
        Fact<DeclaredResource> balancer = listener.flatMap(known ->
                resources.find(known.properties().get("LoadBalancerArn").text(), BALANCER));
        Answer waits = service.waitsFor(forwarder);
        boolean isNew = balancer.known().filter(service::isDeployedWith).isPresent();
        boolean comesLater = waits.isNo() && isNew && !waitsForSomethingSlower(service, forwarder);
        return new Listener(forwarder.place(), balancer.map(TargetGroupReader::balancer), waits, comesLater);
    }

    /** A service that waits for a database, say, finds its listener there without having asked for it. */
    private static boolean waitsForSomethingSlower(DeclaredResource service, DeclaredResource listener) {
        Set<DeclaredResource> shared = listener.prerequisites();
        return service.prerequisites().stream()
                .filter(each -> !shared.contains(each) && !each.stack().hasOpened(each))
                .anyMatch(each -> !QUICK_TYPES.matcher(each.type()).matches()
                        || each.declaration().has("CreationPolicy"));
    }

    private static LoadBalancer balancer(DeclaredResource balancer) {
        Value settings = balancer.properties();
        Value groups = settings.get("SecurityGroups");
        Answer isApplication = settings.get("Type").or("application").is("application");
        List<Text> ids = NetworkInterface.ids(groups);
        if (groups.isAbsent() && !isApplication.isYes()) {
            ids = isApplication.isNo()
                    ? NetworkInterface.UNFILTERED
                    : List.of(settings.get("Type").text());
        }
        List<Value> subnets = Stream.concat(
                        settings.get("Subnets").items().stream(),
                        settings.get("SubnetMappings").items().stream().map(mapping -> mapping.get("SubnetId")))
                .toList();
        return new LoadBalancer(
                balancer.place(),
                NetworkInterface.inEach(Value.list(subnets, balancer.place()), ids, Answer.NO, balancer.place()));
    }

    /** Its health check has a target such as {@code HTTP:8080/health}, and by default is its first listener's port. */
    private TargetGroup classic(DeclaredResource balancer) {
        Value target = balancer.properties().get("HealthCheck", "Target");
        String[] parts = target.text().encoded().split("[:/]", 3);
        Value port = parts.length > 1
                ? Value.of(new Text(parts[1]), target.place())
                : target.isAbsent()
                        ? balancer.properties().get("Listeners").items().stream()
                                .findFirst()
                                .orElse(target)
                                .get("InstancePort")
                        : target;
        Listener itself = new Listener(balancer.place(), new Fact.Known<>(balancer(balancer)), Answer.YES, false);
        return new TargetGroup(
                Value.mapping(Map.of("HealthCheckPort", port), balancer.place()),
                true,
                Members.of(List.of(itself)),
                hostPorts);
    }

    private static Value targetsOf(Value actions) {
        return Value.list(
                actions.items().stream()
                        .flatMap(action -> Stream.concat(
                                Stream.of(action), action.get("ForwardConfig", "TargetGroups").items().stream()))
                        .map(target -> target.get("TargetGroupArn"))
                        .filter(arn -> !arn.isAbsent())
                        .toList(),
                actions.place());
    }
}
