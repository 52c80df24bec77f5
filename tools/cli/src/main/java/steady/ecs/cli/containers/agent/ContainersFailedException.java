package steady.ecs.cli.containers.agent;

import lombok.experimental.StandardException;
import steady.ecs.cli.support.BadInputException;

/** Containers cannot be run here, for a reason that says nothing of what ECS would do. */
@StandardException
public final class ContainersFailedException extends BadInputException {
    private static final long serialVersionUID = 1L;
}
