package steady.ecs.cli.rehearse;

import java.util.List;
import java.util.Map;
import steady.ecs.cli.rehearse.stack.StackEvents;

/** Tells the user about a rehearsal. */
interface RehearsalReport extends StackEvents.Listener {
    /**
     * What is not real in a rehearsal.
     *
     * @param placeholders the type of each resource that is not provisioned, by logical id
     * @param standIns each invented value, by what it stands in for
     * @param notes anything else that was ignored
     */
    record Assumptions(
            boolean simulated, Map<String, String> placeholders, Map<String, String> standIns, List<String> notes) {}

    void rehearsalStarted(Assumptions assumptions);

    default void operationStarted(String title) {}

    default void found(ReportedFinding finding) {}

    default void containerLine(ServiceContainers.Line line) {}

    default void deploymentEnded(Rehearsal.Deployment deployment) {}

    void rehearsalEnded(Rehearsal.Result result);
}
