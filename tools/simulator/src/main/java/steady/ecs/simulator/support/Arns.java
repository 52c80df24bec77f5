package steady.ecs.simulator.support;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** The one account number and Region that every simulated account shows, and ARNs within them. */
public final class Arns {
    public static final String ACCOUNT = "123456789012";
    public static final String REGION = "us-east-1";
    public static final String CALLER = "arn:aws:sts::" + ACCOUNT + ":assumed-role/deployer/session";

    public static String of(String service, String resource) {
        return "arn:aws:" + service + ":" + REGION + ":" + ACCOUNT + ":" + resource;
    }

    public static String ecs(String... path) {
        return of("ecs", String.join("/", path));
    }

    /** The id of an account's stack, given how many stacks came before it. */
    public static String stack(String name, int serial) {
        return of("cloudformation", "stack/" + name + "/" + new UUID(0x4000, Long.MIN_VALUE + serial));
    }

    public static String role(String nameOrArn) {
        return isArn(nameOrArn) ? nameOrArn : "arn:aws:iam::" + ACCOUNT + ":role/" + nameOrArn.replaceFirst("^/", "");
    }

    /** The Cloud Map namespace of this name. */
    public static String namespace(String nameOrArn) {
        return isArn(nameOrArn)
                ? nameOrArn
                : of("servicediscovery", "namespace/ns-" + digest(nameOrArn).substring(0, 16));
    }

    public static String autoScalingGroup(String name) {
        return of("autoscaling", "autoScalingGroup:" + uuid(name) + ":autoScalingGroupName/" + name);
    }

    public static boolean isArn(String text) {
        return text.startsWith("arn:");
    }

    /** The last segment of an ARN, or the text itself if it is no ARN. */
    public static String name(String nameOrArn) {
        return isArn(nameOrArn) ? nameOrArn.substring(nameOrArn.lastIndexOf('/') + 1) : nameOrArn;
    }

    /** The segments of an ARN's resource, its type first. */
    public static List<String> path(String arn) {
        String[] parts = arn.split(":", 6);
        return List.of(parts[parts.length - 1].split("/", -1));
    }

    /** 32 hex digits that depend only on the text. */
    public static String digest(String text) {
        return uuid(text).toString().replace("-", "");
    }

    private static UUID uuid(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    }
}
