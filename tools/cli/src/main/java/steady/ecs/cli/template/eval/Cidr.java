package steady.ecs.cli.template.eval;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.template.syntax.Span;

/** {@code Fn::Cidr}: cuts an address block into smaller ones. */
final class Cidr {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";

    /** Only address literals get through, so that {@link InetAddress} never looks a name up. */
    private static final Pattern BLOCK =
            Pattern.compile("(" + OCTET + "(?:\\." + OCTET + "){3}|\\p{XDigit}*:[\\p{XDigit}:]+)/(\\d{1,3})");

    private Cidr() {}

    static List<String> split(String block, int count, int hostBits, Span where) {
        Matcher parts = BLOCK.matcher(block);
        try {
            if (parts.matches()) {
                byte[] address = InetAddress.getByName(parts.group(1)).getAddress();
                int freeBits = address.length * 8 - Integer.parseInt(parts.group(2));
                if (count < 1 || count > 256 || hostBits > freeBits || count > Math.pow(2, freeBits - hostBits)) {
                    throw where.error(
                            "Fn::Cidr cannot cut %d blocks of %d bits from %s".formatted(count, hostBits, block));
                }
                BigInteger network =
                        new BigInteger(1, address).shiftRight(freeBits).shiftLeft(freeBits);
                return blocks(network, address.length, count, hostBits);
            }
            throw new UnknownHostException(block);
        } catch (UnknownHostException e) {
            throw where.error("Fn::Cidr needs an address block such as 10.0.0.0/16, not \"" + block + "\"");
        }
    }

    private static List<String> blocks(BigInteger network, int length, int count, int hostBits)
            throws UnknownHostException {
        List<String> blocks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            BigInteger start = network.add(BigInteger.valueOf(i).shiftLeft(hostBits));
            byte[] address = new byte[length];
            for (int b = 0; b < length; b++) {
                address[b] = start.shiftRight(8 * (length - 1 - b)).byteValue();
            }
            String text = InetAddress.getByAddress(address).getHostAddress().replaceFirst("(:0){2,}$", "::");
            blocks.add(text + "/" + (length * 8 - hostBits));
        }
        return blocks;
    }
}
