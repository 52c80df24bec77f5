package steady.ecs.core.check.iam;

import java.util.Optional;
import java.util.regex.Pattern;
import steady.ecs.core.check.fact.Text;

/** Reads ARNs, of which parts may be unknown. */
public final class Arns {
    private static final Pattern PARTITION = Pattern.compile("^arn:[^:*]+:");
    private static final Pattern SECRET_WITH_SUFFIX = Pattern.compile("arn:(?:[^:]*:){4}secret:[^:]*-\\p{Alnum}{6}");
    private static final int REGION = 3;
    private static final int ACCOUNT = 4;

    private Arns() {}

    public static Text of(String service, Text region, Text account, String resource) {
        return new Text(String.join(":", "arn", "aws", service, region.encoded(), account.encoded(), resource));
    }

    /** The same ARN or service principal in the partition {@code aws}, since a deployment never spans two. */
    public static Text withoutPartition(Text text) {
        String arn = PARTITION.matcher(text.encoded()).replaceFirst("arn:aws:");
        return new Text(arn.endsWith(".amazonaws.com.cn") ? arn.substring(0, arn.length() - ".cn".length()) : arn);
    }

    /** Empty for text that is no ARN, and for an ARN without a Region. */
    public static Optional<Text> region(Text arn) {
        return field(arn, REGION);
    }

    /** Empty for text that is no ARN, and for an ARN without an account. */
    public static Optional<Text> account(Text arn) {
        return field(arn, ACCOUNT);
    }

    /** What follows the last slash, or else all of it. */
    public static Text name(Text arn) {
        return new Text(arn.encoded().substring(arn.encoded().lastIndexOf('/') + 1));
    }

    /** What precedes the first occurrence of the delimiter, or else all of it. */
    public static Text before(Text text, String delimiter) {
        int end = text.encoded().indexOf(delimiter);
        return end < 0 ? text : new Text(text.encoded().substring(0, end));
    }

    /** Whether it is a secret's ARN that ends in a hyphen and six characters, as a complete one does. */
    public static boolean hasSuffix(Text arn) {
        return SECRET_WITH_SUFFIX.matcher(arn.encoded()).matches();
    }

    /** A secret's ARN without the last hyphen and the characters that AWS puts after it. */
    public static Text withoutSuffix(Text arn) {
        int end = arn.encoded().lastIndexOf('-');
        return end < 0 ? arn : new Text(arn.encoded().substring(0, end));
    }

    private static Optional<Text> field(Text arn, int index) {
        String[] fields = arn.encoded().split(":", 6);
        return fields.length == 6 && !fields[index].isEmpty() ? Optional.of(new Text(fields[index])) : Optional.empty();
    }
}
