package steady.ecs.core.model;

import java.util.Map;

/** Names and ARNs, which ECS takes interchangeably. */
public final class Arns {
    private static final Map<String, String> PARTITION_BY_REGION_PREFIX = Map.of(
            "cn-", "aws-cn",
            "us-gov-", "aws-us-gov",
            "us-iso-", "aws-iso",
            "us-isob-", "aws-iso-b",
            "eu-isoe-", "aws-iso-e",
            "us-isof-", "aws-iso-f",
            "eusc-", "aws-eusc");

    public static boolean isArn(String text) {
        return text.startsWith("arn:");
    }

    /** The last part of an ARN, such as a cluster's name, a task's id or family:revision. A name stays as it is. */
    public static String nameOf(String nameOrArn) {
        return nameOrArn.substring(nameOrArn.lastIndexOf('/') + 1);
    }

    /** Whether a service's ARN has the old format, service/NAME, which names no cluster and cannot be tagged. */
    public static boolean isShortServiceArn(String arn) {
        return arn.matches("arn:[^:]+:ecs:[^:]+:[^:]+:service/[^/]+");
    }

    /** The ARN that ECS will give a resource. The SDK can look a partition up too, but loads hundreds of classes for it. */
    public static String ecs(String region, String account, String resource) {
        String partition = PARTITION_BY_REGION_PREFIX.entrySet().stream()
                .filter(entry -> region.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("aws");
        return String.join(":", "arn", partition, "ecs", region, account, resource);
    }
}
