package steady.ecs.service.watch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.GetLogEventsRequest;
import software.amazon.awssdk.services.cloudwatchlogs.model.OutputLogEvent;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Text;
import steady.ecs.service.gate.LogLocation;

/** Adds the end of a failed container's log to a failure message. */
record LogTail(Invocation invocation, int lines) {
    private static final String LEAD = " Log: ";
    private static final String SEPARATOR = " | ";
    private static final int LEAST_ROOM = 20;

    String appendTo(String message, LogLocation log) {
        int room = Text.MESSAGE_LIMIT - message.length() - LEAD.length();
        if (log.stream() == null || room < LEAST_ROOM) {
            return message;
        }
        try {
            List<OutputLogEvent> events = read(log);
            return message + (events.isEmpty() ? " The log is empty." : LEAD + fit(events, room));
        } catch (AwsError error) {
            return message + " The log could not be read (" + error.code() + ").";
        }
    }

    private List<OutputLogEvent> read(LogLocation log) {
        CloudWatchLogsClient logs = invocation
                .aws()
                .client(
                        CloudWatchLogsClient.class,
                        CloudWatchLogsClient::builder,
                        Objects.requireNonNullElse(log.region(), invocation.region()));
        GetLogEventsRequest request = GetLogEventsRequest.builder()
                .logGroupName(log.group())
                .logStreamName(log.stream())
                .startFromHead(false)
                .limit(lines)
                .build();
        return invocation.aws().call(request, logs::getLogEvents).events();
    }

    /** The last lines say the most, so the first are the ones to drop. */
    private static String fit(List<OutputLogEvent> events, int room) {
        Deque<String> kept = new ArrayDeque<>();
        int left = room;
        for (int i = events.size() - 1; i >= 0 && left >= LEAST_ROOM; i--) {
            kept.addFirst(Text.clip(String.valueOf(events.get(i).message()), left));
            left -= kept.getFirst().length() + SEPARATOR.length();
        }
        return String.join(SEPARATOR, kept);
    }
}
