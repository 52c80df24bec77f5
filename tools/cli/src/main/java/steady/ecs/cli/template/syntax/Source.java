package steady.ecs.cli.template.syntax;

import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;
import lombok.With;
import steady.ecs.cli.support.BadInputException;

/** A file's text, and how it was saved, so that it can be written back byte for byte. */
public record Source(String name, @With String text, Charset charset, boolean byteOrderMark) {
    /** The name of a source that is no file. */
    public static final String STANDARD_INPUT = "(stdin)";

    private static final String MARK = "\uFEFF";

    /** Reads standard input for the path {@code -}. */
    public static Source read(Path file) {
        return decode(isStandardInput(file) ? STANDARD_INPUT : file.toString(), readBytes(file));
    }

    public static boolean isStandardInput(Path file) {
        return file.toString().equals("-");
    }

    /** Stops one byte past the size limit, which is enough for {@link #decode} to refuse the file. */
    public static byte[] readBytes(Path file) {
        if (!isStandardInput(file) && Files.isDirectory(file)) {
            throw new BadInputException(file + ": is a folder, not a file");
        }
        try (InputStream in = isStandardInput(file) ? System.in : Files.newInputStream(file)) {
            return in.readNBytes(Limits.FILE_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file");
        } catch (AccessDeniedException e) {
            throw new BadInputException(file + ": permission denied");
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be read: " + e.getMessage());
        }
    }

    /** Reads UTF-8, UTF-16 or UTF-32. A legacy code page is refused, since its bytes do not say which one it is. */
    public static Source decode(String name, byte[] bytes) {
        if (bytes.length > Limits.FILE_BYTES) {
            throw new BadInputException(name + ": larger than the limit of " + Limits.FILE_MEGABYTES
                    + " MB (CloudFormation's own is 1 MB)");
        }
        Charset charset = charsetOf(name, bytes);
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        boolean malformed = charset.newDecoder().decode(in, out, true).isError();
        String text = out.flip().toString();
        if (malformed) {
            throw Span.ofLine(name, lineAt(text, text.length()))
                    .error("byte 0x%02X is not valid %s; save the file as UTF-8".formatted(in.get(), charset));
        }
        // Java's UTF-32 decoders drop the mark, so look for it in the bytes.
        boolean marked = ByteBuffer.wrap(bytes).mismatch(charset.encode(MARK)) >= MARK.getBytes(charset).length;
        return new Source(name, text.startsWith(MARK) ? text.substring(1) : text, charset, marked);
    }

    /** Jackson tells the encoding from the byte order mark, or else from the zero bytes of the first character. */
    private static Charset charsetOf(String name, byte[] bytes) {
        IOContext context = new IOContext(null, null, null, null, ContentReference.unknown(), false);
        try {
            return Charset.forName(new ByteSourceJsonBootstrapper(context, bytes, 0, bytes.length)
                    .detectEncoding()
                    .getJavaName());
        } catch (IOException e) {
            throw new BadInputException(name + ": is not UTF-8, UTF-16 or UTF-32; save the file as UTF-8", e);
        }
    }

    static int lineAt(String text, int offset) {
        return (int) (text.substring(0, offset) + ".").lines().count();
    }

    public boolean isJson() {
        // A leading comment is no more JSON than YAML, but the JSON parser knows what to say about it.
        return Stream.of("{", "[", "//", "/*").anyMatch(text.stripLeading()::startsWith);
    }

    public Node parse() {
        return isJson() ? JsonReader.read(this) : YamlReader.read(this);
    }

    /** A parser's error. It mentions a nearby no-break space, which is invisible and often pasted from a web page. */
    BadInputException syntaxError(int line, String problem) {
        boolean pasted = text.lines().limit(line).skip(Math.max(0, line - 2)).anyMatch(near -> near.contains("\u00A0"));
        return Span.ofLine(name, line)
                .error(problem + (pasted ? "; this line or the one before has a no-break space (U+00A0)" : ""));
    }

    public byte[] bytes() {
        return (byteOrderMark ? MARK + text : text).getBytes(charset);
    }
}
