package steady.ecs.cli.containers.engine;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import steady.ecs.cli.containers.agent.ContainersFailedException;

/**
 * An image whose one program sleeps for ever. A container of it holds the network that a task's containers share, as on
 * ECS, since any of the task's own may exit. It is written here so that no registry is needed. It also has the folder
 * from which a stand-in volume gets its permissions.
 */
final class PauseImage {
    static final String PROGRAM = "/pause";

    /** A folder that anyone may write to. */
    static final String OPEN_FOLDER = "/open";

    private static final int ELF_HEADER = 64;
    private static final int PROGRAM_HEADER = 56;
    private static final long LOAD_ADDRESS = 0x400000;

    /** The number by which ELF knows an architecture, and machine code for it. */
    private record Code(int machine, String hex) {}

    private static final Map<String, Code> CODE = Map.of(
            // mov eax, 34 (pause); syscall; jump to the start
            "amd64", new Code(62, "b822000000 0f05 ebf7"),
            // mov x0 to x3, 0; mov x8, 73 (ppoll); svc 0; jump to the start
            "arm64", new Code(183, "000080d2 010080d2 020080d2 030080d2 280980d2 010000d4 faffff17"));

    /** The image's files. The run's id is among them, so that no two runs share a layer that one of them removes. */
    static byte[] archive(String architecture, String runId) {
        byte[] program = program(architecture);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            TarArchiveEntry entry = new TarArchiveEntry(PROGRAM);
            entry.setMode(0755);
            entry.setSize(program.length);
            tar.putArchiveEntry(entry);
            tar.write(program);
            tar.closeArchiveEntry();
            TarArchiveEntry folder = new TarArchiveEntry(OPEN_FOLDER + "/");
            folder.setMode(0777);
            tar.putArchiveEntry(folder);
            tar.closeArchiveEntry();
            tar.putArchiveEntry(new TarArchiveEntry(runId));
            tar.closeArchiveEntry();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** A static executable, in the fields of the ELF specification. */
    static byte[] program(String architecture) {
        Code code = Optional.ofNullable(CODE.get(architecture))
                .orElseThrow(() -> new ContainersFailedException(
                        "Containers can share a task's network only on amd64 and arm64, and the engine runs on "
                                + architecture));
        byte[] instructions = HexFormat.of().parseHex(code.hex().replace(" ", ""));
        int size = ELF_HEADER + PROGRAM_HEADER + instructions.length;
        return ByteBuffer.allocate(size)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(Arrays.copyOf(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1}, 16)) // 64 bits, little-endian, version 1
                .putShort((short) 2) // e_type: executable
                .putShort((short) code.machine())
                .putInt(1) // e_version
                .putLong(LOAD_ADDRESS + ELF_HEADER + PROGRAM_HEADER) // e_entry
                .putLong(ELF_HEADER) // e_phoff
                .putLong(0) // e_shoff
                .putInt(0) // e_flags
                .putShort((short) ELF_HEADER)
                .putShort((short) PROGRAM_HEADER)
                .putShort((short) 1) // e_phnum
                .put(new byte[6]) // no sections
                .putInt(1) // p_type: load
                .putInt(5) // p_flags: read and execute
                .putLong(0) // p_offset
                .putLong(LOAD_ADDRESS) // p_vaddr
                .putLong(LOAD_ADDRESS) // p_paddr
                .putLong(size) // p_filesz
                .putLong(size) // p_memsz
                .putLong(0x10000) // p_align
                .put(instructions)
                .array();
    }
}
