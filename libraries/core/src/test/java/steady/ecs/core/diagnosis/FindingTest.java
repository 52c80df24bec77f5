package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingTest {
    @Test
    void aQuoteLosesThePointerToTheDocumentationAndItsFullStop() {
        assertThat(quoteOf("No room.\n  For more information, see the Troubleshooting section."))
                .isEqualTo("No room");
    }

    @Test
    void onlyAQuoteOfMoreThan460CharactersLosesItsMiddle() {
        assertThat(quoteOf("a".repeat(460))).isEqualTo("a".repeat(460));
        assertThat(quoteOf("a".repeat(161) + "z".repeat(300))).isEqualTo("a".repeat(157) + "..." + "z".repeat(300));
    }

    @Test
    void aLongQuoteLosesItsRequestIdAndThenWholeWords() {
        String requestId = " status code: 400, request id: 6f1c-22";

        assertThat(quoteOf("a".repeat(460) + requestId)).isEqualTo("a".repeat(460));
        assertThat(quoteOf("denied ".repeat(100) + "here" + requestId)).matches("(denied )+\\.{3}( denied)+ here");
    }

    @Test
    void everyCauseHasItsOwnCodeInLowerCaseWithHyphens() {
        assertThat(Cause.values())
                .extracting(Cause::code)
                .doesNotHaveDuplicates()
                .allMatch(code -> code.matches("[a-z]+(-[a-z]+)*"));
    }

    @Test
    void onlyAnImageThatEcrLacksMayStillArrive() {
        String inEcr = "111122223333.dkr.ecr.us-east-1.amazonaws.com/shop:2";
        Finding.TaskRef task = new Finding.TaskRef("abc", "app", inEcr);

        assertThat(List.of(
                        Finding.ofEvent(Cause.IMAGE_NOT_FOUND, inEcr + ": not found", Instant.EPOCH),
                        Finding.ofTask(Cause.IMAGE_NOT_FOUND, "not found", Instant.EPOCH, task),
                        Finding.ofTask(Cause.IMAGE_PLATFORM, inEcr, Instant.EPOCH, task),
                        Finding.ofEvent(Cause.IMAGE_NOT_FOUND, "example.com/shop:2: not found", Instant.EPOCH)))
                .extracting(Finding::isMissingEcrImage)
                .containsExactly(true, true, false, false);
    }

    private static String quoteOf(String text) {
        return Finding.ofEvent(Cause.UNKNOWN, text, Instant.EPOCH).quote();
    }
}
