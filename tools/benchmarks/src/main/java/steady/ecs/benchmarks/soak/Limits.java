package steady.ecs.benchmarks.soak;

import steady.ecs.simulator.cloudformation.Readings;

/**
 * What a handler can know about a resource. The soak leaves a step out only where two situations that need opposite
 * actions would look the same to any handler.
 *
 * @param tagged whether Steady's tags have been on the resource since it was created
 * @param justImported whether the next update is the first after an import
 */
record Limits(Readings readings, boolean tagged, boolean justImported) {
    /** Otherwise a rollback looks like an ordinary update to the earlier template. */
    boolean rollbackIsAnnounced() {
        return readings.rollbackFlagSent() || readings.lookUpsAllowed();
    }

    /** Otherwise a removed property looks like one that someone else set, and an old nonce like a new one. */
    boolean earlierTemplateIsKnown() {
        return switch (readings.previous()) {
            case TEMPLATE -> true;
            case READ_AFTER_IMPORT, IDENTIFIER_AFTER_IMPORT -> !justImported;
            case READ -> tagged;
        };
    }

    /** Otherwise a count that the template changed looks like one that an autoscaler changed. */
    boolean earlierCountIsKnown() {
        return !justImported || readings.previous() != Readings.Previous.IDENTIFIER_AFTER_IMPORT;
    }

    /** Otherwise what an update that was not rolled back wrote, or failed to write, looks like someone else's change. */
    boolean unfinishedUpdateIsKnown() {
        return tagged;
    }

    /** Otherwise a stale read from before a failed update looks like a pipeline's return to the earlier revision. */
    boolean failedUpdateIsKnown() {
        return tagged || readings.lookUpsAllowed();
    }

    /** Otherwise the delete after a failed create cannot tell a stranger's resource from an imported one. */
    boolean failedCreateIsKnown() {
        return readings.lookUpsAllowed() || readings.afterFailedCreate() == Readings.AfterFailedCreate.DELETE_IF_MODEL;
    }

    /** Otherwise the delete after a cancelled create cannot tell a stranger's resource from the stack's own. */
    boolean cancelledCreateIsKnown() {
        return readings.lookUpsAllowed() && tagged;
    }

    /** Otherwise a delete cannot tell an imported resource that has its earlier stack's tags from that stack's own. */
    boolean importIsKnown() {
        return readings.lookUpsAllowed();
    }

    /** Otherwise a cluster cannot be told from an earlier one of its name, since ECS shows no creation time. */
    boolean successorIsKnown() {
        return tagged;
    }
}
