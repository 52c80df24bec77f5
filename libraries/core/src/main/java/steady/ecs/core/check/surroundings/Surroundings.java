package steady.ecs.core.check.surroundings;

import java.util.Map;
import java.util.Optional;
import lombok.Builder;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.network.Network;

/**
 * A service, and what is known of everything that it needs. Templates and AWS's replies both fill it. Whatever a map
 * lacks is unknown.
 *
 * @param service its settings, under the names that ECS gives them
 * @param region the service's own
 * @param account the service's own
 * @param preDeployTaskDefinition the one that PreDeployTask names, if it names one
 * @param targetGroups by ARN
 * @param fileSystems by id
 * @param images whether each is in ECR, by reference
 * @param plan present only if a deployment is about to begin
 */
@Builder(toBuilder = true)
public record Surroundings(
        Value service,
        Text region,
        Text account,
        Fact<Value> taskDefinition,
        Fact<Value> preDeployTaskDefinition,
        Fact<Cluster> cluster,
        Network network,
        Iam iam,
        Map<Text, TargetGroup> targetGroups,
        Map<Text, FileSystem> fileSystems,
        Map<Text, Fact<String>> images,
        Optional<PlannedService> plan) {

    /** Starts with nothing known but the service. */
    public static SurroundingsBuilder of(Value service, Text region, Text account) {
        return builder()
                .service(service)
                .region(region)
                .account(account)
                .taskDefinition(Fact.outside(
                        "task definition", service.get("TaskDefinition").text()))
                .preDeployTaskDefinition(Fact.outside(
                        "task definition",
                        service.get("PreDeployTask", "TaskDefinition").text()))
                .cluster(Fact.outside(
                        "cluster", service.get("Cluster").or("default").text()))
                .network(Network.UNKNOWN)
                .iam(Iam.UNKNOWN)
                .targetGroups(Map.of())
                .fileSystems(Map.of())
                .images(Map.of())
                .plan(Optional.empty());
    }

    /** The same surroundings, with the task definition that the service's pre-deploy task runs. */
    public Surroundings ofPreDeployTask() {
        return service.get("PreDeployTask", "TaskDefinition").isAbsent()
                ? this
                : toBuilder().taskDefinition(preDeployTaskDefinition).build();
    }

    /** What a message about another place calls the service. */
    public String serviceSeenFrom(Place other) {
        return service.place().seenFrom(other);
    }
}
