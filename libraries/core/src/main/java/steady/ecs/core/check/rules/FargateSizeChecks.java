package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.FARGATE_SIZE;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.TaskSize;

/** Whether Fargate offers a task's size. */
record FargateSizeChecks(Value definition, Results results) {
    private static final int GIB = 1024;
    private static final List<Size> SIZES = List.of(
            new Size(256, List.of(512, 1024, 2048), "512, 1024 or 2048"),
            Size.of(512, 1, 4, 1),
            Size.of(1024, 2, 8, 1),
            Size.of(2048, 4, 16, 1),
            Size.of(4096, 8, 30, 1),
            Size.of(8192, 16, 60, 4),
            Size.of(16_384, 32, 120, 8));
    private static final List<Integer> WINDOWS_CPU = List.of(1024, 2048, 4096);

    /** A number of CPU units, and the memory sizes in MiB that go with it. */
    private record Size(int cpu, List<Integer> memory, String choices) {
        static Size of(int cpu, int leastGib, int mostGib, int stepGib) {
            List<Integer> memory = IntStream.iterate(leastGib, gib -> gib <= mostGib, gib -> gib + stepGib)
                    .mapToObj(gib -> gib * GIB)
                    .toList();
            return new Size(cpu, memory, leastGib * GIB + " to " + mostGib * GIB + ", in steps of " + stepGib * GIB);
        }
    }

    void run() {
        isGiven("Cpu");
        isGiven("Memory");
        TaskSize.cpuUnits(definition.get("Cpu")).ifPresent(this::isOffered);
    }

    private void isGiven(String key) {
        Value size = definition.get(key);
        results.failIf(
                FARGATE_SIZE,
                size.text().isKnown() ? Answer.of(size.isAbsent()) : size.unknown(),
                size,
                "Task definition " + definition.place() + " has no " + key + " of its own, which Fargate requires.",
                "Set " + key + " beside ContainerDefinitions.");
    }

    private void isOffered(int units) {
        Value cpu = definition.get("Cpu");
        Optional<Size> size = SIZES.stream().filter(each -> each.cpu() == units).findFirst();
        // AWS's sources disagree on the sizes above the largest here.
        Answer isNotOffered = units > SIZES.get(SIZES.size() - 1).cpu()
                ? Answer.unknown("Fargate's sizes above 16 vCPU")
                : Answer.of(size.isEmpty());
        results.failIf(
                FARGATE_SIZE,
                isNotOffered,
                cpu,
                "Fargate has no task size with a Cpu of " + cpu + ".",
                "Use one of "
                        + SIZES.stream().map(each -> String.valueOf(each.cpu())).collect(Collectors.joining(", "))
                        + ".");
        size.ifPresent(this::hasItsMemory);
        results.failIf(
                FARGATE_SIZE,
                Settings.isWindows(definition).and(Answer.of(size.isPresent() && !WINDOWS_CPU.contains(units))),
                cpu,
                "Fargate has no task size for Windows with a Cpu of " + cpu + ".",
                "Use 1024, 2048 or 4096.");
    }

    private void hasItsMemory(Size size) {
        Value memory = definition.get("Memory");
        TaskSize.mebibytes(memory)
                .ifPresent(mebibytes -> results.failIf(
                        FARGATE_SIZE,
                        Answer.of(!size.memory().contains(mebibytes)),
                        memory,
                        "Fargate has no task size with a Cpu of " + definition.get("Cpu") + " and a Memory of " + memory
                                + ".",
                        "With that Cpu, set Memory to " + size.choices() + "."));
    }
}
