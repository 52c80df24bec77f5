package steady.ecs.cluster;

import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.ContainerInstanceStatus;
import software.amazon.awssdk.services.ecs.model.DeregisterContainerInstanceRequest;
import software.amazon.awssdk.services.ecs.model.UpdateContainerInstancesStateRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.aws.Tasks;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.tags.ResourceTags;

/** OnDelete: DRAIN. Stops standalone tasks, drains instances, and deregisters each once it is empty. */
record Drain(AwsCalls aws, String cluster, ResourceTags tags) {
    private static final int INSTANCES_PER_DRAIN = 10;
    private static final int DEREGISTRATIONS_PER_INVOCATION = 20;

    /** Takes the teardown as far as it can go for now. */
    void advance(ClusterContents occupants) {
        tags.notePhase("terminate", Tasks.idsOf(occupants.standalone()));
        new Tasks(aws, cluster).stopForDeletion(occupants.standalone());

        List<ContainerInstance> active = occupants.instances().stream()
                .filter(instance -> "ACTIVE".equals(instance.status()))
                .toList();
        tags.notePhase("drain", active.stream().map(ClusterContents::idOf).toList());
        Page.batches(active, INSTANCES_PER_DRAIN).forEach(this::drain);

        List<ContainerInstance> drained = occupants.instances().stream()
                .filter(instance -> !active.contains(instance) && isEmpty(instance))
                .limit(DEREGISTRATIONS_PER_INVOCATION)
                .toList();
        tags.notePhase("terminate", drained.stream().map(ClusterContents::idOf).toList());
        drained.forEach(this::deregister);
    }

    private void drain(List<ContainerInstance> instances) {
        UpdateContainerInstancesStateRequest request = UpdateContainerInstancesStateRequest.builder()
                .cluster(cluster)
                .containerInstances(instances.stream()
                        .map(ContainerInstance::containerInstanceArn)
                        .toList())
                .status(ContainerInstanceStatus.DRAINING)
                .build();
        aws.write(request, EcsClient::updateContainerInstancesState).failures().stream()
                .filter(failure -> !"MISSING".equals(failure.reason()) && !"INACTIVE".equals(failure.reason()))
                .findFirst()
                .ifPresent(failure -> {
                    throw new HandlerFailure(
                            HandlerErrorCode.GeneralServiceException,
                            "ECS could not drain container instance " + Arns.nameOf(failure.arn()) + " ("
                                    + failure.reason() + "), so cluster " + cluster + " was not deleted.");
                });
    }

    private void deregister(ContainerInstance instance) {
        DeregisterContainerInstanceRequest request = DeregisterContainerInstanceRequest.builder()
                .cluster(cluster)
                .containerInstance(instance.containerInstanceArn())
                .build();
        try {
            aws.write(request, EcsClient::deregisterContainerInstance);
        } catch (AwsError error) {
            // The instance has left already, or a stale read hid a task. The next look at the cluster settles which.
            if (!error.is("InvalidParameterException") && !error.is("ClientException")) {
                throw error;
            }
        }
    }

    private static boolean isEmpty(ContainerInstance instance) {
        return Stream.of(instance.runningTasksCount(), instance.pendingTasksCount())
                .allMatch(count -> count == null || count == 0);
    }
}
