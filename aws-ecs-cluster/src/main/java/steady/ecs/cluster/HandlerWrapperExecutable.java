package steady.ecs.cluster;

import java.io.IOException;
import steady.ecs.provider.handler.Executable;

/** The executable entry point, under the name that cfn writes into .rpdk-config. */
public final class HandlerWrapperExecutable {
    public static void main(String[] args) throws IOException {
        System.exit(Executable.run(new EntryPoint(), args));
    }
}
