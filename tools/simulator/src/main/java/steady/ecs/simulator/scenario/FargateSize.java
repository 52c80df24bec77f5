package steady.ecs.simulator.scenario;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** CPU units and MiB that Fargate offers together. */
public record FargateSize(int cpu, int memory) {
    /** The smallest first. */
    public static List<FargateSize> all() {
        return Stream.of(
                        Stream.of(new FargateSize(256, 512)),
                        gibibytes(256, 1, 2, 1),
                        gibibytes(512, 1, 4, 1),
                        gibibytes(1024, 2, 8, 1),
                        gibibytes(2048, 4, 16, 1),
                        gibibytes(4096, 8, 30, 1),
                        gibibytes(8192, 16, 60, 4),
                        gibibytes(16_384, 32, 120, 8))
                .flatMap(sizes -> sizes)
                .toList();
    }

    private static Stream<FargateSize> gibibytes(int cpu, int from, int to, int step) {
        return IntStream.iterate(from, size -> size <= to, size -> size + step)
                .mapToObj(size -> new FargateSize(cpu, size * 1024));
    }
}
