package steady.ecs.core.check.live;

import java.util.List;
import java.util.Objects;
import software.amazon.awssdk.services.ecs.model.NetworkBinding;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.DescribeTargetHealthRequest;
import steady.ecs.core.aws.AwsCalls;

/**
 * A target of a target group, and its health at this moment.
 *
 * @param id an IP address or an instance's id
 * @param reason empty for a healthy target
 */
public record Target(String id, Integer port, String state, String reason) {
    /** Fails with an {@code AwsError}. */
    public static List<Target> allIn(String targetGroupArn, AwsCalls aws) {
        var request = DescribeTargetHealthRequest.builder()
                .targetGroupArn(targetGroupArn)
                .build();
        return aws
                .readFromAny(request, LiveLoadBalancers.client(aws)::describeTargetHealth)
                .targetHealthDescriptions()
                .stream()
                .filter(each -> each.target() != null && each.target().id() != null && each.targetHealth() != null)
                .map(each -> new Target(
                        each.target().id(),
                        each.target().port(),
                        each.targetHealth().stateAsString(),
                        Objects.requireNonNullElse(each.targetHealth().description(), "")))
                .toList();
    }

    public boolean isHealthy() {
        return "healthy".equals(state);
    }

    /** Whether it is this task's own address. A task on a shared instance has none. */
    public boolean is(Task task) {
        return task.attachments().stream()
                .flatMap(attachment -> attachment.details().stream())
                .anyMatch(detail -> id.equals(detail.value()));
    }

    /** On an instance, only the host port tells one task's target from another's. */
    boolean mayBe(Task task) {
        List<Integer> hostPorts = task.containers().stream()
                .flatMap(container -> container.networkBindings().stream())
                .map(NetworkBinding::hostPort)
                .toList();
        return is(task) || (id.startsWith("i-") && (hostPorts.isEmpty() || hostPorts.contains(port)));
    }
}
