package steady.ecs.provider.handler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.EcsReader;

/** A handler for one invocation, with the parts of it that every handler uses. */
public abstract class Handler {
    protected final Invocation invocation;
    protected final AwsCalls aws;
    protected final EcsReader ecs;
    protected final ObjectNode model;
    protected final ObjectNode previous;

    protected Handler(Invocation invocation) {
        this.invocation = invocation;
        this.aws = invocation.aws();
        this.ecs = aws.ecs();
        this.model = invocation.model();
        this.previous = invocation.previous();
    }
}
