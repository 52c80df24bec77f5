package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.Request;
import steady.ecs.core.check.surroundings.Need;
import steady.ecs.core.check.surroundings.Surroundings;

/** Turns what a task definition needs into the requests that ECS makes for it. */
record Permissions(Surroundings surroundings) {
    /** Stands for the id of a task or a container, with which the name of a log stream ends. */
    private static final Text TASK_ID = Text.generated("task", "*");

    List<Permission> of(Need need) {
        return switch (need.kind()) {
            case ECR_IMAGE -> ofPull(need, need.repositoryArn());
            case PUBLIC_IMAGE -> ofOtherImage(need);
            case LOGS -> ofLogs(need);
            case SECRET, PARAMETER -> new SecretPermissions(surroundings, need).all();
            case ENV_FILE -> ofEnvironmentFile(need);
        };
    }

    /** The ARN of the group that a container logs to, without the closing {@code :*}. */
    Text logGroup(Need need) {
        Text region = need.region().equals(Text.EMPTY) ? surroundings.region() : need.region();
        String name = need.subject().text().encoded();
        return Arns.of("logs", region, surroundings.account(), "log-group:" + name);
    }

    static Answer createsLogGroup(Need need) {
        return logOption(need, "awslogs-create-group").isTrue(false);
    }

    /** An image whose registry is unknown may be in ECR. */
    private List<Permission> ofOtherImage(Need need) {
        Text registry = Arns.before(need.subject().text(), "/");
        if (need.applies().isYes() || registry.isKnown()) {
            return List.of();
        }
        String name = Text.unknown("repository", registry.toString(), registry.needs())
                .encoded();
        return ofPull(need, Arns.of("ecr", surroundings.region(), surroundings.account(), "repository/" + name));
    }

    private static List<Permission> ofPull(Need need, Text repository) {
        String token = "ecr:GetAuthorizationToken";
        Map<String, Text> context = Arns.region(repository)
                .map(region -> Map.of("aws:RequestedRegion", region))
                .orElse(Map.of());
        return List.of(
                Permission.of(RoleRule.IMAGE_DENIED, need, new Request(token, new Text("*"), context))
                        .orMistakenFor(token, repository, token + " works only with Resource: \"*\"."),
                Permission.of(RoleRule.IMAGE_DENIED, need, new Request("ecr:BatchGetImage", repository)),
                Permission.of(RoleRule.IMAGE_DENIED, need, new Request("ecr:GetDownloadUrlForLayer", repository)));
    }

    private List<Permission> ofLogs(Need need) {
        if (need.subject().isAbsent() || need.subject().text().encoded().startsWith("arn:")) {
            return List.of();
        }
        Text group = logGroup(need);
        Value prefix = logOption(need, "awslogs-stream-prefix");
        String folder = prefix.isAbsent()
                ? ""
                : prefix.text().encoded() + "/"
                        + need.container().get("Name").text().encoded() + "/";
        Text stream = new Text(group.encoded() + ":log-stream:" + folder + TASK_ID.encoded());
        String create = "logs:CreateLogStream";
        List<Permission> permissions = new ArrayList<>(List.of(
                Permission.of(RoleRule.LOGS_DENIED, need, new Request(create, stream))
                        .orMistakenFor(create, group, "A log group's ARN covers its streams only with :* at its end."),
                Permission.of(RoleRule.LOGS_DENIED, need, new Request("logs:PutLogEvents", stream))
                        .withStopsTask(false)));
        // The driver creates the group only if it is missing, and one that is not described may exist.
        if (!createsLogGroup(need).isNo()
                && surroundings.iam().resource(group).known().isEmpty()) {
            Request[] forms = Stream.of("", ":log-stream:")
                    .map(end -> new Request("logs:CreateLogGroup", new Text(group.encoded() + end)))
                    .toArray(Request[]::new);
            permissions.add(Permission.of(RoleRule.LOGS_DENIED, need, forms)
                    .withApplies(need.applies().and(createsLogGroup(need)))
                    .withStopsTask(false));
        }
        return permissions;
    }

    private static List<Permission> ofEnvironmentFile(Need need) {
        Text file = need.subject().text();
        Text bucket = Arns.before(file, "/");
        if (bucket.equals(file)) {
            return file.isKnown()
                    ? List.of()
                    : List.of(Permission.unknown(
                            RoleRule.ENV_FILE_DENIED, need, need.subject().unknown()));
        }
        return List.of(
                Permission.of(RoleRule.ENV_FILE_DENIED, need, new Request("s3:GetObject", file))
                        .orMistakenFor("s3:GetObject", bucket, "A bucket's ARN does not cover its objects."),
                Permission.of(RoleRule.ENV_FILE_DENIED, need, new Request("s3:GetBucketLocation", bucket))
                        .orMistakenFor("s3:GetBucketLocation", file, "An object's ARN does not cover its bucket."));
    }

    private static Value logOption(Need need, String name) {
        return need.container().get("LogConfiguration", "Options", name);
    }
}
