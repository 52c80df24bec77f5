package steady.ecs.provider.stack;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import steady.ecs.core.stack.StackResource;
import steady.ecs.core.stack.Stacks;

/** Reads from a stack's events what became of the operations on one of its resources. */
public record ResourceEvents(Stacks stacks, String stackId, String logicalId) {
    private static final int MOST_PAGES = 30;

    /** What the events say of a physical resource. */
    public enum Standing {
        CREATED,
        IMPORTED_OR_UPDATED,
        /** Its create began, and failed or was cancelled. A replacement's create counts too. */
        NEVER_COMPLETED,
        /** Its create failed because another resource had the name. */
        NAME_WAS_TAKEN,
        NOT_MENTIONED
    }

    public Standing standingOf(String physicalId) {
        return newest(event -> standingAfter(event, physicalId)).orElse(Standing.NOT_MENTIONED);
    }

    /** Whether the resource's last update failed, and was not rolled back. */
    public boolean lastUpdateFailed() {
        return newestStatus(status -> !status.endsWith("IN_PROGRESS") && !status.startsWith("DELETE"))
                .filter("UPDATE_FAILED"::equals)
                .isPresent();
    }

    /** When a create, import, update or rollback of the resource last succeeded. */
    public Optional<Instant> lastCompletedAt() {
        return newest(event -> Optional.ofNullable(event.at())
                .filter(time ->
                        event.status().endsWith("COMPLETE") && !event.status().startsWith("DELETE")));
    }

    /** Whether the resource's create failed, and no operation has succeeded since. */
    public boolean createNeverCompleted() {
        return newestStatus(status -> status.equals("CREATE_FAILED") || status.endsWith("COMPLETE"))
                .filter("CREATE_FAILED"::equals)
                .isPresent();
    }

    private Optional<String> newestStatus(Predicate<String> counts) {
        return newest(event -> Optional.of(event.status()).filter(status -> !status.isEmpty() && counts.test(status)));
    }

    /** What the newest of the resource's events that says anything says. */
    private <T> Optional<T> newest(Function<StackResource, Optional<T>> meaning) {
        Function<StackResource, Optional<T>> ofOurs = event -> Optional.of(event)
                .filter(each -> logicalId.equals(each.logicalId()))
                .flatMap(meaning);
        return stacks
                .eventsBackTo(stackId, MOST_PAGES, event -> ofOurs.apply(event).isPresent())
                .stream()
                .flatMap(event -> ofOurs.apply(event).stream())
                .findFirst();
    }

    /** Events come newest first, so the start of the logical resource is reached only if no completion named this one. */
    private static Optional<Standing> standingAfter(StackResource event, String physicalId) {
        String named = event.physicalId();
        boolean isOurs = named.isEmpty() || named.equals(physicalId) || named.endsWith("/" + physicalId);
        return switch (event.status()) {
            case "CREATE_COMPLETE" -> Optional.of(Standing.CREATED).filter(standing -> isOurs);
            case "IMPORT_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE" ->
                Optional.of(Standing.IMPORTED_OR_UPDATED).filter(standing -> isOurs);
            case "CREATE_FAILED" ->
                Optional.of(
                        event.reason().contains("AlreadyExists") ? Standing.NAME_WAS_TAKEN : Standing.NEVER_COMPLETED);
            case "CREATE_IN_PROGRESS", "IMPORT_IN_PROGRESS" -> Optional.of(Standing.NEVER_COMPLETED);
            default -> Optional.empty();
        };
    }
}
