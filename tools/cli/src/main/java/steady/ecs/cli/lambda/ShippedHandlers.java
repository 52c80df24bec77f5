package steady.ecs.cli.lambda;

import java.net.URI;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.ResourceType;

/** Both types, backed by the same jars that are registered with CloudFormation. */
public final class ShippedHandlers implements AutoCloseable {
    private final Map<ResourceKind, ResourceType> types = new EnumMap<>(ResourceKind.class);
    private final Map<ResourceKind, LambdaFunction> functions = new EnumMap<>(ResourceKind.class);

    /**
     * @param endpoint where all of the handlers' AWS calls go, whatever the user's environment says
     * @param log gets each message that the handlers log
     */
    public ShippedHandlers(Installation installation, URI endpoint, Consumer<String> log) {
        for (ResourceKind kind : ResourceKind.values()) {
            LambdaFunction function =
                    new LambdaFunction(installation.jar(kind), installation.entryPoint(kind), endpoint, log);
            functions.put(kind, function);
            types.put(kind, new ResourceType(installation.schema(kind), function));
        }
    }

    public ResourceType type(ResourceKind kind) {
        return types.get(kind);
    }

    /** Gives the type's next invocation a new instance of its handler, as when Lambda starts another. */
    public void discardInstance(ResourceKind kind) {
        functions.get(kind).discardInstance();
    }

    @Override
    public void close() {
        functions.values().forEach(LambdaFunction::close);
    }
}
