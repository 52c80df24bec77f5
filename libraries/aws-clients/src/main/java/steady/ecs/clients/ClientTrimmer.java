package steady.ecs.clients;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * A step of the build that copies the SDK's clients without the operations that are never called, and then the classes
 * that they still refer to. Leaving out classes alone is not enough: the JVM loads the request class of every operation in
 * order to verify a client, and EC2's take 4.5 MB of a jar.
 */
public final class ClientTrimmer {
    private static final String SERVICES = "software/amazon/awssdk/services/";

    /** The descriptor of a method that calls an operation, pages through one or waits on one. */
    private static final Pattern OPERATION =
            Pattern.compile(".*\\)L" + SERVICES + "\\w+/(model|paginators|waiters)/.*");

    /** The operations to keep, by the name of a client's interface and by that of its implementation. */
    private final Map<String, List<String>> operations = new HashMap<>();

    private final Set<String> found = new HashSet<>();
    private final Deque<String> toCopy = new ArrayDeque<>();

    private ClientTrimmer(Properties listed) {
        for (String client : listed.stringPropertyNames()) {
            String folder = SERVICES + client.replaceFirst("Client$", "/").toLowerCase(Locale.ROOT);
            List<String> names = List.of(listed.getProperty(client).split(",\\s*", -1));
            operations.put(folder + client, names);
            operations.put(folder + "Default" + client, names);
            need(folder + client);
        }
    }

    /** Takes the list of operations, and the folder to write to. */
    public static void main(String[] args) throws IOException {
        Properties listed = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of(args[0]))) {
            listed.load(reader);
        }
        new ClientTrimmer(listed).copyTo(Path.of(args[1]));
    }

    /** A file that would not change is left alone, so that the modules that use these are not compiled again. */
    private void copyTo(Path folder) throws IOException {
        Set<Path> written = new HashSet<>();
        while (!toCopy.isEmpty()) {
            String name = toCopy.remove();
            Path file = folder.resolve(name + ".class");
            byte[] trimmed = trim(name);
            if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), trimmed)) {
                Files.createDirectories(file.getParent());
                Files.write(file, trimmed);
            }
            written.add(file);
        }
        try (Stream<Path> files = Files.walk(folder.resolve(SERVICES))) {
            for (Path stale : files.filter(file -> Files.isRegularFile(file) && !written.contains(file))
                    .toList()) {
                Files.delete(stale);
            }
        }
    }

    /** The output folder is on the class path too, before the SDK's jars, so an earlier copy is passed over. */
    private byte[] trim(String name) throws IOException {
        var original = ClientTrimmer.class
                .getClassLoader()
                .resources(name + ".class")
                .filter(url -> url.getProtocol().equals("jar"))
                .findFirst()
                .orElseThrow(() -> new IOException(name + " is in no jar of the class path"));
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor notingReferences = new ClassRemapper(writer, new Remapper() {
            @Override
            public String map(String reference) {
                need(reference);
                return reference;
            }
        });
        try (InputStream bytes = original.openStream()) {
            new ClassReader(bytes)
                    .accept(
                            operations.containsKey(name)
                                    ? new OnlyListedOperations(notingReferences, operations.get(name))
                                    : notingReferences,
                            0);
        }
        return writer.toByteArray();
    }

    private void need(String name) {
        if (name.startsWith(SERVICES) && found.add(name)) {
            toCopy.add(name);
        }
    }

    private static final class OnlyListedOperations extends ClassVisitor {
        private final List<String> listed;
        private final Set<String> dropped = new HashSet<>();

        OnlyListedOperations(ClassVisitor next, List<String> listed) {
            super(Opcodes.ASM9, next);
            this.listed = listed;
        }

        /** The compiler puts each lambda after the methods, and names it lambda$METHOD$NUMBER. */
        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            if (OPERATION.matcher(descriptor).matches()
                    && (access & Opcodes.ACC_PUBLIC) != 0
                    && !listed.contains(name)) {
                dropped.add(name);
            }
            return dropped.contains(name.replaceAll("^lambda\\$|\\$\\d+$", ""))
                    ? null
                    : super.visitMethod(access, name, descriptor, signature, exceptions);
        }

        /** These name the builders of every operation and of the waiter, and only reflection reads them. */
        @Override
        public void visitInnerClass(String name, String outerName, String innerName, int access) {
            if (!name.matches(".*/(model|waiters)/.*")) {
                super.visitInnerClass(name, outerName, innerName, access);
            }
        }
    }
}
