package steady.ecs.cli.containers.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lombok.Getter;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.cli.containers.agent.TaskContainers;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.cli.support.FileErrors;

/** All that one run of Steady makes in an engine. Closing it removes that. Thread-safe. */
public final class EngineRun implements AutoCloseable {
    /** Ctrl-C ends commands that wait just before it closes this run, so a failure is held back this long. */
    private static final Duration SIGNAL_TIME = Duration.ofMillis(500);

    @Getter
    private final Engine engine;

    final EngineCommand command;
    final Images images;

    private final RunRecord record;
    private final Consumer<String> warnings;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final AtomicInteger tasks = new AtomicInteger();
    private final Object setUp = new Object();
    private boolean hasNetwork;
    private boolean hasPauseImage;

    /** The state folder holds the records of runs, by which a later run finds what a killed one has left. */
    public EngineRun(Engine engine, Path stateFolder, Consumer<String> warnings) {
        this.engine = engine;
        this.warnings = warnings;
        this.command = new EngineCommand(engine.program());
        this.images = new Images(engine, command);
        this.record = RunRecord.begin(engine, stateFolder, warnings);
    }

    public TaskContainers newTask(TaskPlan plan) {
        return new EngineTask(this, plan, name() + "-" + tasks.incrementAndGet());
    }

    public String label() {
        return record.label();
    }

    /** A folder that is removed with the run. */
    Path folder(String name) {
        try {
            Path folder = record.folder().resolve(name);
            return Files.isDirectory(folder) ? folder : Files.createDirectory(folder);
        } catch (IOException e) {
            throw new ContainersFailedException(
                    FileErrors.cannotWrite(record.folder(), e).getMessage(), e);
        }
    }

    /** The bridge network of all the run's tasks, which is made when it is first needed. */
    String network() {
        synchronized (setUp) {
            if (!hasNetwork) {
                command.call("network", "create", "--label=" + label(), name()).orFail("make a network");
                hasNetwork = true;
            }
        }
        return name();
    }

    String pauseImage() {
        String image = "localhost/steady-pause:" + record.id();
        synchronized (setUp) {
            if (!hasPauseImage) {
                command.call("import", "--change", "LABEL " + label(), "-", image)
                        .reading(PauseImage.archive(engine.architecture(), record.id()))
                        .orFail("import the image that holds a task's network");
                hasPauseImage = true;
            }
        }
        return image;
    }

    /** Does work on a thread of its own. Once the run is closed, no result comes. */
    <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                T value = work.get();
                if (closed.getCount() > 0) {
                    result.complete(value);
                }
            } catch (RuntimeException e) {
                if (!closesSoon()) {
                    result.completeExceptionally(e);
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    private boolean closesSoon() {
        try {
            return closed.await(SIGNAL_TIME.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public synchronized void close() {
        if (closed.getCount() > 0) {
            closed.countDown();
            command.close();
            record.end(warnings);
        }
    }

    private String name() {
        return "steady-" + record.id();
    }
}
