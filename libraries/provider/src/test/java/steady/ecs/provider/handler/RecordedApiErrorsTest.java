package steady.ecs.provider.handler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.core.aws.AwsError;

/** Errors that ECS has been seen to return, against their model-labelled classes. The file gives each one's source. */
class RecordedApiErrorsTest {
    static Stream<Arguments> recorded() throws IOException {
        JsonNode errors = new ObjectMapper()
                .readTree(RecordedApiErrorsTest.class.getResourceAsStream("/recorded-api-errors.json"));
        return errors.valueStream()
                .map(error ->
                        arguments(error.get("text").asText(), error.get("class").asText()));
    }

    @ParameterizedTest
    @MethodSource("recorded")
    void isRetriedUnlessItIsPermanent(String text, String labelledClass) {
        String[] codeAndMessage = text.split(": ", 2);

        ErrorTable.Rule rule =
                ErrorTable.ruleFor(new AwsError("CreateService", codeAndMessage[0], 400, codeAndMessage[1]));

        assertThat(rule.retryFor().isZero()).isEqualTo(labelledClass.equals("permanent"));
    }
}
