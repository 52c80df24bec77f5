package steady.ecs.cli.rehearse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.rehearse.ProvenErrors.ProvenError;
import steady.ecs.cli.rehearse.stack.HandlerLogLine;
import steady.ecs.cli.rehearse.stack.StackEvent;
import steady.ecs.cli.rehearse.stack.StackEvents;

/** Passes events on to the report, and follows a failure with the checks' errors that explain it. */
@RequiredArgsConstructor
final class FindingReporter implements StackEvents.Listener {
    private final RehearsalReport report;

    @Getter
    private final List<ReportedFinding> reported = new ArrayList<>();

    private String stackName = "";
    /** The errors in the stack that is being deployed that have not been shown, by the path of their resource. */
    private Map<String, List<ProvenError>> waiting = new LinkedHashMap<>();

    void deploying(PlannedStack stack, ProvenErrors errors) {
        stackName = stack.name();
        waiting = errors.in(stack);
    }

    /** Shows the errors of a stack that deployed all the same, and tells whether there are any. */
    boolean deployed() {
        int before = reported.size();
        waiting.forEach((path, errors) ->
                errors.stream().filter(ProvenError::outlastsDeployment).forEach(error -> show(path, error, false)));
        waiting.clear();
        return reported.size() > before;
    }

    @Override
    public void event(StackEvent event) {
        report.event(event);
        // A cancelled resource has no error code.
        if (event.status().matches("(CREATE|UPDATE)_FAILED")
                && !event.errorCode().isEmpty()) {
            String path = (event.stack() + "/" + event.logicalId()).substring(stackName.length() + 1);
            // A cluster's mistake is among the errors of the services that use the cluster.
            Stream<ProvenError> inItself = waiting.values().stream()
                    .flatMap(List::stream)
                    .filter(error -> error.finding().location().resource().equals(event.logicalId()));
            waiting.getOrDefault(path, inItself.distinct().toList()).forEach(error -> show(path, error, true));
            waiting.put(path, List.of());
        }
    }

    @Override
    public void logged(HandlerLogLine line) {
        report.logged(line);
    }

    private void show(String path, ProvenError error, boolean failedDeployment) {
        String whole = stackName + "/" + path;
        int last = whole.lastIndexOf('/');
        ReportedFinding finding = new ReportedFinding(
                whole.substring(0, last), whole.substring(last + 1), error.finding(), failedDeployment);
        reported.add(finding);
        report.found(finding);
    }
}
