package steady.ecs.cluster;

import java.util.List;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.ContainerInstanceStatus;
import software.amazon.awssdk.services.ecs.model.DeregisterContainerInstanceRequest;
import software.amazon.awssdk.services.ecs.model.UpdateContainerInstancesStateRequest;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskStopper;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Tasks;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.tags.ResourceTags;

/** OnDelete: DRAIN. Stops standalone tasks, drains instances, and deregisters each once it is empty. */
record Drain(AwsCalls aws, TaskStopper stopper, ResourceTags tags) {
    private static final int INSTANCES_PER_DRAIN = 10;
    private static final int DEREGISTRATIONS_PER_INVOCATION = 20;

    /** Does what can be done now. The next poll goes on from what ECS then shows. */
    void advance(ClusterContents contents) {
        tags.recordDeleteProgress("terminate", Tasks.idsOf(contents.standalone()));
        stopper.stop(contents.standalone());

        List<ContainerInstance> active = contents.instances().stream()
                .filter(instance -> "ACTIVE".equals(instance.status()))
                .toList();
        tags.recordDeleteProgress(
                "drain", active.stream().map(ClusterContents::idOf).toList());
        Page.batches(active, INSTANCES_PER_DRAIN).forEach(this::drain);

        List<ContainerInstance> drained = contents.instances().stream()
                .filter(instance -> !active.contains(instance) && isEmpty(instance))
                .limit(DEREGISTRATIONS_PER_INVOCATION)
                .toList();
        tags.recordDeleteProgress(
                "terminate", drained.stream().map(ClusterContents::idOf).toList());
        drained.forEach(this::deregister);
    }

    private void drain(List<ContainerInstance> instances) {
        UpdateContainerInstancesStateRequest request = UpdateContainerInstancesStateRequest.builder()
                .cluster(stopper.cluster())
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
                                    + failure.reason() + "), so cluster " + stopper.cluster() + " was not deleted.");
                });
    }

    private void deregister(ContainerInstance instance) {
        DeregisterContainerInstanceRequest request = DeregisterContainerInstanceRequest.builder()
                .cluster(stopper.cluster())
                .containerInstance(instance.containerInstanceArn())
                .build();
        try {
            aws.write(request, EcsClient::deregisterContainerInstance);
        } catch (AwsError error) {
            // The instance has left already, or a stale read hid a task. The next poll shows which.
            if (!error.is("InvalidParameterException") && !error.is("ClientException")) {
                throw error;
            }
        }
    }

    private static boolean isEmpty(ContainerInstance instance) {
        return Services.orZero(instance.runningTasksCount()) + Services.orZero(instance.pendingTasksCount()) == 0;
    }
}
