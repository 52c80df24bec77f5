package steady.ecs.core.watch;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.GetLogEventsRequest;
import software.amazon.awssdk.services.cloudwatchlogs.model.OutputLogEvent;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.LogLocation;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;

/** Adds the last lines of a failed container's log to a failure. */
public record LogTailReader(AwsCalls aws, int lines) {
    /** Reads nothing unless lines were asked for, the log's stream is known, and the message has room. */
    public Verdict.Failed addTo(Verdict.Failed failed) {
        Optional<Diagnosis.LogTail> tail = failed.diagnosis()
                .flatMap(Diagnosis::logs)
                .filter(log -> lines > 0 && log.stream() != null && VerdictText.hasRoomForLog(failed))
                .map(this::read);
        return failed.withDiagnosis(failed.diagnosis().map(diagnosis -> diagnosis.withLogTail(tail)));
    }

    private Diagnosis.LogTail read(LogLocation log) {
        CloudWatchLogsClient logs = aws.client(CloudWatchLogsClient.class, CloudWatchLogsClient::builder, log.region());
        GetLogEventsRequest request = GetLogEventsRequest.builder()
                .logGroupName(log.group())
                .logStreamName(log.stream())
                .startFromHead(false)
                .limit(lines)
                .build();
        try {
            Stream<OutputLogEvent> events = aws.call(request, logs::getLogEvents).events().stream();
            return new Diagnosis.LogTail(
                    events.map(event -> String.valueOf(event.message())).toList(), Optional.empty());
        } catch (AwsError error) {
            return new Diagnosis.LogTail(List.of(), Optional.of(error.code()));
        }
    }
}
