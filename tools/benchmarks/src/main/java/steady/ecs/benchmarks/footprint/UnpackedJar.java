package steady.ecs.benchmarks.footprint;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import steady.ecs.cli.support.Folders;

/** A handler jar's files in a temporary folder, which is how Lambda runs one. */
record UnpackedJar(String label, Path folder, String entryPoint) implements AutoCloseable {
    static UnpackedJar of(String label, Path jar, String entryPoint) throws IOException {
        Path folder = Files.createTempDirectory("unpacked");
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                Path file = folder.resolve(entry.getRoot().relativize(entry).toString());
                Files.createDirectories(file.getParent());
                Files.copy(entry, file);
            }
        }
        return new UnpackedJar(label, folder, entryPoint);
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
