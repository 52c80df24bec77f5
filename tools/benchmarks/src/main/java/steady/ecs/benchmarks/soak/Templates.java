package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Json;
import steady.ecs.benchmarks.lab.Site;

/** Seeded templates, and seeded changes to them. */
record Templates(Dice dice) {
    private static final List<String> TAGS = List.of(
            "null",
            "[{Key: 'team', Value: 'a'}]",
            "[{Key: 'team', Value: 'b'}, {Key: 'tier', Value: 'web'}]",
            "[{Key: 'tier', Value: 'api'}]");
    private static final List<String> PROVIDERS = List.of(
            "{CapacityProviders: ['FARGATE'], DefaultCapacityProviderStrategy: null}",
            "{CapacityProviders: ['FARGATE', 'FARGATE_SPOT'], DefaultCapacityProviderStrategy: null}",
            "{CapacityProviders: ['FARGATE', 'pool'], DefaultCapacityProviderStrategy: [{CapacityProvider: 'pool', Weight: 1}]}",
            "{CapacityProviders: ['FARGATE', 'FARGATE_SPOT'], DefaultCapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Weight: 1}, {CapacityProvider: 'FARGATE_SPOT', Weight: 3}]}");
    private static final List<String> SETTINGS = List.of(
            "null",
            "[{Name: 'containerInsights', Value: 'enabled'}]",
            "[{Name: 'containerInsights', Value: 'enhanced'}]");
    private static final String BREAKER =
            "{DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: %s}}}";
    private static final String BALANCED = """
            {LoadBalancers: [{ContainerName: 'app', ContainerPort: 80, TargetGroupArn:
              'arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/0123456789abcdef'}]}""";

    /** The Auto Scaling capacity provider that cluster templates may attach. */
    static final String POOL = "pool";

    ObjectNode cluster() {
        ObjectNode template = withSettings(withProviders(withTags(Json.of("{}"))));
        return dice.percent(40) ? template.put("OnDelete", "DRAIN") : template;
    }

    ObjectNode changeCluster(ObjectNode template) {
        ObjectNode next = template;
        while (next.equals(template)) {
            next = dice.percent(60) ? withProviders(next) : next;
            next = dice.percent(40) ? withSettings(next) : next;
            next = dice.percent(40) ? withTags(next) : next;
        }
        return next;
    }

    ObjectNode service(String cluster, String taskDefinition) {
        ObjectNode template = withTags(Site.serviceTemplate(cluster, taskDefinition, dice.between(1, 3)));
        template = dice.percent(25) ? Json.with(template, BREAKER.formatted(dice.percent(70))) : template;
        return dice.percent(25) ? Json.with(template, BALANCED) : template;
    }

    /** Changes what is not the task definition: perhaps nothing. */
    ObjectNode changeService(ObjectNode template) {
        ObjectNode next = dice.percent(30) ? withTags(template) : template.deepCopy();
        if (dice.percent(35)) {
            next.put("DesiredCount", dice.between(1, 3));
        }
        if (dice.percent(15)) {
            next.putObject("ForceNewDeployment")
                    .put("EnableForceNewDeployment", true)
                    .put("ForceNewDeploymentNonce", Long.toHexString(dice.seed()));
        }
        return dice.percent(15) ? withStrategy(next) : next;
    }

    /** Whether ECS needs a deployment to get from one template to the other. */
    static boolean deploys(JsonNode from, JsonNode to) {
        return Stream.of("TaskDefinition", "ForceNewDeployment", "CapacityProviderStrategy")
                .anyMatch(property -> !from.path(property).equals(to.path(property)));
    }

    private ObjectNode withStrategy(ObjectNode template) {
        return Json.with(
                template,
                "{LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Weight: "
                        + dice.between(1, 3) + "}]}");
    }

    private ObjectNode withTags(ObjectNode template) {
        return Json.with(template, "{Tags: " + dice.pick(TAGS) + "}");
    }

    private ObjectNode withProviders(ObjectNode template) {
        return Json.with(template, dice.pick(PROVIDERS));
    }

    private ObjectNode withSettings(ObjectNode template) {
        return Json.with(template, "{ClusterSettings: " + dice.pick(SETTINGS) + "}");
    }
}
