package steady.ecs.cli.support;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Checks the value of a {@code --region} option. */
public final class RegionName implements ITypeConverter<String> {
    public static boolean isValid(String name) {
        return name.matches("[a-z]+(-[a-z]+)+-\\d+");
    }

    @Override
    public String convert(String value) {
        if (!isValid(value)) {
            throw new TypeConversionException("'" + value + "' is not a region, such as eu-west-1");
        }
        return value;
    }
}
