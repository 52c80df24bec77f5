package steady.ecs.benchmarks.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Holds a process to a share of one core, as Lambda's CPU quota does, by stopping it whenever it has had more than its
 * share of the time so far. Unlike a control group, this needs no privilege.
 */
interface CpuLimit extends AutoCloseable {
    double NONE = Double.POSITIVE_INFINITY;

    @Override
    void close() throws IOException;

    static CpuLimit on(ProcessHandle process, double share) throws IOException {
        if (share == NONE) {
            return () -> {};
        }
        long start = System.nanoTime();
        // Java cannot send these signals, and starting kill each time would take too long.
        PrintStream shell = new PrintStream(new ProcessBuilder("sh").start().getOutputStream(), true, UTF_8);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Runnable enforce = () -> {
            long used = process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
            if (process.isAlive()) {
                boolean over = used > share * (System.nanoTime() - start);
                shell.println("kill -s " + (over ? "STOP " : "CONT ") + process.pid());
            }
        };
        var ticks = timer.scheduleWithFixedDelay(enforce, 0, 10, TimeUnit.MILLISECONDS);
        return () -> {
            ticks.cancel(false);
            timer.shutdown();
            shell.close();
        };
    }
}
