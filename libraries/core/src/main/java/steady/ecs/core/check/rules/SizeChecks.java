package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_SIZE;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.TaskSize;

/** Whether the sizes of a task and of its containers agree. */
record SizeChecks(Value definition, Results results) {
    private static final Pattern FRACTION = Pattern.compile("\\d*\\.\\d*[1-9]");

    void run() {
        Value cpu = definition.get("Cpu");
        Value memory = definition.get("Memory");
        isReadable("Cpu", TaskSize.cpuUnits(cpu), "Give CPU units, such as 512, or vCPUs, such as 0.5 vCPU.");
        isReadable("Memory", TaskSize.mebibytes(memory), "Give MiB, such as 2048, or GB, such as 2 GB.");
        for (Value container : Settings.containers(definition)) {
            hasMemory(container);
            memoryIsWithinLimits(container);
            Settings.at(container, "Ulimits").forEach(ulimit -> softLimitIsWithinHard(container, ulimit));
        }
        // Hard memory limits may add up to more than the task has.
        totalFits("Cpu", "Cpu", TaskSize.cpuUnits(cpu));
        totalFits("MemoryReservation", "Memory", TaskSize.mebibytes(memory));
    }

    /** ECS may know units that its manual does not give, so only a fraction without a unit is certainly wrong. */
    private void isReadable(String key, OptionalInt amount, String fix) {
        Value size = definition.get(key);
        Answer isUnreadable = Answer.of(!size.isAbsent() && size.text().isKnown() && amount.isEmpty());
        results.add(INVALID_SIZE
                .failIf(isUnreadable, size.place(), "The task's " + key + " \"" + size + "\" is not a size.", fix)
                .warningIf(!FRACTION.matcher(size.toString()).matches()));
    }

    /** Fargate's own check reports a task without a Memory. */
    private void hasMemory(Value container) {
        boolean hasNone = Stream.of(
                        definition.get("Memory"), container.get("Memory"), container.get("MemoryReservation"))
                .allMatch(Value::isAbsent);
        results.failIf(
                INVALID_SIZE,
                Answer.of(hasNone && !FargateChecks.isRequiredBy(definition).isYes()),
                container,
                Settings.named(container) + " has no Memory or MemoryReservation, and the task has no Memory.",
                "Set one of them.");
    }

    private void memoryIsWithinLimits(Value container) {
        Value limit = container.get("Memory");
        Value reservation = container.get("MemoryReservation");
        Value ofTask = definition.get("Memory");
        results.failIf(
                INVALID_SIZE,
                exceeds(reservation, limit, limit.wholeNumber()),
                reservation,
                Settings.named(container) + " has a MemoryReservation of " + reservation + ", above its Memory of "
                        + limit + ".",
                "Lower the reservation, or raise the limit.");
        results.failIf(
                INVALID_SIZE,
                exceeds(limit, ofTask, TaskSize.mebibytes(ofTask)).and(taskSizeCounts()),
                limit,
                Settings.named(container) + " has a Memory of " + limit + ", above the task's " + ofTask + ".",
                "Lower it, or raise the task's Memory.");
    }

    /** A hard limit of -1 means none. */
    private void softLimitIsWithinHard(Value container, Value ulimit) {
        Value soft = ulimit.get("SoftLimit");
        Value hard = ulimit.get("HardLimit");
        results.failIf(
                INVALID_SIZE,
                exceeds(soft, hard, hard.wholeNumber()),
                soft,
                Settings.named(container) + " has a SoftLimit of " + soft + " for " + ulimit.get("Name")
                        + ", above its HardLimit of " + hard + ".",
                "Lower it, or raise HardLimit.");
    }

    private void totalFits(String key, String taskKey, OptionalInt available) {
        Value ofTask = definition.get(taskKey);
        List<Value> shares = Settings.at(definition, "ContainerDefinitions." + key);
        long total = shares.stream()
                .mapToLong(share -> share.wholeNumber().orElse(0))
                .sum();
        Answer isTooMuch = Answer.of(available.orElse(0) > 0 && total > available.getAsInt())
                .or(Answer.any(shares, share -> exceeds(share, ofTask, available)));
        results.failIf(
                INVALID_SIZE,
                isTooMuch.and(taskSizeCounts()),
                ofTask,
                "The containers' " + key + " adds up to " + total + ", above the task's " + taskKey + " of " + ofTask
                        + ".",
                "Raise the task's " + taskKey + ", or give the containers less.");
    }

    /** ECS ignores the task's sizes for Windows containers. */
    private Answer taskSizeCounts() {
        return Settings.isWindows(definition).not();
    }

    /** A limit that is absent, or not above 0, is none. */
    private static Answer exceeds(Value amount, Value limit, OptionalInt most) {
        if (amount.isAbsent() || amount.text().equals(limit.text())) {
            return Answer.NO;
        }
        if (!limit.text().isKnown()) {
            return amount.isNumberThat(number -> number > 0).and(limit.unknown());
        }
        return most.orElse(0) > 0 ? amount.isNumberThat(number -> number > most.getAsInt()) : Answer.NO;
    }
}
