package steady.ecs.cli.containers.engine;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.apache.commons.io.input.BoundedInputStream;
import steady.ecs.cli.containers.agent.ContainersFailedException;

/** Runs {@code docker} or {@code podman}. Arguments go to it as they are, and never through a shell. Thread-safe. */
@RequiredArgsConstructor
final class EngineCommand {
    /** Only there to end a command that hangs. */
    private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(2);

    private static final int MOST_BYTES = 1024 * 1024;

    /** A helper that the engine leaves running can hold its output open. */
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(1);

    /** Starts a program outside the terminal's process group. Linux has it, and macOS does not. */
    private static final Path SETSID = Path.of("/usr/bin/setsid");

    /** The exit code is empty if the command ran out of time. */
    record Result(OptionalInt exitCode, String output, String errors) {
        boolean succeeded() {
            return exitCode.equals(OptionalInt.of(0));
        }

        /** Both engines print progress and warnings beside their errors. */
        String error() {
            List<String> lines = errors.lines().filter(line -> !line.isBlank()).toList();
            return lines.stream()
                    .filter(line -> line.startsWith("Error"))
                    .findFirst()
                    .or(() -> lines.stream().reduce((first, second) -> second))
                    .map(line -> line.replaceFirst("^Error: ", ""))
                    .orElse(exitCode.isEmpty() ? "it did not answer in time" : "exit code " + exitCode.getAsInt());
        }
    }

    /** One run of the command. */
    final class Call {
        private final ProcessBuilder builder;
        private Duration timeout = USUAL_TIMEOUT;
        private boolean mayBeAbandoned;
        private byte[] input = new byte[0];

        private Call(List<String> arguments) {
            builder = new ProcessBuilder(
                    Stream.concat(Stream.of(program), arguments.stream()).toList());
            // An engine can be set up to pass its own environment on to containers.
            builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        }

        /** For a call that waits, and that leaves nothing half made if it is ended. */
        Call waitingUpTo(Duration limit) {
            timeout = limit;
            mayBeAbandoned = true;
            return this;
        }

        Call withErrorsInOutput() {
            builder.redirectErrorStream(true);
            return this;
        }

        Call reading(byte[] bytes) {
            input = bytes;
            return this;
        }

        Call in(Path folder) {
            builder.directory(folder.toFile());
            return this;
        }

        /** The output of a call that has to succeed. The purpose completes "could not". */
        String orFail(String purpose) {
            Result result = run();
            if (!result.succeeded()) {
                throw failure(purpose, result);
            }
            return result.output().strip();
        }

        Result run() {
            try {
                Process process = start(this);
                try {
                    return await(process, this);
                } finally {
                    process.destroyForcibly();
                    running.remove(process);
                }
            } catch (IOException e) {
                throw new ContainersFailedException(
                        program + " cannot be run: "
                                + Objects.requireNonNullElse(e.getCause(), e)
                                        .getMessage()
                                        .replaceFirst("^error=\\d+, ", ""),
                        e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ContainersFailedException("Interrupted while waiting for " + program, e);
            }
        }
    }

    final String program;
    private final Map<Process, Call> running = new ConcurrentHashMap<>();
    private boolean isClosed;

    Call call(String... arguments) {
        return new Call(List.of(arguments));
    }

    Call call(List<String> arguments) {
        return new Call(arguments);
    }

    ContainersFailedException failure(String purpose, Result result) {
        return new ContainersFailedException(program + " could not " + purpose + ": " + result.error());
    }

    /** Begins no more calls, and returns when none is running, so that nothing can be made after a clean-up. */
    void close() {
        synchronized (this) {
            isClosed = true;
        }
        running.forEach((process, call) -> {
            if (call.mayBeAbandoned) {
                process.destroyForcibly();
            }
        });
        running.keySet().forEach(process -> process.onExit().join());
    }

    private synchronized Process start(Call call) throws IOException {
        if (isClosed) {
            throw new IOException("the run has ended");
        }
        if (!call.mayBeAbandoned && Files.isExecutable(SETSID)) {
            // Ctrl-C would end the command halfway, and the engine can then lose track of a container's process.
            call.builder.command(Stream.concat(Stream.of(SETSID.toString()), call.builder.command().stream())
                    .toList());
        }
        Process process = call.builder.start();
        running.put(process, call);
        return process;
    }

    private static Result await(Process process, Call call) throws IOException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        List<Thread> readers = List.of(copy(process.getInputStream(), output), copy(process.getErrorStream(), errors));
        try (OutputStream input = process.getOutputStream()) {
            input.write(call.input);
        }
        boolean hasEnded = process.waitFor(call.timeout.toMillis(), TimeUnit.MILLISECONDS);
        for (Thread reader : hasEnded ? readers : List.<Thread>of()) {
            reader.join(LAST_OUTPUT.toMillis());
        }
        return new Result(
                hasEnded ? OptionalInt.of(process.exitValue()) : OptionalInt.empty(),
                output.toString(StandardCharsets.UTF_8),
                errors.toString(StandardCharsets.UTF_8));
    }

    /** A container can write without end, so only the start is kept. */
    private static Thread copy(InputStream from, ByteArrayOutputStream to) {
        Thread reader = new Thread(() -> {
            try (from) {
                BoundedInputStream.builder()
                        .setInputStream(from)
                        .setMaxCount(MOST_BYTES)
                        .get()
                        .transferTo(to);
                from.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                // Ending a process closes its streams. What had been read by then is the output.
                return;
            }
        });
        reader.setDaemon(true);
        reader.start();
        return reader;
    }
}
