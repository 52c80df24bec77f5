package steady.ecs.core.check.surroundings;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.core.check.fact.Value;

/** Reads a task definition's own {@code Cpu} and {@code Memory}. Each result is empty if absent, unknown or unreadable. */
public final class TaskSize {
    private static final Pattern CPU = amountOf("vcpu");
    private static final Pattern MEMORY = amountOf("gb");
    private static final int UNITS_IN_ONE = 1024;

    private TaskSize() {}

    /** Takes {@code 512} or {@code 0.5 vCPU}. */
    public static OptionalInt cpuUnits(Value cpu) {
        return read(cpu, CPU);
    }

    /** Takes {@code 2048} or {@code 2 GB}. */
    public static OptionalInt mebibytes(Value memory) {
        return read(memory, MEMORY);
    }

    private static Pattern amountOf(String unit) {
        return Pattern.compile("(\\d{1,6}(?:\\.\\d{1,9})?|\\.\\d{1,9}) *" + unit, Pattern.CASE_INSENSITIVE);
    }

    private static OptionalInt read(Value value, Pattern withUnit) {
        Matcher amount = withUnit.matcher(value.text().encoded().strip());
        return amount.matches()
                ? OptionalInt.of((int) (Double.parseDouble(amount.group(1)) * UNITS_IN_ONE))
                : value.wholeNumber();
    }
}
