package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.ValueLimit.atLeast;
import static steady.ecs.core.check.rules.ValueLimit.like;
import static steady.ecs.core.check.rules.ValueLimit.madeOf;
import static steady.ecs.core.check.rules.ValueLimit.mostItems;
import static steady.ecs.core.check.rules.ValueLimit.oneOf;
import static steady.ecs.core.check.rules.ValueLimit.range;
import static steady.ecs.core.check.rules.ValueLimit.required;

import java.util.List;
import java.util.stream.Stream;

/** The ranges, choices, formats and required members of ECS's settings, from its API reference. */
final class ValueLimits {
    private static final String CONTAINER = "ContainerDefinitions.";
    private static final String DEPLOYMENT = "DeploymentConfiguration.";
    private static final String AWSVPC = "NetworkConfiguration.AwsvpcConfiguration";
    private static final String CONNECT = "ServiceConnectConfiguration.";
    private static final String EBS = "VolumeConfigurations.ManagedEBSVolume";
    private static final String EXEC = "Configuration.ExecuteCommandConfiguration.";
    private static final int LAST_PORT = 65_535;
    private static final int MINUTES_IN_A_DAY = 1440;

    static final List<ValueLimit> TASK_DEFINITION = withTags(
            name("Family"),
            oneOf("NetworkMode", "awsvpc", "bridge", "host", "none", "default"),
            oneOf("RequiresCompatibilities", "EC2", "FARGATE", "EXTERNAL", "MANAGED_INSTANCES"),
            oneOf("IpcMode", "host", "task", "none"),
            oneOf("PidMode", "host", "task"),
            oneOf("PlacementConstraints.Type", "memberOf"),
            oneOf("RuntimePlatform.CpuArchitecture", "X86_64", "ARM64"),
            range("EphemeralStorage.SizeInGiB", 21, 200),
            required("Volumes.EFSVolumeConfiguration", "FilesystemId"),
            mostItems("", "ContainerDefinitions", 10),
            required("ContainerDefinitions", "Name", "Image"),
            name(CONTAINER + "Name"),
            range(CONTAINER + "PortMappings.ContainerPort", 0, LAST_PORT),
            range(CONTAINER + "PortMappings.HostPort", 0, LAST_PORT),
            oneOf(CONTAINER + "PortMappings.Protocol", "tcp", "udp", "TCP", "UDP"),
            oneOf(CONTAINER + "PortMappings.AppProtocol", "http", "http2", "grpc"),
            oneOf(CONTAINER + "DependsOn.Condition", "START", "HEALTHY", "COMPLETE", "SUCCESS"),
            oneOf(CONTAINER + "EnvironmentFiles.Type", "s3"),
            oneOf(CONTAINER + "FirelensConfiguration.Type", "fluentbit", "fluentd"),
            required(CONTAINER + "Secrets", "Name", "ValueFrom"),
            required(CONTAINER + "LogConfiguration", "LogDriver"),
            required(CONTAINER + "HealthCheck", "Command"),
            range(CONTAINER + "HealthCheck.Interval", 5, 300),
            // The sources disagree on the longest timeout.
            atLeast(CONTAINER + "HealthCheck.Timeout", 2),
            range(CONTAINER + "HealthCheck.Retries", 1, 10),
            range(CONTAINER + "HealthCheck.StartPeriod", 0, 300));

    static final List<ValueLimit> SERVICE = withTags(
            name("ServiceName"),
            atLeast("DesiredCount", 0),
            atLeast("HealthCheckGracePeriodSeconds", 0),
            oneOf("LaunchType", "EC2", "FARGATE", "EXTERNAL", "MANAGED_INSTANCES"),
            oneOf("SchedulingStrategy", "REPLICA", "DAEMON"),
            oneOf("PropagateTags", "SERVICE", "TASK_DEFINITION", "NONE"),
            oneOf("AvailabilityZoneRebalancing", "ENABLED", "DISABLED"),
            oneOf("DeploymentController.Type", "ECS", "CODE_DEPLOY", "EXTERNAL"),
            oneOf("PlacementConstraints.Type", "distinctInstance", "memberOf"),
            oneOf("PlacementStrategies.Type", "binpack", "random", "spread"),
            required("PlacementConstraints", "Type"),
            required("PlacementStrategies", "Type"),
            range("CapacityProviderStrategy.Base", 0, 100_000),
            range("CapacityProviderStrategy.Weight", 0, 1000),
            mostItems("", "CapacityProviderStrategy", 20),
            required(AWSVPC, "Subnets"),
            mostItems(AWSVPC, "Subnets", 16),
            mostItems(AWSVPC, "SecurityGroups", 5),
            like(AWSVPC + ".Subnets", "*subnet-*", "a subnet's id"),
            like(AWSVPC + ".SecurityGroups", "*sg-*", "a security group's id"),
            oneOf(AWSVPC + ".AssignPublicIp", "ENABLED", "DISABLED"),
            like("LoadBalancers.TargetGroupArn", "arn:*:targetgroup/*", "a target group's ARN"),
            required("LoadBalancers.AdvancedConfiguration", "AlternateTargetGroupArn"),
            roleArn("LoadBalancers.AdvancedConfiguration.RoleArn"),
            range(DEPLOYMENT + "MinimumHealthyPercent", 0, 100),
            atLeast(DEPLOYMENT + "MaximumPercent", 100),
            oneOf(DEPLOYMENT + "Strategy", "ROLLING", "BLUE_GREEN", "LINEAR", "CANARY"),
            range(DEPLOYMENT + "BakeTimeInMinutes", 0, MINUTES_IN_A_DAY),
            range(DEPLOYMENT + "CanaryConfiguration.CanaryBakeTimeInMinutes", 0, MINUTES_IN_A_DAY),
            range(DEPLOYMENT + "LinearConfiguration.StepBakeTimeInMinutes", 0, MINUTES_IN_A_DAY),
            range(DEPLOYMENT + "LinearConfiguration.StepPercent", 3, 100),
            required(DEPLOYMENT + "DeploymentCircuitBreaker", "Enable", "Rollback"),
            required(DEPLOYMENT + "Alarms", "Enable", "Rollback"),
            required(DEPLOYMENT + "LifecycleHooks", "LifecycleStages"),
            roleArn(DEPLOYMENT + "LifecycleHooks.RoleArn"),
            required("ServiceConnectConfiguration", "Enabled"),
            required(CONNECT + "Services", "PortName"),
            range(CONNECT + "Services.ClientAliases.Port", 0, LAST_PORT),
            range(CONNECT + "Services.IngressPortOverride", 0, LAST_PORT),
            atLeast(CONNECT + "Services.Timeout.IdleTimeoutSeconds", 0),
            atLeast(CONNECT + "Services.Timeout.PerRequestTimeoutSeconds", 0),
            roleArn(CONNECT + "Services.Tls.RoleArn"),
            required("VpcLatticeConfigurations", "RoleArn", "TargetGroupArn", "PortName"),
            roleArn("VpcLatticeConfigurations.RoleArn"),
            required(EBS, "RoleArn"),
            roleArn(EBS + ".RoleArn"),
            kmsKey(EBS + ".KmsKeyId"),
            oneOf(EBS + ".FilesystemType", "ext3", "ext4", "xfs", "ntfs"),
            oneOf(EBS + ".TagSpecifications.ResourceType", "volume"));

    static final List<ValueLimit> CLUSTER = withTags(
            name("ClusterName"),
            range("DefaultCapacityProviderStrategy.Base", 0, 100_000),
            range("DefaultCapacityProviderStrategy.Weight", 0, 1000),
            oneOf(EXEC + "Logging", "NONE", "DEFAULT", "OVERRIDE"),
            madeOf(
                            EXEC + "LogConfiguration.S3BucketName",
                            "a-z0-9.\\-",
                            "lower-case letters, digits, dots and hyphens",
                            63)
                    .asWarning(),
            kmsKey(EXEC + "KmsKeyId"),
            kmsKey("Configuration.ManagedStorageConfiguration.KmsKeyId"));

    private ValueLimits() {}

    private static ValueLimit name(String path) {
        return madeOf(path, "\\w\\-", "letters, digits, hyphens and underscores", 255);
    }

    private static ValueLimit roleArn(String path) {
        return like(path, "arn:*:role/*", "a role's ARN").asWarning();
    }

    private static ValueLimit kmsKey(String path) {
        return madeOf(path, "\\w:/\\-", "the characters of a key's id, ARN or alias", 2048)
                .asWarning();
    }

    private static List<ValueLimit> withTags(ValueLimit... limits) {
        String characters = "\\p{L}\\p{Z}\\p{N}_.:/=+@\\-";
        String words = "letters, digits, spaces and _ . : / = + - @";
        Stream<ValueLimit> ofTags = Stream.of(
                mostItems("", "Tags", 50),
                madeOf("Tags.Key", characters, words, 128),
                madeOf("Tags.Value", characters, words, 256));
        return Stream.concat(Stream.of(limits), ofTags).toList();
    }
}
