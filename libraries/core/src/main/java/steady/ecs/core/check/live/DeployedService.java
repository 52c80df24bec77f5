package steady.ecs.core.check.live;

import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Services;

/** The surroundings of a deployment, with nothing known but what ECS says of it. */
final class DeployedService {
    private DeployedService() {}

    static Surroundings of(Service service, String deploymentId, TaskDefinition definition, Finding failure) {
        Service.Builder settings = service.toBuilder();
        // After a rollback by ECS the service has the old settings again.
        service.deployments().stream()
                .filter(deployment -> deployment.id().equals(deploymentId) && !"PRIMARY".equals(deployment.status()))
                .forEach(deployment -> settings.networkConfiguration(deployment.networkConfiguration())
                        .launchType(deployment.launchTypeAsString())
                        .capacityProviderStrategy(deployment.capacityProviderStrategy())
                        .platformVersion(deployment.platformVersion()));
        Service deployed = settings.build();
        Service checked = Service.builder()
                .clusterArn(service.clusterArn())
                .launchType(launchTypeOf(deployed))
                .platformVersion(deployed.platformVersion())
                .networkConfiguration(deployed.networkConfiguration())
                .loadBalancers(service.loadBalancers().stream()
                        .filter(entry -> entry.targetGroupArn() != null && mayBeAbout(failure, entry))
                        .toList())
                .build();
        Text arn = new Text(service.serviceArn());
        return Surroundings.of(
                        SdkValues.of(checked, Place.inAws("service " + service.serviceName())),
                        Arns.region(arn).orElseThrow(),
                        Arns.account(arn).orElseThrow())
                .taskDefinition(new Fact.Known<>(SdkValues.of(definition)))
                .build();
    }

    /** Any other capacity provider is taken for all of the cluster's instances, so a finding holds for each of them. */
    private static String launchTypeOf(Service service) {
        return service.capacityProviderStrategy().stream()
                .findFirst()
                .map(item -> Services.isFargateProvider(item.capacityProvider()) ? "FARGATE" : "EC2")
                .orElse(service.launchTypeAsString());
    }

    /** A blue/green deployment's tasks may be in another target group than the service names. */
    private static boolean mayBeAbout(Finding failure, LoadBalancer entry) {
        return !failure.quote().contains(":targetgroup/") || failure.quote().contains(entry.targetGroupArn());
    }
}
