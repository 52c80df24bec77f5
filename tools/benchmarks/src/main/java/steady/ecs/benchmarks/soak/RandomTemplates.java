package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.simulator.support.Json;

/** Seeded templates, and seeded changes to them. */
record RandomTemplates(RandomChoices random) {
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
    private static final String LOAD_BALANCERS = """
            {LoadBalancers: [{ContainerName: '%s', ContainerPort: 80, TargetGroupArn:
              'arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/0123456789abcdef'}]}""";
    private static final String LATTICE = """
            {VpcLatticeConfigurations: [{PortName: 'http', RoleArn: 'arn:aws:iam::123456789012:role/lattice',
              TargetGroupArn: 'arn:aws:vpc-lattice:us-east-1:123456789012:targetgroup/tg-0123456789abcdef0'}]}""";

    /** Longer than the slowest pull, the longest sound run and the longest lag of a read together. */
    static final int PRE_DEPLOY_TIMEOUT_SECONDS = 1200;

    /** The Auto Scaling capacity provider that cluster templates may attach. */
    static final String AUTO_SCALING_PROVIDER = "pool";

    ObjectNode cluster() {
        ObjectNode template = withSettings(withProviders(withTags(Json.object())));
        return random.percent(40) ? template.put("OnDelete", "DRAIN") : template;
    }

    ObjectNode changeCluster(ObjectNode template, Limits limits) {
        if (!limits.earlierTemplateIsKnown()) {
            ObjectNode next =
                    RelaxedJson.with(template, "{ClusterSettings: " + random.pick(SETTINGS.subList(1, 3)) + "}");
            return withOneMoreTag(next, "added");
        }
        ObjectNode next = template;
        while (next.equals(template)) {
            next = random.percent(60) ? withProviders(next) : next;
            next = random.percent(40) ? withSettings(next) : next;
            next = random.percent(40) ? withTags(next) : next;
        }
        return next;
    }

    ObjectNode service(String cluster, String taskDefinition) {
        ObjectNode template = withTags(AccountFixture.serviceTemplate(cluster, taskDefinition, random.between(1, 3)));
        template = random.percent(25) ? RelaxedJson.with(template, BREAKER.formatted(random.percent(70))) : template;
        if (random.percent(25)) {
            return RelaxedJson.with(template, loadBalancerFor("app"));
        }
        return random.percent(15) ? RelaxedJson.with(template, LATTICE) : template;
    }

    /** The task runs the service's task definition, unless it is given one of its own. */
    static ObjectNode withPreDeployTask(ObjectNode template, Optional<String> taskDefinition) {
        ObjectNode next = RelaxedJson.with(
                template,
                "{PreDeployTask: {Command: ['migrate'], TimeoutSeconds: " + PRE_DEPLOY_TIMEOUT_SECONDS + "}}");
        taskDefinition.ifPresent(own -> next.withObjectProperty("PreDeployTask").put("TaskDefinition", own));
        return next;
    }

    /** Changes some properties other than the task definition. It may change none. */
    ObjectNode changeService(ObjectNode template, Limits limits) {
        boolean known = limits.earlierTemplateIsKnown();
        ObjectNode next = template.deepCopy();
        if (random.percent(30)) {
            next = known ? withTags(next) : withOneMoreTag(next, "added");
        }
        if (random.percent(35) && limits.earlierCountIsKnown()) {
            next.put("DesiredCount", random.between(1, 3));
        }
        if (random.percent(15) && known) {
            next.putObject("ForceNewDeployment")
                    .put("EnableForceNewDeployment", true)
                    .put("ForceNewDeploymentNonce", Long.toHexString(random.seed()));
        }
        return random.percent(15) ? withStrategy(next) : next;
    }

    /** A change that removes nothing and needs no deployment. */
    static ObjectNode withOneMoreTag(ObjectNode template, String prefix) {
        ObjectNode next = template.deepCopy();
        ArrayNode tags = next.withArrayProperty("Tags");
        tags.add(Json.object().put("Key", prefix + "-" + tags.size()).put("Value", "yes"));
        return next;
    }

    /**
     * The second template with the first one's tags. Steady does not record the keys of the user's tags, so after an update
     * that was not rolled back it removes only those that the previous properties have.
     */
    static ObjectNode withTagsOf(ObjectNode tagged, ObjectNode template) {
        return RelaxedJson.with(template, "{Tags: " + tagged.get("Tags") + "}");
    }

    static String loadBalancerFor(String container) {
        return LOAD_BALANCERS.formatted(container);
    }

    /** Whether ECS needs a deployment to get from one template to the other. */
    static boolean needsDeployment(JsonNode from, JsonNode to) {
        return Stream.of("TaskDefinition", "ForceNewDeployment", "CapacityProviderStrategy")
                .anyMatch(property -> !from.path(property).equals(to.path(property)));
    }

    private ObjectNode withStrategy(ObjectNode template) {
        return RelaxedJson.with(
                template,
                "{LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Weight: "
                        + random.between(1, 3) + "}]}");
    }

    private ObjectNode withTags(ObjectNode template) {
        return RelaxedJson.with(template, "{Tags: " + random.pick(TAGS) + "}");
    }

    private ObjectNode withProviders(ObjectNode template) {
        return RelaxedJson.with(template, random.pick(PROVIDERS));
    }

    private ObjectNode withSettings(ObjectNode template) {
        return RelaxedJson.with(template, "{ClusterSettings: " + random.pick(SETTINGS) + "}");
    }
}
