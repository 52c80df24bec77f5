package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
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
    void everyCauseHasItsOwnCodeInLowerCaseWithHyphens() {
        assertThat(Cause.values())
                .extracting(Cause::code)
                .doesNotHaveDuplicates()
                .allMatch(code -> code.matches("[a-z]+(-[a-z]+)*"));
    }

    private static String quoteOf(String text) {
        return Finding.ofEvent(Cause.UNKNOWN, text, Instant.EPOCH).quote();
    }
}
