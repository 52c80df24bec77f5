package steady.ecs.core.check.fact;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.check.fact.Answer.NO;
import static steady.ecs.core.check.fact.Answer.YES;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ValueTest {
    private static final Place PLACE = new Place("Web", "0", "app.yaml", 7);
    private static final Value UNKNOWN = Value.of(Text.unknown("a", "${a}", List.of("parameter a")), PLACE);
    private static final Answer OPEN = Answer.unknown("parameter a");

    private static Value value(String text) {
        return Value.of(new Text(text), PLACE.withLine(9));
    }

    @Test
    void aKeyIsFoundInAnyCaseAndAMissingOneHasThePlaceOfItsMapping() {
        Value mapping = Value.mapping(Map.of("desiredCount", value("2")), PLACE);

        assertThat(mapping.get("DesiredCount").wholeNumber()).hasValue(2);
        assertThat(mapping.get("Cluster", "Name").isSet()).isEqualTo(NO);
        assertThat(mapping.get("Cluster", "Name").place()).isEqualTo(PLACE);
        assertThat(mapping.get("Cluster").or("default").is("default")).isEqualTo(YES);
    }

    @Test
    void everyQuestionAboutWhatAnUnknownValueHoldsIsOpen() {
        Value inside = UNKNOWN.get("Options", "Mode");

        assertThat(List.of(
                        inside.isSet(),
                        inside.or("blocking").is("blocking"),
                        inside.isTrue(true),
                        inside.isNumberThat(number -> true),
                        inside.anyItem(item -> NO),
                        inside.allItems(item -> YES),
                        inside.text().equalTo(UNKNOWN.get("Options", "Group").text())))
                .containsOnly(OPEN);
    }

    @Test
    void oneKnownItemCanSettleAQuestionAboutAList() {
        Value list = Value.list(List.of(UNKNOWN, value("TRUE")), PLACE);

        assertThat(list.anyItem(item -> item.isTrue(false))).isEqualTo(YES);
        assertThat(list.allItems(item -> item.is("false"))).isEqualTo(NO);
        assertThat(list.anyItem(item -> item.is("false"))).isEqualTo(OPEN);
    }

    @Test
    void aCandidateOrAnIncompleteListOfMembersProvesNothing() {
        Members<Integer> certain = Members.of(List.of(1, 2));
        Members<Integer> withCandidate = certain.filter(member -> member == 1 ? YES : OPEN);

        assertThat(certain.anyMatch(member -> Answer.of(member == 3))).isEqualTo(NO);
        assertThat(certain.orOthers(OPEN).anyMatch(member -> Answer.of(member == 3)))
                .isEqualTo(OPEN);
        assertThat(withCandidate.anyMatch(member -> Answer.of(member == 2))).isEqualTo(OPEN);
        assertThat(withCandidate.flatMap(member -> Members.of(List.of(-member))).certain())
                .containsExactly(-1);
        assertThat(withCandidate.isCertain()).isEqualTo(OPEN);
    }
}
