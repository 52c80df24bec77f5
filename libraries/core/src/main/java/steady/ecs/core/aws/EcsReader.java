package steady.ecs.core.aws;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.ContainerInstanceStatus;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentBrief;
import software.amazon.awssdk.services.ecs.model.ServiceRevision;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.ServiceRef;

/** What Steady reads from ECS. Every method but {@link #now} fails with an {@link AwsError}, and any result may be stale. */
public interface EcsReader {
    /** The service in any status, INACTIVE too. It is empty if ECS knows neither the service nor its cluster. */
    Optional<Service> service(ServiceRef ref);

    /** Those that ECS knows, of one of the batches that {@link ServiceRef#inBatches} makes. */
    List<Service> services(List<ServiceRef> batch);

    /** One page of a cluster's services. A deleted cluster has none. */
    Page serviceArns(String cluster, String token);

    /** Lists tasks from a token, or from the start if that is null, until there are enough. */
    Page taskArns(String cluster, TaskFilter filter, String from, int enough);

    /** Those that ECS shows, which is none if it does not show the cluster. */
    List<Task> tasks(String cluster, List<String> arnsOrIds);

    TaskDefinition taskDefinition(String nameOrArn);

    /** The cluster with its tags, settings, configuration and attachments, unless it is missing or deleted. */
    Optional<Cluster> cluster(String nameOrArn);

    /** The same, but a deleted cluster is returned too, as INACTIVE. */
    Optional<Cluster> clusterInAnyStatus(String nameOrArn);

    Page clusterArns(String token, int most);

    /** One page of a cluster's container instances. A null status gives all but the deregistered ones. */
    Page containerInstanceArns(String cluster, ContainerInstanceStatus status, String token);

    List<ContainerInstance> containerInstances(String cluster, List<String> arns);

    /** Those of the named providers that run tasks on instances. No call is made if all are Fargate's. */
    List<CapacityProvider> instanceCapacityProviders(Collection<String> names);

    /**
     * The ARN by which the service deployment API knows a deployment. That API can list a new deployment late.
     *
     * @param createdAt the deployment's time of creation, which narrows the search in a long history, or null
     */
    Optional<String> serviceDeploymentArn(ServiceRef ref, String deploymentId, Instant createdAt);

    Optional<ServiceDeployment> serviceDeployment(String arn);

    /** The service's deployments that were created after a time in the last 80 days, the newest first. */
    List<ServiceDeploymentBrief> serviceDeployments(ServiceRef ref, Instant after);

    Optional<ServiceRevision> serviceRevision(String arn);

    /** ECS's own time, from the Date header of its latest reply. */
    Instant now();
}
