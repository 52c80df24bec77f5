package steady.ecs.benchmarks.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a command used, together with every process that it started.
 *
 * @param seconds user and system CPU time
 * @param megabytes the most resident memory of any one process
 */
public record ProcessCost(double seconds, double megabytes) {
    /** Java cannot ask what an ended process used. macOS counts memory in bytes, and Linux in kilobytes. */
    private static final String MEASURE = """
            import os, subprocess, sys
            _, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
            unit = 1 if sys.platform == "darwin" else 1024
            print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)
            """;

    /** Refuses any other exit code, since a command that gave up early would look fast. */
    public static ProcessCost of(List<String> command, Set<Integer> exitCodes)
            throws IOException, InterruptedException {
        List<String> measured = new ArrayList<>(List.of("python3", "-c", MEASURE));
        measured.addAll(command);
        String[] figures = outputOf(measured).split(" ", -1);
        if (!exitCodes.contains(Integer.parseInt(figures[0]))) {
            throw new IOException(command + " exited with " + figures[0]);
        }
        return new ProcessCost(Double.parseDouble(figures[1]), Double.parseDouble(figures[2]));
    }

    /** The median time and the most memory. */
    public static ProcessCost overRuns(List<ProcessCost> runs) {
        return new ProcessCost(
                Median.of(runs.stream().mapToDouble(ProcessCost::seconds)),
                runs.stream().mapToDouble(ProcessCost::megabytes).max().orElseThrow());
    }

    public static String outputOf(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command.get(0) + " exited with " + process.exitValue());
        }
        return output.strip();
    }

    public List<String> row(String label) {
        return List.of(label, "%.2f s".formatted(seconds), "%.0f MB".formatted(megabytes));
    }
}
