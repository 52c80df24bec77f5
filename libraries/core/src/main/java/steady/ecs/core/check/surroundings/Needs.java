package steady.ecs.core.check.surroundings;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.Need.Kind;

/** Lists what a task definition needs from other services. */
public final class Needs {
    private static final Pattern ECR_HOST = Pattern.compile("[^./]+\\.dkr\\.ecr\\.([^./]+)\\.amazonaws\\.com(\\.cn)?");
    private static final Pattern PUBLIC_HOST =
            Pattern.compile("([\\w-]+\\.)*(docker\\.io|hub\\.docker\\.com|public\\.ecr\\.aws"
                    + "|ghcr\\.io|quay\\.io|gcr\\.io|k8s\\.io|pkg\\.dev|nvcr\\.io|cgr\\.dev|lscr\\.io|mcr\\.microsoft\\.com"
                    + "|registry\\.gitlab\\.com|docker\\.elastic\\.co|redhat\\.(com|io)|datadoghq\\.com)");
    private static final int LONGEST_HOST = 2000;

    private Needs() {}

    /** Empty if the task definition is not known. */
    public static List<Need> of(Surroundings surroundings) {
        boolean onFargate = Capacity.of(surroundings).onFargate().isYes();
        return surroundings
                .taskDefinition()
                .known()
                .map(known -> of(known, onFargate))
                .orElse(List.of());
    }

    public static List<Need> onFargate(Value taskDefinition) {
        return of(taskDefinition, true);
    }

    private static List<Need> of(Value taskDefinition, boolean onFargate) {
        List<Value> containers = taskDefinition.get("ContainerDefinitions").items();
        Set<Text> required = requiredContainers(containers);
        List<Need> needs = new ArrayList<>();
        for (Value container : containers) {
            boolean stopsTask = required.contains(container.get("Name").text());
            needs.add(image(container, stopsTask));
            needs.add(logs(container, stopsTask, onFargate));
            secretsOf(container).forEach(secret -> needs.add(secret(secret, container, Kind.PARAMETER)));
            needs.add(secret(container.get("RepositoryCredentials", "CredentialsParameter"), container, Kind.SECRET));
            for (Value file : container.get("EnvironmentFiles").items()) {
                Value arn = file.get("Value");
                needs.add(new Need(Kind.ENV_FILE, arn, Text.EMPTY, container, arn.isSet(), true));
            }
        }
        return needs.stream().filter(need -> !need.applies().isNo()).toList();
    }

    /** The names of the essential containers, and of those that they wait for. */
    private static Set<Text> requiredContainers(List<Value> containers) {
        Set<Text> required = new HashSet<>();
        List<Value> added = containers.stream()
                .filter(container -> container.get("Essential").isTrue(true).isYes())
                .toList();
        while (!added.isEmpty()) {
            added.forEach(container -> required.add(container.get("Name").text()));
            Set<Text> awaited = new HashSet<>();
            added.stream()
                    .flatMap(container -> container.get("DependsOn").items().stream())
                    .forEach(dependency ->
                            awaited.add(dependency.get("ContainerName").text()));
            awaited.removeAll(required);
            added = containers.stream()
                    .filter(container -> awaited.contains(container.get("Name").text()))
                    .toList();
        }
        return required;
    }

    private static Need image(Value container, boolean stopsTask) {
        Value image = container.get("Image");
        String[] parts = image.text().encoded().strip().split("/", 2);
        String first = parts[0].substring(0, Math.min(parts[0].length(), LONGEST_HOST));
        Matcher ecr = ECR_HOST.matcher(first);
        if (ecr.matches()) {
            return new Need(Kind.ECR_IMAGE, image, new Text(ecr.group(1)), container, Answer.YES, stopsTask);
        }
        Answer isPublic = parts.length == 1 ? isOnDockerHub(first) : isPublicRegistry(first);
        return new Need(
                Kind.PUBLIC_IMAGE, image, Text.EMPTY, container, image.isSet().and(isPublic), stopsTask);
    }

    /** An unknown tag leaves the registry known, but an unknown name may hold a registry. */
    private static Answer isOnDockerHub(String reference) {
        Text name = new Text(reference.split("[:@]", 2)[0]);
        return name.isKnown() ? Answer.YES : Answer.unknown(name.needs());
    }

    /** What comes before the first slash is a host only if it has a dot or a port. Otherwise it is a Docker Hub user. */
    private static Answer isPublicRegistry(String first) {
        Text host = new Text(first);
        if (!host.isKnown()) {
            return Answer.unknown(host.needs());
        }
        boolean isHost = first.contains(".") || first.contains(":") || first.equals("localhost");
        return !isHost || PUBLIC_HOST.matcher(first).matches()
                ? Answer.YES
                : Answer.unknown("the address of registry " + first + ", which may be private");
    }

    private static Need logs(Value container, boolean stopsTask, boolean onFargate) {
        Value options = container.get("LogConfiguration", "Options");
        Answer usesAwslogs = container.get("LogConfiguration", "LogDriver").is("awslogs");
        // Docker starts a container whose log stream it cannot create, unless the mode is blocking. With no mode an
        // account setting decides, but Fargate checks the log group itself.
        boolean blocks = options.get("mode")
                .or(onFargate ? "blocking" : "non-blocking")
                .is("blocking")
                .isYes();
        Text region = options.get("awslogs-region").text();
        return new Need(Kind.LOGS, options.get("awslogs-group"), region, container, usesAwslogs, stopsTask && blocks);
    }

    private static Stream<Value> secretsOf(Value container) {
        return Stream.of(container.get("Secrets"), container.get("LogConfiguration", "SecretOptions"))
                .flatMap(list -> list.items().stream())
                .map(secret -> secret.get("ValueFrom"));
    }

    /** An ARN says which service holds the value. For a bare name, that depends on the setting that has it. */
    private static Need secret(Value reference, Value container, Kind kindOfName) {
        String[] arn = reference.text().encoded().split(":", 6);
        if (arn.length == 6 && arn[0].equals("arn") && (arn[2].equals("secretsmanager") || arn[2].equals("ssm"))) {
            Kind kind = arn[2].equals("ssm") ? Kind.PARAMETER : Kind.SECRET;
            return new Need(kind, reference, new Text(arn[3]), container, Answer.YES, true);
        }
        Answer isName = reference.text().matches(new Text("arn:*")).not();
        return new Need(
                kindOfName, reference, Text.EMPTY, container, reference.isSet().and(isName), true);
    }
}
