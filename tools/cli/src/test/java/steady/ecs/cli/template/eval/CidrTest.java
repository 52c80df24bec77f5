package steady.ecs.cli.template.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.template.syntax.Span;

class CidrTest {
    private static final Span WHERE = new Span("t.yaml", 7, 0, 0);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.0.3.7/22             | 2 | 8   | 10.0.0.0/24 10.0.1.0/24
            10.0.0.0/24             | 1 | 8   | 10.0.0.0/24
            10.08.0.0/016           | 2 | 0   | 10.8.0.0/32 10.8.0.1/32
            255.255.255.255/0       | 2 | 31  | 0.0.0.0/1 128.0.0.0/1
            2001:DB8:0:100::/56     | 2 | 64  | 2001:db8:0:100::/64 2001:db8:0:101::/64
            2001:0db8::/32          | 2 | 64  | 2001:db8::/64 2001:db8:0:1::/64
            2001:db8::/32           | 2 | 16  | 2001:db8::/112 2001:db8:0:0:0:0:1:0/112
            2001::1:0:0/96          | 2 | 0   | 2001:0:0:0:0:1::/128 2001:0:0:0:0:1:0:1/128
            ::/0                    | 2 | 127 | 0::/1 8000::/1
            ::ffff:a00:0/24         | 1 | 4   | 10.0.0.0/28
            """)
    void cutsBlocksAndShortensOnlyTheTrailingZerosOfIpv6(String block, int count, int hostBits, String blocks) {
        assertThat(Cidr.split(block, count, hostBits, WHERE)).containsExactly(blocks.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/24, 2, 8",
        "10.0.0.0/24, 1, 9",
        "10.0.0.0/8, 0, 8",
        "10.0.0.0/8, 257, 8",
        "10.0.0.0/33, 1, 0",
        "2001:db8::/129, 1, 0",
        "2001:db8::/32, 1, 999999999"
    })
    void refusesBlocksThatDoNotFit(String block, int count, int hostBits) {
        assertThatThrownBy(() -> Cidr.split(block, count, hostBits, WHERE))
                .hasMessage("t.yaml:7: Fn::Cidr cannot cut %d blocks of %d bits from %s", count, hostBits, block);
    }

    /** A name is refused although it would resolve, and so are the other notations of address libraries. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost/24",
                "",
                "10.0.0.0",
                "10.0/16",
                "10.0.0.256/24",
                "010.0.0.0/8",
                "0xa.0.0.0/8",
                "10.0.*.*/16",
                "10.0.0.1-9/24",
                "10.0.0.0/255.0.0.0",
                " 10.0.0.0/8",
                "a:b/16",
                "1::2::3/64",
                "fe80::%1/64",
                "[::1]/64",
                "::ffff:10.0.0.0/120"
            })
    void refusesAnythingButAnAddressAndAPrefixLength(String block) {
        assertThatThrownBy(() -> Cidr.split(block, 1, 4, WHERE))
                .hasMessage("t.yaml:7: Fn::Cidr needs an address block such as 10.0.0.0/16, not \"%s\"", block);
    }
}
