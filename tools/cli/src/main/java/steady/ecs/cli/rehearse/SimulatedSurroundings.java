package steady.ecs.cli.rehearse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import steady.ecs.cli.rehearse.ProvenErrors.Subject;
import steady.ecs.cli.rehearse.stack.EcsEmulator;
import steady.ecs.cli.rehearse.stack.StackSurroundings;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.rules.CapacityRule;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.TargetGroup;
import steady.ecs.simulator.support.Json;

/**
 * Gives the embedded ECS the target groups of one stack's services, and the faults that the checks prove.
 *
 * @param isDeployed whether a resource was there before this deployment
 * @param placeholders those of every stack so far
 */
record SimulatedSurroundings(
        SimulatedEcs ecs,
        PlannedStack stack,
        ProvenErrors proven,
        Predicate<DeclaredResource> isDeployed,
        Optional<ServiceContainers> containers,
        Supplier<Stream<OtherResource>> placeholders)
        implements StackSurroundings {
    private static final String DELAY = "deregistration_delay.timeout_seconds";
    private static final int LONGEST_DELAY = 3600;

    @Override
    public void establish(String path, JsonNode properties, String serviceArn) {
        Optional<Subject> service = proven.subject(stack, path);
        JsonNode balancers = properties.path("LoadBalancers");
        for (int i = 0; i < balancers.size(); i++) {
            String arn = balancers.get(i).path("TargetGroupArn").asText();
            TargetGroup fitting = TargetGroup.of(arn, properties.has("NetworkConfiguration") ? "ip" : "instance");
            int index = i;
            Optional<DeclaredResource> declared =
                    service.flatMap(subject -> declaredGroup(subject, index, balancers.size()));
            ecs.account()
                    .putTargetGroup(declared.map(group -> asDeclared(fitting, group, service.orElseThrow()))
                            .orElse(fitting));
            declared.ifPresent(group -> containers.ifPresent(real -> real.putTargetGroup(arn, group.properties())));
        }
        if (service.filter(subject -> subject.breaks(CapacityRule.PROVIDER_NOT_ON_CLUSTER))
                .isPresent()) {
            ecs.account().assumeNoOtherProviders(properties.path("Cluster").asText("default"));
        }
        if (service.filter(subject -> !subject.symptoms().isEmpty()).isPresent()) {
            describePlaceholders();
        }
        if (!serviceArn.isEmpty()) {
            containers.ifPresent(real -> real.add(stack.name() + "/" + path, properties, serviceArn));
            ecs.account()
                    .setFaults(
                            SimulatedEcs.selectorOf(serviceArn),
                            service.map(subject -> faultsOf(subject, properties))
                                    .orElse(List.of()));
        }
    }

    /** A task definition from outside the templates cannot be described, and has whichever container is asked of it. */
    @Override
    public void addAssumptionsTo(ObjectNode properties) {
        if (properties.get("PreDeployTask") instanceof ObjectNode task && !task.has("ContainerName")) {
            try {
                registered(task.has("TaskDefinition") ? task : properties);
            } catch (EcsEmulator.CallFailedException outside) {
                task.put("ContainerName", "app");
            }
        }
    }

    /**
     * Lets the handler's live checks read the placeholders. These hold stand-ins, which are no evidence, so they are shown
     * only once the templates themselves prove that a service's tasks fail.
     */
    private void describePlaceholders() {
        List<OtherResource> described;
        try {
            described = placeholders.get().toList();
        } catch (BadInputException e) {
            // A part of them would make the rest look missing. With none, the live checks prove nothing.
            described = List.of();
        }
        ecs.account().removeResources(any -> true);
        described.forEach(ecs.account()::putResource);
    }

    private List<SurroundingsFault> faultsOf(Subject service, JsonNode properties) {
        if (service.symptoms().isEmpty()) {
            return List.of();
        }
        Optional<Value> declared = proven.named(service.declared().properties().get("TaskDefinition"))
                .map(DeclaredResource::properties);
        SymptomFaults faults = declared.map(definition -> SymptomFaults.of(definition, registered(properties)))
                .orElseGet(() -> new SymptomFaults(Map.of(), ""));
        return service.symptoms().stream()
                .flatMap(symptom -> faults.faultOf(symptom).stream())
                .toList();
    }

    private JsonNode registered(JsonNode service) {
        return ecs.call("DescribeTaskDefinition", Json.object().set("taskDefinition", service.get("TaskDefinition")))
                .path("taskDefinition");
    }

    /** The lists differ in length only if a stand-in chose among the service's load balancers. */
    private Optional<DeclaredResource> declaredGroup(Subject service, int index, int count) {
        List<Value> balancers =
                service.declared().properties().get("LoadBalancers").items();
        return balancers.size() == count ? proven.named(balancers.get(index).get("TargetGroupArn")) : Optional.empty();
    }

    /** Whatever the templates leave unknown stays as it suits the service. */
    private TargetGroup asDeclared(TargetGroup fitting, DeclaredResource group, Subject service) {
        Value settings = group.properties();
        boolean isModeKnown =
                !service.declared().properties().get("NetworkConfiguration").isUnknown();
        String type = settings.get("TargetType")
                .or("instance")
                .text()
                .known()
                .filter(any -> isModeKnown)
                .orElse(fitting.targetType());
        Duration delay = settings.get("TargetGroupAttributes").items().stream()
                .filter(attribute -> attribute.get("Key").is(DELAY).isYes())
                .flatMapToInt(attribute -> attribute.get("Value").wholeNumber().stream())
                .filter(seconds -> seconds >= 0 && seconds <= LONGEST_DELAY)
                .mapToObj(Duration::ofSeconds)
                .findFirst()
                .orElse(fitting.deregistrationDelay());
        Symptom tooEarly = new Symptom(Symptom.Kind.TARGET_GROUP_NOT_ASSOCIATED, group.logicalId());
        // A group that an earlier deployment made may have had its listener since then.
        boolean isAssociated = !service.symptoms().contains(tooEarly) || isDeployed.test(group);
        return new TargetGroup(fitting.arn(), type, delay, isAssociated);
    }
}
