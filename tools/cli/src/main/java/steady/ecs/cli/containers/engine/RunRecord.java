package steady.ecs.cli.containers.engine;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.cli.support.FileErrors;
import steady.ecs.cli.support.Folders;

/**
 * A folder that stands for one run's containers, with a file that the run keeps locked. The operating system drops the
 * lock however the run ends, so a record that can be locked is that of a run that was killed.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class RunRecord {
    private static final String LABEL = "steady.run";
    private static final String LOCK = "lock";
    private static final int ID_BYTES = 6;
    private static final String ID = "[0-9a-f]".repeat(2 * ID_BYTES);

    /** What a run makes, in the order in which it can be removed: how it is listed, and how it is removed. */
    private static final List<Map.Entry<String, String>> KINDS = List.of(
            Map.entry("ps --all", "rm --force --volumes"),
            Map.entry("volume ls", "volume rm"),
            Map.entry("network ls", "network rm"),
            Map.entry("images", "rmi"));

    /**
     * Podman removes a container only after those that use its network. Where {@code setsid} is missing, a second Ctrl-C
     * can also end a command that has set up a handler of its own.
     */
    private static final int ATTEMPTS = 8;

    private final Engine engine;

    @Getter
    private final Path folder;

    private final FileChannel lock;

    /** Begins a new record, after removing what killed runs have left. */
    static RunRecord begin(Engine engine, Path stateFolder, Consumer<String> warnings) {
        Path records = stateFolder.resolve(Path.of(engine.program()).getFileName());
        try {
            Files.createDirectories(records);
            try (DirectoryStream<Path> earlier = Files.newDirectoryStream(records, ID)) {
                earlier.forEach(folder -> endIfKilled(engine, folder, warnings));
            }
            byte[] id = new byte[ID_BYTES];
            new SecureRandom().nextBytes(id);
            // Under its final name the folder is never without its lock.
            Path draft = Files.createTempDirectory(records, "new");
            FileChannel lock =
                    FileChannel.open(draft.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            lock.lock();
            return new RunRecord(
                    engine, Files.move(draft, records.resolve(HexFormat.of().formatHex(id))), lock);
        } catch (IOException e) {
            throw FileErrors.cannotWrite(records, e);
        }
    }

    private static void endIfKilled(Engine engine, Path folder, Consumer<String> warnings) {
        try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
            if (lock.tryLock() != null) {
                new RunRecord(engine, folder, lock).end(warnings);
            }
        } catch (IOException e) {
            // Another run is removing this record.
            return;
        }
    }

    String id() {
        return folder.getFileName().toString();
    }

    /** What everything that the run makes is labelled with. */
    String label() {
        return LABEL + "=" + id();
    }

    /** Removes all that has the run's label, and then the record. If that fails the record stays, for the next run. */
    void end(Consumer<String> warnings) {
        EngineCommand command = new EngineCommand(engine.program());
        try (lock) {
            KINDS.forEach(kind -> removeAll(command, kind.getKey(), kind.getValue()));
            Folders.delete(folder);
        } catch (IOException | ContainersFailedException e) {
            warnings.accept("what is labelled " + label() + " may be left until the next run: " + e.getMessage());
        }
    }

    private void removeAll(EngineCommand command, String list, String remove) {
        for (int attempt = 1; ; attempt++) {
            EngineCommand.Result result = command.call((list + " --quiet --filter label=" + label()).split(" ", -1))
                    .run();
            if (result.succeeded() && !result.output().isBlank()) {
                result = command.call((remove + " " + result.output().strip()).split("\\s+", -1))
                        .run();
            }
            if (result.succeeded()) {
                return;
            }
            if (attempt == ATTEMPTS || result.exitCode().isEmpty()) {
                throw command.failure("remove it", result);
            }
        }
    }
}
