package steady.ecs.core.check.surroundings;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;

/**
 * Something that ECS must fetch or reach to start a task.
 *
 * @param subject the image, the log group's name, the secret's or parameter's ARN or name, or the file's ARN
 * @param region the Region that holds it; empty for the service's own
 * @param container the definition of the container that needs it
 * @param applies unknown if the subject may turn out to be of another kind, or not to be there
 * @param stopsTask false if the task can run without it, as without the image of a container that is not essential
 */
public record Need(Kind kind, Value subject, Text region, Value container, Answer applies, boolean stopsTask) {
    private static final int FIELDS_IN_A_SECRETS_ARN = 7;

    public enum Kind {
        ECR_IMAGE,
        /** An image in a registry that only the internet leads to. */
        PUBLIC_IMAGE,
        LOGS,
        SECRET,
        PARAMETER,
        ENV_FILE
    }

    /** For a secret, its ARN, complete or partial, without the JSON key, stage and version that may follow it. */
    public Text secretArn() {
        return new Text(Stream.of(subject.text().encoded().split(":", -1))
                .limit(FIELDS_IN_A_SECRETS_ARN)
                .collect(Collectors.joining(":")));
    }

    /** For an image in ECR. */
    public Text repositoryArn() {
        String[] hostAndPath = subject.text().encoded().strip().split("/", 2);
        Text account = Arns.before(new Text(hostAndPath[0]), ".");
        String name = hostAndPath[hostAndPath.length - 1].split("[:@]", 2)[0];
        return Arns.of("ecr", region, account, "repository/" + name);
    }
}
