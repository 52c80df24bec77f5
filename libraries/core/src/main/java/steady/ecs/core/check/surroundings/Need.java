package steady.ecs.core.check.surroundings;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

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
    public enum Kind {
        ECR_IMAGE,
        /** An image in a registry that only the internet leads to. */
        PUBLIC_IMAGE,
        LOGS,
        SECRET,
        PARAMETER,
        ENV_FILE
    }
}
