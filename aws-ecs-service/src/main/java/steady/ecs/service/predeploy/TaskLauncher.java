package steady.ecs.service.predeploy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.CapacityOptionType;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.ConflictException;
import software.amazon.awssdk.services.ecs.model.ManagedInstancesProvider;
import software.amazon.awssdk.services.ecs.model.RunTaskRequest;
import software.amazon.awssdk.services.ecs.model.RunTaskResponse;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Arns;
import steady.ecs.service.model.ServiceProperties;

/** Calls RunTask, and reads its several ways of saying that there is a task, or that there is none. */
public record TaskLauncher(AwsCalls aws) {
    public sealed interface Launch {}

    public record Launched(String taskId) implements Launch {}

    /** There is no task. ECS accepts a token with a failure in its reply, and repeats that failure, but not with an error. */
    public record Refused(Finding finding, boolean tokenWasAccepted) implements Launch {}

    /** The names of those of a service's capacity providers that are known to run tasks on Spot. */
    public Set<String> spotProvidersOf(JsonNode service) {
        List<String> names = ServiceProperties.providersOf(service).toList();
        Stream<String> ofInstances = aws
                .optional(() -> aws.ecs().instanceCapacityProviders(names.size() > 1 ? names : List.of()))
                .orElse(List.of())
                .stream()
                .filter(TaskLauncher::launchesSpotInstances)
                .map(CapacityProvider::name);
        return Stream.concat(Stream.of("FARGATE_SPOT"), ofInstances).collect(Collectors.toSet());
    }

    public Launch launch(RunTaskRequest request) {
        List<String> tasksOfTheToken = new ArrayList<>();
        try {
            return launchIn(aws.write(request, (ecs, signed) -> {
                try {
                    return ecs.runTask(signed);
                } catch (ConflictException conflict) {
                    tasksOfTheToken.addAll(conflict.resourceIds());
                    throw conflict;
                }
            }));
        } catch (AwsError error) {
            // Another delivery of this invocation has used the token, with settings from another read of the service.
            return tasksOfTheToken.isEmpty() ? refusalIn(error) : new Launched(Arns.nameOf(tasksOfTheToken.get(0)));
        }
    }

    private Launch launchIn(RunTaskResponse reply) {
        if (!reply.tasks().isEmpty()) {
            return new Launched(Arns.nameOf(reply.tasks().get(0).taskArn()));
        }
        String reason = reply.failures().stream()
                .flatMap(failure -> Stream.of(failure.reason(), failure.detail()))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
        // A task that waited for an instance in vain stops with the same reasons, after this prefix.
        Cause cause = Cause.of("TaskFailedToStart: " + reason);
        return new Refused(finding(cause, reason.isEmpty() ? "RunTask gave no task and no reason" : reason), true);
    }

    private Refused refusalIn(AwsError error) {
        if (error.isDenied() && error.says("ecs:RunTask")) {
            throw new AwsError(
                    error.operation(),
                    error.code(),
                    error.status(),
                    "PreDeployTask needs ecs:RunTask, which the type's role gets from 'steady register --allow-run-task'. "
                            + error.detail());
        }
        Cause cause = Cause.of(error.detail());
        boolean mayHeal =
                cause != Cause.UNKNOWN && (cause.kind() == Cause.Kind.PLACEMENT || cause.kind() == Cause.Kind.MAY_HEAL);
        if (!mayHeal || error.isTransient() || error.isDenied()) {
            throw error;
        }
        return new Refused(finding(cause, error.detail()), false);
    }

    private Finding finding(Cause cause, String text) {
        return Finding.ofEvent(cause, text, aws.ecs().now());
    }

    /** ECS does not say what an Auto Scaling group launches. */
    private static boolean launchesSpotInstances(CapacityProvider provider) {
        return Optional.ofNullable(provider.managedInstancesProvider())
                .map(ManagedInstancesProvider::instanceLaunchTemplate)
                .filter(template -> template.capacityOptionType() == CapacityOptionType.SPOT)
                .isPresent();
    }
}
