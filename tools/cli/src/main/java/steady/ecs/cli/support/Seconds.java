package steady.ecs.cli.support;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's value as a number of seconds, which may have a fraction. */
public final class Seconds implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String value) {
        if (!value.matches("\\d{1,8}(\\.\\d{0,9})?|\\.\\d{1,9}")) {
            throw new TypeConversionException("'" + value + "' is not a number of seconds, such as 30 or 0.5");
        }
        return Duration.ofNanos(Math.round(Double.parseDouble(value) * 1e9));
    }
}
