package steady.ecs.core.watch;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.GetLogEventsRequest;
import software.amazon.awssdk.services.cloudwatchlogs.model.GetLogEventsResponse;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.diagnosis.Diagnosis;
import steady.ecs.core.diagnosis.LogLocation;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;

/** Adds the last lines of a failed container's log to a failure. */
public record LogTailReader(AwsCalls aws, int lines) {
    /** CloudWatch Logs can return empty pages before the last events, so this many are tried. */
    private static final int MOST_PAGES = 5;

    /** Reads nothing unless lines were asked for, the log's stream is known, and the message has room. */
    public Verdict.Failed addTo(Verdict.Failed failed) {
        Verdict.Failed asked = failed.withDiagnosis(failed.diagnosis().map(known -> known.withLogRequested(lines > 0)));
        Optional<Diagnosis.LogTail> tail = asked.diagnosis()
                .flatMap(Diagnosis::logs)
                .filter(log -> lines > 0 && log.stream() != null && VerdictText.hasRoomForLog(asked))
                .flatMap(this::read);
        return asked.withDiagnosis(asked.diagnosis().map(diagnosis -> diagnosis.withLogTail(tail)));
    }

    /** Empty if the pages ran out before either a line or the start of the log. */
    public Optional<Diagnosis.LogTail> read(LogLocation log) {
        CloudWatchLogsClient logs = aws.client(CloudWatchLogsClient.class, CloudWatchLogsClient::builder, log.region());
        GetLogEventsRequest.Builder request = GetLogEventsRequest.builder()
                .logGroupName(log.group())
                .logStreamName(log.stream())
                .startFromHead(false)
                .limit(lines);
        try {
            String token = null;
            for (int page = 0; page < MOST_PAGES; page++) {
                GetLogEventsResponse reply = aws.call(request.nextToken(token).build(), logs::getLogEvents);
                String next = reply.nextBackwardToken();
                if (!reply.events().isEmpty() || next == null || next.equals(token)) {
                    Stream<String> found = reply.events().stream().map(event -> String.valueOf(event.message()));
                    return Optional.of(new Diagnosis.LogTail(found.toList(), Optional.empty()));
                }
                token = next;
            }
            return Optional.empty();
        } catch (AwsError error) {
            return Optional.of(new Diagnosis.LogTail(List.of(), Optional.of(error.code())));
        }
    }
}
