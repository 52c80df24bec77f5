package steady.ecs.cli.containers;

import java.util.function.Consumer;
import lombok.Getter;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.containers.engine.EngineRun;
import steady.ecs.cli.containers.plan.Substitutions;
import steady.ecs.cli.support.RealTime;

/** One command's real containers. They are removed when this is closed, or when a signal ends the JVM. */
public final class Containers implements AutoCloseable {
    private final EngineRun run;
    private final Substitutions given;
    private final Consumer<String> warnings;

    @Getter
    private final ContainerAgent agent;

    Containers(EngineRun run, Substitutions given, Consumer<String> warnings) {
        this.run = run;
        this.given = given;
        this.warnings = warnings;
        this.agent = new ContainerAgent(run::newTask, given, new RealTime()::now);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Says which engine runs the tasks, and how to find their containers. */
    public String description() {
        return "tasks run as containers in " + run.engine().program() + ", with the label " + run.label();
    }

    public void warnOfUnusedOptions() {
        given.unused().forEach(option -> warnings.accept(option + " matched no container that was run"));
    }

    /** The command must end after this, since Ctrl-C no longer ends it. */
    @Override
    public void close() {
        // A signal to the process group would kill an engine's command that is just starting, and end the clean-up.
        ShutdownSignals.ignore();
        run.close();
    }
}
