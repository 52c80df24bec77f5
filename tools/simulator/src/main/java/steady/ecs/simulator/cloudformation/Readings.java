package steady.ecs.simulator.cloudformation;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import lombok.With;

/**
 * One answer to each question about CloudFormation that AWS's documents leave open. A handler must be right under all.
 *
 * @param rollbackFlagSent whether every request says if it is a rollback, or none does
 * @param lookUpsAllowed whether a handler may describe its stack and the stack's events
 * @param identifierDeadline whether a create fails once it has gone 60 s without giving an identifier
 */
@With
public record Readings(
        boolean rollbackFlagSent,
        boolean lookUpsAllowed,
        AfterFailedCreate afterFailedCreate,
        DeleteModel deleteModel,
        AfterFailedUpdate afterFailedUpdate,
        Previous previous,
        boolean identifierDeadline) {

    /** The readings that ask least of a handler. */
    public static final Readings DEFAULT = new Readings(
            true,
            true,
            AfterFailedCreate.DELETE_IF_MODEL,
            DeleteModel.IDENTIFIER,
            AfterFailedUpdate.FAILED_TEMPLATE,
            Previous.TEMPLATE,
            false);

    /** When a create that failed or was cancelled is followed by a delete. */
    public enum AfterFailedCreate {
        /** Only if the last reply had a model. */
        DELETE_IF_MODEL,
        /** Always, with any identifier that a reply gave, or else with the template's name. */
        DELETE_ALWAYS
    }

    /** What a delete is given. */
    public enum DeleteModel {
        IDENTIFIER,
        LAST_MODEL,
        TEMPLATE_AND_IDENTIFIER
    }

    /** Which template is the previous one after an update that failed and was not rolled back. */
    public enum AfterFailedUpdate {
        FAILED_TEMPLATE,
        LAST_GOOD_TEMPLATE
    }

    /** Where an update's previous properties come from. Where they come from a read, a rollback returns to that. */
    public enum Previous {
        TEMPLATE,
        /** From a read in the first update after an import, and otherwise from the template. */
        READ_AFTER_IMPORT,
        /** Only the identifier in the first update after an import, and otherwise from the template. */
        IDENTIFIER_AFTER_IMPORT,
        /** From a read in every update, as a drift-aware change set may have it. */
        READ
    }

    /** Every combination. */
    public static List<Readings> all() {
        Stream<Readings> all = Stream.of(DEFAULT);
        all = vary(all, Readings::withRollbackFlagSent, List.of(true, false));
        all = vary(all, Readings::withLookUpsAllowed, List.of(true, false));
        all = vary(all, Readings::withAfterFailedCreate, List.of(AfterFailedCreate.values()));
        all = vary(all, Readings::withDeleteModel, List.of(DeleteModel.values()));
        all = vary(all, Readings::withAfterFailedUpdate, List.of(AfterFailedUpdate.values()));
        all = vary(all, Readings::withPrevious, List.of(Previous.values()));
        return vary(all, Readings::withIdentifierDeadline, List.of(false, true)).toList();
    }

    private static <T> Stream<Readings> vary(
            Stream<Readings> readings, BiFunction<Readings, T, Readings> with, List<T> values) {
        return readings.flatMap(each -> values.stream().map(value -> with.apply(each, value)));
    }
}
