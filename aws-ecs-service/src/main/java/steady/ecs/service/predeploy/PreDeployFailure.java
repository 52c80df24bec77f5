package steady.ecs.service.predeploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.live.LiveChecks;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.core.watch.LogTailReader;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.service.model.PreDeployProperty;
import steady.ecs.service.stored.PreDeployFacts;

/**
 * Explains a failed pre-deploy task as a failed task of the service is explained.
 *
 * @param task with the properties that the service was to be given
 */
public record PreDeployFailure(
        AwsCalls aws, Service service, PreDeployProperty task, Optional<TaskDefinition> definition) {
    public HandlerFailure of(Finding finding, PreDeployFacts facts, int logLines) {
        Instant now = aws.ecs().now();
        Snapshot snapshot = Snapshot.of(now, asDeployed()).withDefinition(definition);
        Verdict.Failed failed = Verdict.Failed.ofPreDeployTask(
                        finding, facts.tasks, Duration.between(facts.beganAt, now), task.taskDefinition(), definition)
                .explainedBy(new LiveChecks(aws).explain(finding, snapshot, null));
        return HandlerFailure.notStabilized(VerdictText.of(new LogTailReader(aws, logLines).addTo(failed)));
    }

    /** The service with the settings that the task was launched with, which are the ones to check. */
    private Service asDeployed() {
        ObjectNode launched = task.service().deepCopy();
        launched.retain("NetworkConfiguration", "LaunchType", "CapacityProviderStrategy", "PlatformVersion");
        return SdkMapping.fill(Service.builder(), launched)
                .serviceArn(service.serviceArn())
                .serviceName(service.serviceName())
                .clusterArn(service.clusterArn())
                .build();
    }
}
