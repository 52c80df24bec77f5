package steady.ecs.core.check.surroundings;

import java.util.Locale;
import java.util.ResourceBundle;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Value;

/** The nominal size of a type of EC2 instance. */
public record InstanceType(String name, int vcpus, int mebibytes, int networkInterfaces) {

    private static final String TABLE = InstanceType.class.getPackageName() + ".instance-types";

    /** The burstable families, and those from before the Nitro System. */
    private static final Pattern WITHOUT_TRUNKING = Pattern.compile("(t[1-4][a-z]?|[cmr][1-4])\\..*");

    /** It is unknown for a type that the table lacks, and where requirements choose the type. */
    public static Fact<InstanceType> named(Value name) {
        ResourceBundle table = ResourceBundle.getBundle(TABLE, Locale.ROOT);
        if (!table.containsKey(name.text().encoded())) {
            return name.isAbsent()
                    ? new Fact.Unknown<>("the instance types that " + name.place() + " gets")
                    : Fact.outside("instance type", name.text());
        }
        int[] numbers = Stream.of(table.getString(name.toString()).split(" "))
                .mapToInt(Integer::parseInt)
                .toArray();
        return new Fact.Known<>(new InstanceType(name.toString(), numbers[0], numbers[1], numbers[2]));
    }

    /** Whether the account setting {@code awsvpcTrunking} could give it more network interfaces. */
    public boolean maySupportTrunking() {
        return !WITHOUT_TRUNKING.matcher(name).matches();
    }
}
