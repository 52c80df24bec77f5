package steady.ecs.cli.template.eval;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.template.syntax.Span;

/** {@code Fn::Cidr}: cuts an address block into smaller ones. It parses address literals and resolves no name. */
final class Cidr {
    private static final String OCTET = "1?\\d?\\d|2\\d\\d";
    /** The library also reads ranges, wildcards, masks and zones, which are not CIDR notation. */
    private static final Pattern BLOCK =
            Pattern.compile("((?:" + OCTET + ")(?:\\.(?:" + OCTET + ")){3}|\\p{XDigit}*:[\\p{XDigit}:]+)/(\\d{1,3})");
    /** Without this, the library reads a number with a leading zero as octal. */
    private static final IPAddressStringParameters DECIMAL =
            new IPAddressStringParameters.Builder().allow_inet_aton(false).toParams();

    static List<String> split(String block, int count, int hostBits, Span where) {
        Matcher parts = BLOCK.matcher(block);
        IPAddress parsed = parts.matches() ? new IPAddressString(parts.group(1), DECIMAL).getAddress() : null;
        if (parsed == null) {
            throw where.error("Fn::Cidr needs an address block such as 10.0.0.0/16, not \"" + block + "\"");
        }
        IPAddress address = unmapped(parsed);
        int prefix = Integer.parseInt(parts.group(2));
        int subnetPrefix = address.getBitCount() - hostBits;
        if (count < 1 || count > 256 || count > Math.pow(2, subnetPrefix - prefix)) {
            throw where.error("Fn::Cidr cannot cut %d blocks of %d bits from %s".formatted(count, hostBits, block));
        }
        return address.toPrefixBlock(prefix)
                .setPrefixLength(subnetPrefix, false)
                .prefixBlockStream()
                .limit(count)
                .map(subnet -> unmapped(subnet.getLower().withoutPrefixLength()).toNormalizedString())
                .map(start -> start.replaceFirst("(:0){2,}$", "::") + "/" + subnetPrefix)
                .toList();
    }

    /** An IPv4-mapped IPv6 address counts as its IPv4 address. */
    private static IPAddress unmapped(IPAddress address) {
        return address.isIPv4Convertible() ? address.toIPv4() : address;
    }
}
