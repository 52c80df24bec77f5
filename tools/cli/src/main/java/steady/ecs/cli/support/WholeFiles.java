package steady.ecs.cli.support;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.AccessLevel;
import lombok.NoArgsConstructor;

/**
 * Writes every file and folder that a command leaves for the user, whole or not at all. Each is first written as a draft
 * beside its destination, and the drafts are renamed only once all of them are complete. A failure is a
 * {@link BadInputException} that gives the operating system's reason.
 */
@NoArgsConstructor(access = AccessLevel.PRIVATE)
public final class WholeFiles implements AutoCloseable {
    /** Linux's limit. */
    private static final int MAX_LINKS = 40;

    private final Map<Path, Path> destinationsByDraft = new LinkedHashMap<>();
    private final Map<Path, Path> draftsOfFolders = new HashMap<>();

    /** Writes one file, through any symbolic links. A file that it replaces keeps its mode. */
    public static void write(Path file, byte[] content) {
        write(Map.of(file, content));
    }

    /** Writes each file as {@link #write(Path, byte[])} does. If one cannot be written, none is changed. */
    public static void write(Map<Path, byte[]> files) {
        Path current = null;
        try (WholeFiles drafts = new WholeFiles()) {
            for (Map.Entry<Path, byte[]> file : files.entrySet()) {
                current = file.getKey();
                drafts.addFile(current, file.getValue(), false);
            }
            drafts.renameAll();
        } catch (IOException e) {
            throw FileErrors.cannotWrite(current, e);
        }
    }

    /** Writes files, by their relative paths, into a folder. Missing folders are created, and other files stay. */
    public static void writeFolder(Path folder, Map<String, byte[]> files, Set<String> executables) {
        Path current = folder;
        try (WholeFiles drafts = new WholeFiles()) {
            Path top = drafts.addFolder(folder);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                current = folder.resolve(file.getKey());
                Path inTop = top.resolve(file.getKey());
                Path inDraft = drafts.addFolder(inTop.getParent()).resolve(inTop.getFileName());
                drafts.addFile(inDraft, file.getValue(), executables.contains(file.getKey()));
            }
            current = folder;
            drafts.renameAll();
        } catch (IOException e) {
            throw FileErrors.cannotWrite(current, e);
        }
    }

    /** Fails now if {@link #writeFolder} could not use the folder later, and leaves nothing behind. */
    public static void checkFolder(Path folder) {
        try (WholeFiles drafts = new WholeFiles()) {
            Files.createFile(drafts.draftOf(drafts.addFolder(folder).resolve("check")));
        } catch (IOException e) {
            throw FileErrors.cannotWrite(folder, e);
        }
    }

    /**
     * Returns where to put the folder's files. An existing folder is used as it is, since it may be a mount point or a
     * shell's working folder. Otherwise the outermost missing folder gets a draft.
     */
    private Path addFolder(Path folder) throws IOException {
        Path destination = followLinks(folder);
        if (Files.exists(destination)) {
            if (!Files.isDirectory(destination)) {
                throw new FileSystemException(folder.toString(), null, "Not a directory");
            }
            return destination;
        }
        Path outermost = destination;
        while (!Files.exists(outermost.getParent(), LinkOption.NOFOLLOW_LINKS)) {
            outermost = outermost.getParent();
        }
        Path inside = outermost.relativize(destination);
        if (inside.startsWith("..")) {
            throw new NoSuchFileException(outermost.toString());
        }
        if (!draftsOfFolders.containsKey(outermost)) {
            draftsOfFolders.put(outermost, Files.createDirectory(draftOf(outermost)));
        }
        return Files.createDirectories(draftsOfFolders.get(outermost).resolve(inside));
    }

    private void addFile(Path file, byte[] content, boolean executable) throws IOException {
        Path destination = followLinks(file);
        boolean exists = Files.exists(destination);
        if (Files.isDirectory(destination)) {
            throw new FileSystemException(file.toString(), null, "it is a folder, not a file");
        }
        if (exists && (!Files.isRegularFile(destination) || isOpenStream(destination))) {
            // A device or a pipe cannot be replaced.
            Files.write(destination, content);
        } else if (exists && !Files.isWritable(destination)) {
            // A rename would replace even a read-only file.
            throw new AccessDeniedException(file.toString());
        } else {
            writeDraft(destination, content, executable);
        }
    }

    private void writeDraft(Path destination, byte[] content, boolean executable) throws IOException {
        Path draft = draftOf(destination);
        try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
            if (Files.exists(destination)) {
                copyAccess(destination, draft);
            }
            Channels.newOutputStream(channel).write(content);
            channel.force(true);
        }
        if (executable) {
            draft.toFile().setExecutable(true);
        }
    }

    private Path draftOf(Path destination) {
        Path draft = destination.resolveSibling(".steady-" + UUID.randomUUID());
        // This also runs when the command is interrupted.
        draft.toFile().deleteOnExit();
        destinationsByDraft.put(draft, destination);
        return draft;
    }

    /** The latest first, so that a new folder's files have their names before the folder gets its own. */
    private void renameAll() throws IOException {
        List<Path> drafts = new ArrayList<>(destinationsByDraft.keySet());
        Collections.reverse(drafts);
        for (Path draft : drafts) {
            Files.move(draft, destinationsByDraft.get(draft), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Removes the drafts that were not renamed. */
    @Override
    public void close() throws IOException {
        for (Path draft : destinationsByDraft.keySet()) {
            if (Files.exists(draft)) {
                Folders.delete(draft);
            }
        }
    }

    private static void copyAccess(Path original, Path draft) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        if (view == null) {
            return;
        }
        PosixFileAttributes wanted = Files.readAttributes(original, PosixFileAttributes.class);
        if (!view.readAttributes().permissions().equals(wanted.permissions())) {
            view.setPermissions(wanted.permissions());
        }
        try {
            view.setGroup(wanted.group());
            view.setOwner(wanted.owner());
        } catch (FileSystemException e) {
            // Only root may give a file away, so another user's file becomes the writer's.
        }
    }

    /** Unlike {@link Path#toRealPath}, this follows a link to a file that does not exist yet. */
    private static Path followLinks(Path start) throws IOException {
        Path path = start.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(path) && !isOpenStream(path); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(start.toString(), null, "Too many levels of symbolic links");
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return path;
    }

    /** Whether this is a file descriptor's name, which is where {@code /dev/stdout} leads. */
    private static boolean isOpenStream(Path path) throws IOException {
        return path.getParent().toRealPath().toString().matches("/dev/fd|/proc/.+/fd");
    }
}
