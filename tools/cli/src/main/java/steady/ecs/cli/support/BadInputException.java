package steady.ecs.cli.support;

import lombok.experimental.StandardException;

/** Something that the user can put right. The command prints the message as one line and exits with 2. */
@StandardException
public class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;
}
