package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;
import lombok.Setter;
import steady.ecs.simulator.cloudformation.Action;

/** {@code AWS::ECS::TaskDefinition}: create registers, and delete deregisters. */
public final class TaskDefinitionType extends NativeType {
    static final String TYPE = "AWS::ECS::TaskDefinition";
    static final String ARN = "TaskDefinitionArn";

    private final String stackName;
    /** Gets the ARN of each revision that is registered. */
    @Setter
    private Consumer<String> onRegistered = arn -> {};

    public TaskDefinitionType(EcsEmulator ecs, String stackName) {
        super(TYPE, ARN, ecs);
        this.stackName = stackName;
    }

    /** A revision cannot be changed, so a change to anything but its tags needs a new one. */
    static boolean needsNewRevision(ObjectNode before, ObjectNode after) {
        return !before.deepCopy().without("Tags").equals(after.deepCopy().without("Tags"));
    }

    /** An update changes only the tags, on which no rollout depends. */
    @Override
    void apply(Action action, ObjectNode model, String logicalId) {
        if (action == Action.CREATE) {
            register(model, logicalId);
        } else if (action == Action.DELETE) {
            ecs.call("DeregisterTaskDefinition", model.objectNode().set("taskDefinition", model.get(ARN)));
        }
    }

    private void register(ObjectNode model, String logicalId) {
        ObjectNode request = EcsRequest.of(model);
        if (!request.has("family")) {
            request.put("family", stackName + "-" + logicalId);
        }
        String arn = ecs.call("RegisterTaskDefinition", request)
                .at("/taskDefinition/taskDefinitionArn")
                .asText();
        model.put(ARN, arn);
        onRegistered.accept(arn);
    }
}
