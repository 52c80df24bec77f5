package steady.ecs.core.diagnosis;

import static steady.ecs.core.diagnosis.CausePatterns.EFS;
import static steady.ecs.core.diagnosis.CausePatterns.ENV_FILE;
import static steady.ecs.core.diagnosis.CausePatterns.EXEC;
import static steady.ecs.core.diagnosis.CausePatterns.LAUNCH;
import static steady.ecs.core.diagnosis.CausePatterns.LOGS;
import static steady.ecs.core.diagnosis.CausePatterns.NO_ROUTE;
import static steady.ecs.core.diagnosis.CausePatterns.PULL;
import static steady.ecs.core.diagnosis.CausePatterns.SECRET;
import static steady.ecs.core.diagnosis.CausePatterns.inOrder;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.Getter;

/**
 * The one table of why a task or a rollout fails. A row has the cause's code, its kind, the pattern that recognises it in
 * ECS's words, and the headline and fix that the user reads. ECS words each cause in many ways, so a pattern holds only
 * the stable part, in lower case. The first row that matches wins.
 *
 * <p>Users see the codes, and callback contexts store the names of the constants. Neither may change.
 */
@Getter
public enum Cause {
    // spotless:off
    // These stops are not the fault of the revision that is being deployed.
    SCALE_IN("scale-in", Kind.BENIGN, "scaling activity initiated|rebalancing initiated|instance is (in )?draining",
            "The scheduler stopped the task", ""),
    SPOT_INTERRUPTION("spot-interruption", Kind.BENIGN, "spot task was interrupted",
            "Spot capacity was reclaimed", ""),
    HOST_LOST("host-lost", Kind.BENIGN,
            "performing maintenance|deregistration forced by user|" + inOrder("host ec2 ", "stopped|terminated"),
            "The host went away", ""),
    USER_STOPPED("user-stopped", Kind.BENIGN, "task stopped by user",
            "Someone stopped the task", ""),

    // ECS itself has failed the deployment.
    ALARM_TRIGGERED("alarm-triggered", Kind.ECS_VERDICT, "alarm detected|active alarms",
            "An alarm failed the deployment", "Look at the alarm's metric around this time."),
    HOOK_FAILED("hook-failed", Kind.ECS_VERDICT, "lifecycle hook|hook execution fail",
            "A lifecycle hook failed the deployment", "Look at the hook's log."),
    ROLLED_BACK("rolled-back", Kind.ECS_VERDICT, "rolling back to deployment",
            "ECS rolled the deployment back", "Look at the service's stopped tasks."),
    CIRCUIT_BREAKER("circuit-breaker-tripped", Kind.ECS_VERDICT, "circuit breaker|deployment failed",
            "ECS failed the deployment", "Look at the service's stopped tasks."),

    // Managed Instances passes on EC2's error, which the rows below could take for a task's.
    INSTANCE_CAPACITY("instance-capacity", Kind.PLACEMENT,
            inOrder(LAUNCH, "unfulfillablecapacity|insufficient\\w{0,20}capacity|spotmaxpricetoolow|unsupported:"),
            "EC2 has no instance to give the capacity provider",
            "Allow more instance types in the provider's requirements, or give it subnets in more zones."),
    INSTANCE_SPOT_QUOTA("instance-spot-quota", Kind.PLACEMENT, inOrder(LAUNCH, "maxspot\\w{0,30}exceeded"),
            "The account has reached its EC2 quota for Spot Instances",
            "Ask for a higher Spot quota, or use a capacity provider with On-Demand Instances."),
    INSTANCE_QUOTA("instance-quota", Kind.PLACEMENT, inOrder(LAUNCH, "(vcpu|instance)limitexceeded"),
            "The account has reached its EC2 quota for On-Demand Instances",
            "Ask for a higher vCPU quota for that instance family, or allow other instance types."),
    INSTANCE_LAUNCH_DENIED("instance-launch-denied", Kind.PLACEMENT,
            inOrder(LAUNCH, "unauthorizedoperation|not authorized|access ?denied|unable to assume"),
            "The capacity provider may not launch instances",
            "Check the permissions of its infrastructure role, which needs iam:PassRole on the instance role too, and any service control policy."),
    INSTANCE_LAUNCH_FAILED("instance-launch-failed", Kind.PLACEMENT, LAUNCH,
            "The capacity provider cannot launch an instance",
            "Correct what EC2's error names in the provider's instance launch template."),

    // Network faults come next, since their texts also name what could not be reached.
    LOGS_UNREACHABLE("no-route-to-logs", Kind.MAY_HEAL, inOrder(LOGS, NO_ROUTE),
            "Tasks cannot reach CloudWatch Logs",
            "Give their subnets a NAT gateway or a VPC endpoint for Logs, and allow HTTPS out."),
    SECRETS_UNREACHABLE("no-route-to-secrets", Kind.MAY_HEAL, inOrder(SECRET, NO_ROUTE),
            "Tasks cannot reach Secrets Manager or Parameter Store",
            "Give their subnets a NAT gateway or a VPC endpoint for it, and allow HTTPS out."),
    REGISTRY_UNREACHABLE("no-route-to-registry", Kind.MAY_HEAL, inOrder(PULL, NO_ROUTE),
            "Tasks cannot reach the registry of image {image}",
            "Give their subnets a NAT gateway or VPC endpoints for ECR and S3, or set AssignPublicIp in a public subnet, and allow HTTPS out."),
    ENV_FILE_UNREACHABLE("no-route-to-env-file", Kind.MAY_HEAL, inOrder(ENV_FILE, NO_ROUTE),
            "Tasks cannot reach S3 for an environment file",
            "Give their subnets a NAT gateway or a VPC endpoint for S3, and allow HTTPS out."),

    // A new role or policy takes a minute or two to propagate, so a denial may end by itself.
    ROLE_NOT_ASSUMABLE("role-not-assumable", Kind.MAY_HEAL, "unable to assume the role",
            "ECS cannot assume a role of {definition}", "Let ecs-tasks.amazonaws.com assume it in its trust policy."),
    KMS_DENIED("kms-denied", Kind.MAY_HEAL, "access to kms is not allowed|kms:decrypt",
            "Tasks may not decrypt a secret", "Allow the execution role of {definition} kms:Decrypt on the key."),
    LOGS_DENIED("logs-denied", Kind.MAY_HEAL, inOrder(LOGS, "accessdenied"),
            "Tasks may not write their logs", "Allow the execution role of {definition} the Logs action named."),
    SECRET_DENIED("secret-denied", Kind.MAY_HEAL, inOrder(SECRET + "|fetching secret data", "accessdenied"),
            "Tasks may not read a secret",
            "Allow the execution role of {definition} secretsmanager:GetSecretValue or ssm:GetParameters on it."),
    IMAGE_DENIED("image-denied", Kind.MAY_HEAL, inOrder(PULL, "403 forbidden|401 unauthorized|access ?denied"),
            "Tasks may not pull image {image}",
            "Check that the tag exists, and that the execution role of {definition} may pull it."),
    EFS_DENIED("efs-denied", Kind.MAY_HEAL, inOrder(EFS, "access denied by server|operation not permitted|permission denied"),
            "Tasks may not mount EFS",
            "Allow elasticfilesystem:ClientMount in the file system's policy, or for the task role of {definition} with IAM authorization on."),
    ENV_FILE_DENIED("env-file-denied", Kind.MAY_HEAL,
            inOrder(ENV_FILE, "access ?denied|not authorized|forbidden:|403 forbidden|status( ?code)?:? 403"),
            "Tasks may not read an environment file",
            "Allow the execution role of {definition} s3:GetObject on it and s3:GetBucketLocation on its bucket. Check too that the file exists, since S3 can answer a missing one with a denial."),

    // Something is missing or wrong, and will be so for every task.
    IMAGE_MALFORMED("image-malformed", Kind.PERMANENT,
            "failed to normalize image|invalid reference format|(not|to) parse (image )?reference|invalid checksum digest"
                    + "|repository name must ",
            "Image {image} is not a valid image reference",
            "Correct Image in {definition} to the form REGISTRY/REPOSITORY:TAG."),
    IMAGE_PLATFORM("wrong-image-platform", Kind.PERMANENT,
            "descriptor (for|matching) platform|no matching manifest for",
            "Image {image} is not built for this platform",
            "Build it for that platform, or change RuntimePlatform in {definition}."),
    IMAGE_FORMAT("wrong-image-format", Kind.PERMANENT, "no processor for media-type",
            "Image {image} is in a format that ECS cannot unpack",
            "Push it again without attestations, for example with --provenance=false."),
    IMAGE_NOT_FOUND("image-not-found", Kind.PERMANENT, inOrder("cannotpull", "not found|manifest unknown"),
            "Image {image} does not exist", "Push that tag, or correct Image in {definition}."),
    SECRET_KEY_MISSING("secret-key-missing", Kind.PERMANENT, "did not contain json key",
            "A secret lacks a key that {definition} asks for", "Add the key to the secret, or correct ValueFrom."),
    SECRET_NOT_JSON("secret-not-json", Kind.PERMANENT, inOrder("secret from asm", "invalid character"),
            "A secret that {definition} reads by key is not JSON",
            "Store it as a JSON object, or drop the key from ValueFrom."),
    SECRET_NOT_FOUND("secret-not-found", Kind.PERMANENT, "can't find the specified secret",
            "A secret that {definition} asks for does not exist", "Create it, or correct ValueFrom."),
    PARAMETER_NOT_FOUND("parameter-not-found", Kind.PERMANENT, "invalid (ssm )?parameters:",
            "A parameter that {definition} asks for does not exist", "Create it, or correct ValueFrom."),
    LOG_GROUP_NOT_FOUND("log-group-not-found", Kind.PERMANENT, "log group does not exist",
            "Log group {logGroup} does not exist",
            "Create it before the service, or set awslogs-create-group in {definition}."),
    MEMORY_TOO_LOW("memory-too-low", Kind.PERMANENT, "init was oom-killed",
            "Container {container} has too little memory to start", "Raise the memory of {definition}."),
    ENTRY_POINT_NOT_FOUND("entry-point-not-found", Kind.PERMANENT,
            "executable file not found|no command specified|" + inOrder(EXEC, "no such file"),
            "The command of container {container} is not in its image",
            "Correct EntryPoint or Command in {definition}."),
    ENTRY_POINT_NOT_EXECUTABLE("entry-point-not-executable", Kind.PERMANENT, inOrder(EXEC, "permission den|is a directory"),
            "The command of container {container} is not executable",
            "Make the file executable for the container's user (chmod +x), or correct EntryPoint or Command in {definition}."),
    EXECUTABLE_FORMAT("wrong-executable-format", Kind.PERMANENT, "exec format error",
            "The command of container {container} cannot run on this platform",
            "The image is probably built for another architecture: rebuild it, or change RuntimePlatform in {definition}. A script also needs a #! line."),
    EFS_PATH_NOT_FOUND("efs-path-not-found", Kind.PERMANENT, inOrder("efs utils", "no such file or directory"),
            "An EFS directory does not exist", "Create it, or correct RootDirectory in {definition}."),
    TASK_OVER_QUOTA("task-over-quota", Kind.PERMANENT, "configuration is above your limit",
            "The task is larger than the account's quota",
            "Lower the CPU or memory of {definition}, or ask for a higher quota."),
    NO_ROOM_TO_ROLL("no-room-to-roll", Kind.PERMANENT, "unable to stop or start tasks during a deployment",
            "ECS may neither add a task nor stop one", "Raise MaximumPercent or lower MinimumHealthyPercent."),

    // Tasks cannot be placed. A new instance, or a little time, could change that.
    NO_INSTANCES("no-instances", Kind.PLACEMENT,
            "no container instances were found|contains no container instances|empty capacity provider|no active instances",
            "There is no container instance to run tasks on",
            "Check that the instances start, reach ECS and name this cluster in ecs.config."),
    AGENT_DISCONNECTED("agent-disconnected", Kind.PLACEMENT,
            "doesn't have the agent connected|taskfailedtostart: agent|waiting for amazon ecs agent",
            "The ECS agent on the instances is not connected", "Check the agent's log and its route to ECS."),
    CONSTRAINT_UNMET("constraint-unmet", Kind.PLACEMENT,
            "missing an attribute|taskfailedtostart: (attribute|location)|placement constraint",
            "No instance has what the task asks for",
            "Compare the constraints and required attributes of {definition} with the instances."),
    NO_ROOM("no-room-on-instances", Kind.PLACEMENT,
            "has insufficient|resource:(cpu|memory|gpu|eni|ports)|already using a port|no container instance met",
            "No instance has room for the task",
            "Add instances, ask for less in {definition}, or lower MinimumHealthyPercent so that old tasks make way."),
    FARGATE_CAPACITY("fargate-capacity", Kind.PLACEMENT, "capacity is unavailable",
            "Fargate has no capacity to give", "Add subnets in other zones, or add FARGATE to a Spot-only strategy."),
    FARGATE_QUOTA("fargate-quota", Kind.PLACEMENT, "reached the limit on the number of",
            "The account has reached a Fargate quota", "Ask for a higher quota, or run fewer tasks."),
    PROVISIONING_LIMIT("provisioning-limit", Kind.PLACEMENT, "provisioning capacity limit",
            "The cluster has too many tasks that are waiting for capacity",
            "Add capacity so that they can start, or start fewer tasks at a time."),

    // Other failures to start.
    ENV_FILE_NOT_FOUND("env-file-not-found", Kind.MAY_HEAL,
            inOrder(ENV_FILE, "nosuch(key|bucket)|not ?found|does not exist|status( ?code)?:? 404"),
            "An environment file that {definition} asks for does not exist",
            "Upload it to S3 before the service is deployed, or correct EnvironmentFiles."),
    ENV_FILE_FAILED("env-file-failed", Kind.MAY_HEAL, ENV_FILE,
            "Tasks cannot fetch an environment file",
            "Check that it exists, that the execution role of {definition} has s3:GetObject on it, and that the subnets can reach S3."),
    REGISTRY_RATE_LIMIT("registry-rate-limit", Kind.MAY_HEAL,
            "toomanyrequests|" + inOrder("cannotpull", "rate exceeded|too many requests"),
            "The registry is limiting pulls of image {image}", "Authenticate to it, or copy the image to ECR."),
    EFS_UNREACHABLE("efs-mount-failed", Kind.MAY_HEAL, EFS,
            "Tasks cannot mount EFS",
            "Check for a mount target in each zone, and that its security group admits port 2049."),
    SUBNET_FULL("subnet-full", Kind.MAY_HEAL, "insufficientfreeaddresses",
            "A subnet has no free addresses", "Use larger subnets, or more of them."),
    NETWORK_INTERFACE("network-interface-timeout", Kind.MAY_HEAL, "network interface provisioning",
            "Tasks' network interfaces are not coming up",
            "Check the subnets and the account's quota of network interfaces."),
    TARGET_GROUP_IN_OTHER_VPC("target-group-in-other-vpc", Kind.MAY_HEAL,
            "when not within the vpc",
            "Tasks cannot be registered in a target group of another VPC",
            "Give the target group and the tasks' subnets the same VPC."),
    DISK_FULL("disk-full", Kind.MAY_HEAL, "no space left on device",
            "There is no disk space for image {image}",
            "Give the tasks or instances more storage, or shrink the image."),

    // ECS lacks something that the service needs. Only an event says so.
    TARGET_GROUP_NOT_FOUND("target-group-not-found", Kind.MISCONFIGURED, "target group is not found",
            "The service's target group does not exist", "Create it again, or correct TargetGroupArn in LoadBalancers."),
    TARGET_GROUP_NOT_ASSOCIATED("target-group-not-associated", Kind.MISCONFIGURED,
            "does not have an associated load balancer",
            "The service's target group has no load balancer",
            "Add a listener or rule that forwards to it, and name that in the service's DependsOn."),
    SERVICE_ROLE_DENIED("service-role-denied", Kind.MISCONFIGURED, "iam permissions polic(y has|ies have) been misconfigured",
            "The service's role lacks permissions that ECS needs",
            "Restore the policies of the service's Role, or of the service-linked role AWSServiceRoleForECS."),
    SERVICE_ROLE_NOT_ASSUMABLE("service-role-not-assumable", Kind.MISCONFIGURED, "iam trust relationships? ha(s|ve) been misconfigured",
            "ECS cannot assume the service's role", "Let ecs.amazonaws.com assume it in its trust policy."),

    // ECS says why it is slow. No task has failed for these.
    TASKS_PROTECTED("tasks-protected", Kind.NOTICE, "under protection|protected task",
            "Scale-in protection keeps old tasks running",
            "Wait until it expires, or end it with UpdateTaskProtection."),
    TARGET_NOT_FOUND("target-not-found", Kind.NOTICE, "target is not found",
            "A task is missing from its target group",
            "Check that nothing else deregisters the targets, and that LoadBalancers names the right container and port."),
    SCHEDULER_THROTTLED("scheduler-throttled", Kind.NOTICE, "operations are being throttled",
            "ECS's scheduler is being throttled",
            "Deploy fewer services at a time, or ask for higher API rate limits."),
    LAUNCH_BACKOFF("launch-backoff", Kind.NOTICE, "unable to consistently start tasks",
            "ECS is backing off after failed launches", "Look at the service's stopped tasks."),
    TASKS_NOT_LAUNCHED("tasks-not-launched", Kind.NOTICE, "could not launch \\d+ task",
            "ECS could not launch some of the tasks", "Look at the service's other events and its stopped tasks."),

    // Tasks that ran, in whole or in part.
    OUT_OF_MEMORY("out-of-memory", Kind.CRASH, "outofmemory",
            "Container {container} keeps crashing", "Raise the memory of {definition}."),
    TARGET_UNHEALTHY("target-unhealthy", Kind.CRASH, "failed elb health checks|is unhealthy in",
            "Tasks keep failing the load balancer's health checks",
            "Check the health check's path, port and security groups, or raise HealthCheckGracePeriodSeconds."),
    CONTAINER_UNHEALTHY("container-unhealthy", Kind.CRASH, "failed container health checks|due to an unhealthy status",
            "Container {container} keeps failing its health check",
            "Check the HealthCheck command in {definition}, or raise its StartPeriod."),
    DEPENDENCY_UNMET("dependency-unmet", Kind.MAY_HEAL, "container ordering dependency",
            "Container {container} keeps the others from starting",
            "Look at that container's log, and at the DependsOn that names it in {definition}."),
    EXITED("container-exited", Kind.CRASH, "essential container in task exited",
            "Container {container} keeps crashing",
            "Look at the container's log, or set Convergence.LogLines to see it here."),

    // The rest have no pattern. They are recognised by an exit code, by elimination, by a live check or by the gate.
    COMPLETED("container-completed", Kind.CRASH, null,
            "Container {container} keeps finishing",
            "A service restarts a task that ends. If it is meant to end, set Convergence.AllowCompletion."),
    PROXY_UNHEALTHY("service-connect-unhealthy", Kind.CRASH, null,
            "The Service Connect proxy {container} is not healthy",
            "Check ServiceConnectConfiguration and the proxy's log, that tasks can reach ECS, and that they have CPU and memory to spare."),
    HEALTH_PORT_UNMAPPED("health-port-unmapped", Kind.CRASH,
            null,
            "The load balancer checks a port that the tasks do not map",
            "Set HealthCheckPort to traffic-port, or to a port that the task maps."),
    ZONE_NOT_ENABLED("zone-not-enabled", Kind.CRASH,
            null,
            "The load balancer is not in the tasks' Availability Zones",
            "Give it a subnet in each zone that tasks run in."),
    UNKNOWN("unrecognised", Kind.MAY_HEAL, null,
            "Tasks keep failing", "Look at the service's stopped tasks and events."),
    NO_CAPACITY_CHOSEN("no-capacity-chosen", Kind.PLACEMENT, null,
            "The service has no LaunchType and no CapacityProviderStrategy, and its cluster has no default strategy and no container instances",
            "Set LaunchType: FARGATE or a CapacityProviderStrategy, give the cluster a DefaultCapacityProviderStrategy, or add instances."),
    STUCK_DRAINING("stuck-draining", Kind.STALL, null,
            "The new tasks are running, but the old ones are stuck draining",
            "Check that the target groups and the service's role still exist."),
    STALLED("stalled", Kind.STALL, null,
            "The rollout is stuck", "Look at the service's tasks and events, or raise Convergence.StallSeconds."),

    // A pre-deploy task ended without an exit code that decides.
    PRE_DEPLOY_TIMED_OUT("pre-deploy-timed-out", Kind.PRE_DEPLOY, null,
            "The pre-deploy task ran out of time, and was stopped",
            "Check what it left half done. If it needs longer, raise PreDeployTask.TimeoutSeconds."),
    PRE_DEPLOY_INTERRUPTED("pre-deploy-interrupted", Kind.PRE_DEPLOY, null,
            "The pre-deploy task was stopped before its command had ended",
            "Check what it left half done, and deploy again."),
    PRE_DEPLOY_OUTCOME_UNKNOWN("pre-deploy-outcome-unknown", Kind.PRE_DEPLOY, null,
            "The outcome of the pre-deploy task is unknown",
            "Its command may have run, so it was not run again. Check what it did before you deploy again.");
    // spotless:on

    public enum Kind {
        /** Fails the rollout at once if none of its tasks has run, and is a strike otherwise. */
        PERMANENT,
        /** A task could not start, but the next one might. This is a strike. */
        MAY_HEAL,
        /** A task ran and then failed. This is a strike. */
        CRASH,
        /** Fails the rollout after the placement grace. */
        PLACEMENT,
        /** ECS lacks something that the service needs. Fails the rollout if that outlasts the grace. */
        MISCONFIGURED,
        /** Explains a wait, or a stall that has no other cause. It fails nothing by itself. */
        NOTICE,
        /** The rollout makes no progress, and no task or event says why. */
        STALL,
        /** Fails the rollout at once if it is about our deployment. */
        ECS_VERDICT,
        /** Ends the operation that ran a pre-deploy task. */
        PRE_DEPLOY,
        /** Is ignored. */
        BENIGN
    }

    private final String code;
    private final Kind kind;
    private final String headline;
    private final String fix;

    @Getter(AccessLevel.NONE)
    private final Pattern pattern;

    Cause(String code, Kind kind, String pattern, String headline, String fix) {
        this.code = code;
        this.kind = kind;
        this.pattern = pattern == null ? null : Pattern.compile(pattern, Pattern.DOTALL);
        this.headline = headline;
        this.fix = fix;
    }

    /** The first row that the text matches. */
    public static Cause of(String text) {
        String lower = CausePatterns.toMatch(text);
        return Arrays.stream(values())
                .filter(cause ->
                        cause.pattern != null && cause.pattern.matcher(lower).find())
                .findFirst()
                .orElse(UNKNOWN);
    }

    /** The first row that any of the texts matches. */
    public static Cause ofAny(List<String> texts) {
        return texts.stream().map(Cause::of).min(Comparator.naturalOrder()).orElse(UNKNOWN);
    }

    public static Optional<Cause> withCode(String code) {
        return Arrays.stream(values()).filter(cause -> cause.code.equals(code)).findFirst();
    }

    /** The cause that ECS's words give for this one. They differ where only a live check can tell more. */
    public Cause shownAs() {
        return this == HEALTH_PORT_UNMAPPED || this == ZONE_NOT_ENABLED ? TARGET_UNHEALTHY : this;
    }

    /** Whether it is permanent only until something is created or filled in, as another resource of a stack can do. */
    public boolean isSomethingMissing() {
        return switch (this) {
            case IMAGE_NOT_FOUND,
                    SECRET_KEY_MISSING,
                    SECRET_NOT_JSON,
                    SECRET_NOT_FOUND,
                    PARAMETER_NOT_FOUND,
                    LOG_GROUP_NOT_FOUND,
                    EFS_PATH_NOT_FOUND -> true;
            default -> false;
        };
    }

    /** Whether only a capacity provider that launches instances by itself can give this cause. */
    public boolean impliesManagedScaling() {
        return switch (this) {
            case INSTANCE_CAPACITY,
                    INSTANCE_SPOT_QUOTA,
                    INSTANCE_QUOTA,
                    INSTANCE_LAUNCH_DENIED,
                    INSTANCE_LAUNCH_FAILED -> true;
            default -> false;
        };
    }

    boolean namesContainer() {
        return headline.contains("{container}");
    }

    /** Whether a task that stopped for this cause counts as a failed task. */
    public boolean isStrike() {
        return kind == Kind.PERMANENT || kind == Kind.MAY_HEAL || kind == Kind.CRASH;
    }
}
