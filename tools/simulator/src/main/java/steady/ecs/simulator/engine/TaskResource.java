package steady.ecs.simulator.engine;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.SurroundingsFault.Destination;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/**
 * An image, secret, parameter, log group, file or file system that a task fetches or uses while it starts.
 *
 * @param name as the task definition gives it
 * @param arn as IAM names it
 */
record TaskResource(String container, String name, String arn) {
    private static final Pattern ECR_IMAGE =
            Pattern.compile("(\\d{12})\\.dkr[.-]ecr[^.]*\\.([^.]+)\\.[^/]+/([^:@]+).*");
    private static final Pattern IMAGE = Pattern.compile("(?s)(?:([^/]*[.:][^/]*)/)?([^:@]*)(?::([^@]*))?(?:@(.*))?");
    private static final Pattern SECRET = Pattern.compile("arn:[^:]*:secretsmanager:[^:]*:[^:]*:secret:[^:]*");

    /** The resource with this ARN or name, or else the task's first at the destination. A stand-in lets a fault name one. */
    static TaskResource at(Destination destination, TaskDefinition definition, Optional<String> arn) {
        List<TaskResource> all = all(destination, definition).toList();
        return all.stream()
                .filter(resource -> arn.filter(resource::isNamedBy).isPresent())
                .findFirst()
                .or(() -> all.stream().findFirst())
                .orElseGet(() -> of(destination, definition.mainContainer(), standIn(destination, definition)));
    }

    static boolean isSecret(String valueFrom) {
        return SECRET.matcher(valueFrom).lookingAt();
    }

    static boolean isEcrImage(String image) {
        return ECR_IMAGE.matcher(image).matches();
    }

    /** Docker takes a first segment with a capital for a registry's host, and a tag may have capitals too. */
    static boolean hasUpperCaseRepository(String image) {
        String repository = image.replaceFirst("^[^/]*/", "").replaceFirst("[:@].*", "");
        return !repository.equals(repository.toLowerCase(Locale.ROOT));
    }

    String region() {
        String[] parts = arn.split(":", -1);
        return parts.length > 3 && !parts[3].isEmpty() ? parts[3] : Arns.REGION;
    }

    /** The host that serves this image. */
    String registry() {
        return imagePart(1).orElse("registry-1.docker.io");
    }

    String manifestUrl() {
        String repository = imagePart(2).orElse(name);
        String library = imagePart(1).isEmpty() && !repository.contains("/") ? "library/" : "";
        return "https://" + registry() + "/v2/" + library + repository + "/manifests/"
                + imagePart(4).or(() -> imagePart(3)).orElse("latest");
    }

    private Optional<String> imagePart(int group) {
        return Optional.of(IMAGE.matcher(name)).filter(Matcher::matches).map(parts -> parts.group(group));
    }

    /** A log stream's ARN extends its group's, and a secret's full ARN the one without its suffix. */
    private boolean isNamedBy(String other) {
        return other.equals(name)
                || other.equals(arn)
                || other.startsWith(arn + ":")
                || other.matches(Pattern.quote(arn) + "-.{6}");
    }

    private static Stream<TaskResource> all(Destination destination, TaskDefinition definition) {
        Function<ContainerDefinition, Stream<String>> names = container -> switch (destination) {
            case SECRETS_MANAGER -> container.secrets().filter(TaskResource::isSecret);
            case SSM -> container.secrets().filter(valueFrom -> !isSecret(valueFrom));
            case ECR_API, IMAGE_LAYERS -> Stream.of(container.image()).filter(TaskResource::isEcrImage);
            case REGISTRY -> Stream.of(container.image());
            case ENVIRONMENT_FILES -> Json.textsAt(container.json(), "environmentFiles.value").stream();
            case EFS -> Json.textsAt(definition.json, "volumes.efsVolumeConfiguration.fileSystemId").stream();
            case LOGS -> container.awslogs("group").stream();
        };
        return definition
                .containers()
                .sorted((one, other) -> Boolean.compare(other.essential(), one.essential()))
                .flatMap(container -> names.apply(container).map(name -> of(destination, container, name)));
    }

    private static TaskResource of(Destination destination, ContainerDefinition container, String name) {
        String arn =
                switch (destination) {
                    case SECRETS_MANAGER ->
                        SECRET.matcher(name).results().findFirst().orElseThrow().group();
                    case SSM -> Arns.isArn(name) ? name : Arns.of("ssm", "parameter/" + name.replaceFirst("^/", ""));
                    case ECR_API, IMAGE_LAYERS, REGISTRY ->
                        ECR_IMAGE.matcher(name).replaceFirst("arn:aws:ecr:$2:$1:repository/$3");
                    case ENVIRONMENT_FILES -> name;
                    case EFS -> Arns.of("elasticfilesystem", "file-system/" + name);
                    case LOGS ->
                        "arn:aws:logs:" + container.awslogs("region").orElse(Arns.REGION) + ":" + Arns.ACCOUNT
                                + ":log-group:" + name;
                };
        return new TaskResource(container.name(), name, arn);
    }

    private static String standIn(Destination destination, TaskDefinition definition) {
        return switch (destination) {
            case SECRETS_MANAGER -> Arns.of("secretsmanager", "secret:stand-in-AbCdEf");
            case SSM, LOGS -> "/stand-in";
            case ECR_API, IMAGE_LAYERS, REGISTRY -> definition.mainContainer().image();
            case ENVIRONMENT_FILES -> "arn:aws:s3:::stand-in/stand-in.env";
            case EFS -> "fs-01234567";
        };
    }
}
