package steady.ecs.cli.support;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words for a write that failed. */
public final class FileErrors {
    /** An error that names the destination as the user knows it, and gives the operating system's reason. */
    public static BadInputException cannotWrite(Object destination, IOException e) {
        return new BadInputException(destination + ": cannot be written: " + reason(e), e);
    }

    /** The JDK gives three reasons by the exception's class alone, with a path as the message. */
    private static String reason(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "Permission denied";
        }
        if (e instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (e instanceof FileAlreadyExistsException) {
            return "File exists";
        }
        return e instanceof FileSystemException named && named.getReason() != null ? named.getReason() : e.getMessage();
    }
}
