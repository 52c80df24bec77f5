package steady.ecs.cli.register;

import java.util.Arrays;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.ResourceKind;

/** A group of the service's permissions that its role can do without. */
@RequiredArgsConstructor
public enum Grant {
    /** Failure messages may quote containers' logs. */
    LOG_READING("AllowLogReading", "read logs", "logs:GetLogEvents"),
    /** It may run a PreDeployTask, and so any command as any role that it may pass. */
    RUN_TASK("AllowRunTask", "run a PreDeployTask", "ecs:RunTask"),
    /** The reads that only the live checks and the look at the rest of a stack need. */
    LIVE_CHECKS(
            "AllowLiveChecks",
            "run live checks",
            "(ec2|elasticloadbalancing|kms|secretsmanager):.*|iam:(Get|List).*|ecr:GetRepositoryPolicy"
                    + "|ecs:\\w+ContainerInstances|cloudformation:ListStackResources");

    /** The name of its parameter in install.yaml. */
    @Getter
    private final String parameter;

    /** What follows "may" or "may not". */
    @Getter
    private final String words;

    private final String actions;

    /** Empty if the type needs the action. The cluster's handlers list container instances for their own sake. */
    static Optional<Grant> of(ResourceKind kind, String action) {
        return Arrays.stream(values())
                .filter(grant -> kind == ResourceKind.SERVICE && action.matches(grant.actions))
                .findFirst();
    }

    /** The name of its condition in install.yaml. */
    String condition() {
        return parameter.replace("Allow", "Allows");
    }
}
