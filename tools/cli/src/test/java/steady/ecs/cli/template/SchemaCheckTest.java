package steady.ecs.cli.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaException;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;

/** In these tables, a semicolon ends a line of YAML. */
class SchemaCheckTest {
    private static final JsonNode SCHEMA = Values.literal(parse("""
            additionalProperties: false
            properties:
              Name: {type: string, minLength: 2, maxLength: 5, pattern: "^[a-z]+$"}
              Count: {type: integer}
              Strikes: {type: integer, minimum: 1, maximum: 100}
              Percent: {type: number, minimum: 0.1, maximum: 100, multipleOf: 0.1}
              Seconds: {type: integer, enum: [20, 60], maximum: 60}
              Enabled: {type: boolean}
              Mode: {type: string, enum: [EC2, FARGATE]}
              Details: {type: [string, object]}
              Options: {type: object, minProperties: 1, patternProperties: {"^a": {type: string}}, additionalProperties: false}
              Rules: {type: array, minItems: 1, maxItems: 2, uniqueItems: true, items: {$ref: "#/definitions/Rule"}}
            definitions:
              Rule:
                type: object
                additionalProperties: false
                maxProperties: 2
                required: [Type, Field]
                properties: {Field: {type: string}, Type: {type: string}, Weight: {type: integer}}
            """));

    private static Node parse(String lines) {
        return Source.decode("t", lines.replace(';', '\n').getBytes(UTF_8)).parse();
    }

    private static void check(String value, String written) {
        new SchemaCheck(SCHEMA).check(Values.literal(parse(value)), SCHEMA, parse(written), "R");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Count: '2';Strikes: '+007';Percent: '0.10';Seconds: '20';Enabled: 'TRUE'",
                "Count: -2147483648;Strikes: 100;Percent: 100.0;Seconds: 60;Enabled: off",
                "Name: 12",
                "Name: null"
            })
    void takesAScalarWhetherOrNotItIsAString(String value) {
        assertThatCode(() -> check(value, value)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name: ab;Percent: 0.3;Details: a;Options: {a: b}",
                "Name: abcde;Percent: '99.9';Details: {a: [b]};Rules: [{Type: a, Field: b}, {Type: a, Field: c}]"
            })
    void takesValuesAtTheirLimits(String value) {
        assertThatCode(() -> check(value, value)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Count: two                    | t:1: R.Count must be a whole number, but is "two"
            Count: 2.0                    | t:1: R.Count must be a whole number, but is 2.0
            Count: null                   | t:1: R.Count must be a whole number, but is null
            Percent: 1e1                  | t:1: R.Percent must be a number, but is "1e1"
            Enabled: 1                    | t:1: R.Enabled must be true or false, but is 1
            Name: [a]                     | t:1: R.Name must be text
            Rules: a                      | t:1: R.Rules must be a list, but is "a"
            Rules: {Type: a, Field: b}    | t:1: R.Rules must be a list
            Options: a                    | t:1: R.Options must be a mapping of keys to values, but is "a"
            Mode: ec2                     | t:1: R.Mode must be one of EC2, FARGATE, but is "ec2"
            Seconds: '020'                | t:1: R.Seconds must be one of 20, 60, but is "020"
            Count: 2147483648             | t:1: R.Count must be at most 2147483647, but is 2147483648
            Count: '-2147483649'          | t:1: R.Count must be at least -2147483648, but is "-2147483649"
            Strikes: '+101'               | t:1: R.Strikes must be at most 100, but is "+101"
            Strikes: 18446744073709551617 | t:1: R.Strikes must be at most 100, but is 18446744073709551617
            Percent: 0.05                 | t:1: R.Percent must be at least 0.1, but is 0.05
            Name: a                       | t:1: R.Name must be at least 2 characters long, but is "a"
            Name: toolong                 | t:1: R.Name must be at most 5 characters long, but is "toolong"
            Name: AB                      | t:1: R.Name must be text that matches ^[a-z]+$, but is "AB"
            Percent: 0.15                 | t:1: R.Percent must be a multiple of 0.1, but is 0.15
            Details: [a]                  | t:1: R.Details must be text or a mapping of keys to values
            Options: {a: [b]}             | t:1: R.Options.a must be text
            Options: {c: d}               | t:1: R.Options has no property c
            Options: {}                   | t:1: R.Options must be a mapping of at least 1 key
            Rules: []                     | t:1: R.Rules must be a list of at least 1 item
            Rules: [&r {Type: a, Field: b}, *r] | t:1: R.Rules must be a list with no item repeated
            Rules: [{Type: a, Field: b}, {Type: a, Field: c}, {Type: a, Field: d}] | t:1: R.Rules must be a list of at most 2 items
            Rules: [{Type: a, Field: b, Weight: 1}] | t:1: R.Rules[0] must be a mapping of at most 2 keys
            Cuont:;  2                    | `t:1: R has no property Cuont; did you mean Count?`
            Rules:;- {Type: a, Field: b};- Type: a | t:3: R.Rules[1] needs the property Field
            """)
    void saysWhatIsWrongAndOnWhichLine(String value, String message) {
        assertThatThrownBy(() -> check(value, value)).hasMessage(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Mode: x;Count: x                       | t:1: R.Mode must be one of
            Mode: x;Unknown: x                     | t:1: R.Mode must be one of
            Unknown: x;Mode: x                     | t:1: R has no property Unknown
            Rules: [{}];Count: x                   | t:1: R.Rules[0] needs the property Type
            Rules:;- Field: a;  Weight: x          | t:3: R.Rules[0].Weight must be a whole number
            Rules:;- Field: a;  Tpye: x            | t:3: R.Rules[0] has no property Tpye
            Seconds: 99.5                          | t:1: R.Seconds must be a whole number
            Seconds: 99                            | t:1: R.Seconds must be one of
            """)
    void reportsTheFirstMistakeAsWrittenAndAMissingPropertyAfterItsNeighbours(String value, String message) {
        assertThatThrownBy(() -> check(value, value)).hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Rules: [{Weight: x}] | Rules: !If;- A;- - Weight: x;- []            | t:3:
            Rules: [x]           | Name: a;Rules:;- !Ref AWS::NoValue;- x       | t:3:
            Rules: [x]           | Name: a;Rules: !Ref List                     | t:2:
            """)
    void findsTheLineOfAValueThatAFunctionGave(String value, String written, String line) {
        assertThatThrownBy(() -> check(value, written)).hasMessageStartingWith(line);
    }

    @Test
    void neverFetchesASchemaThatARefNames() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        AtomicInteger requests = new AtomicInteger();
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.close();
        });
        server.start();
        try {
            String address = "http://127.0.0.1:" + server.getAddress().getPort() + "/name.json";
            JsonNode schema = Values.literal(parse("properties: {Name: {$ref: '" + address + "'}}"));
            Node written = parse("Name: a");

            assertThatThrownBy(() -> new SchemaCheck(schema).check(Values.literal(written), schema, written, "R"))
                    .isInstanceOf(SchemaException.class);
            assertThat(requests).hasValue(0);
        } finally {
            server.stop(0);
        }
    }
}
