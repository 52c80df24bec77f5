package steady.ecs.benchmarks.lab;

import java.lang.management.ManagementFactory;
import java.time.Duration;

/** What this JVM has used. */
public final class JvmUsage {
    private JvmUsage() {}

    /** All threads: the handlers, the simulator, the compiler and the collector. */
    public static Duration processCpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    /** The calling thread, which runs the handlers. The simulator answers on threads of its own. */
    public static Duration threadCpuTime() {
        return Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    }

    public static long bytesAllocatedByThread() {
        return ManagementFactory.getPlatformMXBean(com.sun.management.ThreadMXBean.class)
                .getCurrentThreadAllocatedBytes();
    }
}
