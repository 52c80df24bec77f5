package steady.ecs.cli.why;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.LogLocation;
import steady.ecs.core.model.Arns;
import steady.ecs.core.rollout.FailureText;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.watch.LogTailReader;

/** Puts a failure into a report, with the container's log and what has changed since the last good deployment. */
record FailureDetails(AwsCalls aws, DeploymentHistory history, int logLines) {
    private static final int LINE_LIMIT = 500;

    /** The fixes name the members of a template's Convergence, for which the commands have options. */
    private static final Map<String, String> OPTIONS = Map.of(
            "set Convergence.AllowCompletion",
            "give --allow-completion",
            "raise Convergence.StallSeconds",
            "raise --stall");

    /** @param forgottenTask one whose log may still show the cause, although ECS has forgotten the task */
    Report.ReportBuilder of(
            String service, Verdict.Failed failed, Deployment deployment, Optional<String> forgottenTask) {
        Report.ReportBuilder report =
                withoutChanges(service, failed, forgottenTask).deployment(deployment.describe());
        addChanges(history.withRevision(deployment), report);
        return report;
    }

    Report.ReportBuilder withoutChanges(String service, Verdict.Failed failed, Optional<String> forgottenTask) {
        Report.ReportBuilder report = Report.builder().subject(service).cause(failed.cause());
        Optional<Diagnosis.LogTail> tail = failed.diagnosis()
                .flatMap(diagnosis ->
                        diagnosis.logs().or(() -> forgottenTask.flatMap(task -> logOfForgotten(task, diagnosis))))
                .filter(log -> logLines > 0 && log.stream() != null)
                .flatMap(log -> addLog(log, report));
        FailureText text = FailureText.of(failed.withDiagnosis(
                failed.diagnosis().map(known -> known.withLogRequested(true).withLogTail(tail))));
        String fix = text.fix();
        for (Map.Entry<String, String> option : OPTIONS.entrySet()) {
            fix = fix.replace(option.getKey(), option.getValue());
        }
        return report.message(text.cause() + ".").evidence(text.evidence()).fix(fix);
    }

    /** A task that never started has written none. */
    private static Optional<LogLocation> logOfForgotten(String task, Diagnosis diagnosis) {
        return diagnosis.containers().stream()
                .filter(container -> diagnosis.finding().is(Cause.Kind.CRASH)
                        || diagnosis.finding().is(Cause.Kind.ECS_VERDICT))
                .filter(container -> !Boolean.FALSE.equals(container.essential()))
                .sorted(Comparator.comparing(
                        container -> container.portMappings().isEmpty()))
                .flatMap(container -> LogLocation.of(container, task).stream())
                .findFirst();
    }

    private Optional<Diagnosis.LogTail> addLog(LogLocation log, Report.ReportBuilder report) {
        Optional<Diagnosis.LogTail> tail = new LogTailReader(aws, logLines).read(log);
        tail.ifPresent(read -> read.errorCode()
                .ifPresentOrElse(
                        code -> report.note("Log stream " + log.stream() + " of group " + log.group()
                                + " could not be read (" + code + ")."),
                        () -> report.log(new Report.LogTail(log, lastLines(read.lines())))));
        return tail;
    }

    /** One event can hold a whole stack trace. */
    private List<String> lastLines(List<String> events) {
        List<String> lines = events.stream()
                .flatMap(String::lines)
                .map(line -> StringUtils.abbreviate(line, LINE_LIMIT))
                .toList();
        return lines.subList(Math.max(0, lines.size() - logLines), lines.size());
    }

    private void addChanges(Deployment deployment, Report.ReportBuilder report) {
        Optional<Deployment> good = history.lastGoodBefore(deployment);
        if (good.isEmpty() || deployment.taskDefinition() == null) {
            report.note(
                    good.isEmpty()
                            ? "ECS shows no earlier deployment that succeeded, so there is nothing to compare this one with."
                            : "ECS no longer shows this deployment's task definition.");
            return;
        }
        String before = good.get().taskDefinition();
        List<String> lines = new ArrayList<>();
        if (!before.equals(deployment.taskDefinition())) {
            lines.add("Task definition: " + Arns.nameOf(before) + " -> " + Arns.nameOf(deployment.taskDefinition()));
            aws.optional(() -> RevisionChanges.between(
                            aws.ecs().taskDefinition(before), aws.ecs().taskDefinition(deployment.taskDefinition())))
                    .ifPresentOrElse(
                            lines::addAll, () -> report.note("The two task definitions could not be compared."));
        }
        good.get()
                .revision()
                .flatMap(old -> deployment.revision().map(revision -> RevisionChanges.between(old, revision)))
                .ifPresentOrElse(
                        lines::addAll,
                        () -> report.note("The service's own settings, such as its subnets, could not be compared."));
        report.changes(new Report.Changes(Arns.nameOf(before), lines));
    }
}
