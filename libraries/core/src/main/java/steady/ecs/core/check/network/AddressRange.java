package steady.ecs.core.check.network;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Text;

/** A block of IPv4 addresses, as numbers. Both ends are in it. */
record AddressRange(long first, long last) {
    private static final Pattern CIDR =
            Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})/([12]?\\d|3[0-2])");

    static final AddressRange EVERYTHING = new AddressRange(0, (1L << 32) - 1);

    /** The blocks in which no AWS service or public registry has an address. */
    static final List<AddressRange> NOT_PUBLIC = Stream.of(
                    "0.0.0.0/8",
                    "10.0.0.0/8",
                    "100.64.0.0/10",
                    "127.0.0.0/8",
                    "169.254.0.0/16",
                    "172.16.0.0/12",
                    "192.0.2.0/24",
                    "192.168.0.0/16",
                    "198.18.0.0/15",
                    "198.51.100.0/24",
                    "203.0.113.0/24",
                    "224.0.0.0/3")
            .map(cidr -> of(new Text(cidr)).orElseThrow())
            .toList();

    /** Empty if the text is unknown, or is no IPv4 CIDR block. */
    static Optional<AddressRange> of(Text cidr) {
        Matcher parts = CIDR.matcher(cidr.encoded().strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        long address = 0;
        for (int i = 1; i <= 4; i++) {
            address = address * 256 + Integer.parseInt(parts.group(i));
        }
        long size = 1L << (32 - Integer.parseInt(parts.group(5)));
        long first = address - address % size;
        return Optional.of(new AddressRange(first, first + size - 1));
    }

    boolean contains(long address) {
        return first <= address && address <= last;
    }

    boolean contains(AddressRange other) {
        return first <= other.first && other.last <= last;
    }

    boolean overlaps(AddressRange other) {
        return first <= other.last && other.first <= last;
    }

    long size() {
        return last - first + 1;
    }
}
