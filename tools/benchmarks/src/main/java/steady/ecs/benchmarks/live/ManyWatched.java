package steady.ecs.benchmarks.live;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.ProcessCost;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;

/** {@code ./steady watch} on a stack of 100 services that all deploy at once, under ECS's rate limits, in real time. */
public record ManyWatched(Path root) implements Benchmark {
    private static final int SERVICES = 100;
    private static final Duration TICK = Duration.ofMillis(50);

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        try (PackagedCommand command = new PackagedCommand(root)) {
            Account account = command.account();
            // Failed tasks make the gate read more than it does while all is well.
            account.inject(Fault.FEW_CRASHES, "shop:1");
            StackRecord stack = account.addStack("shop");
            stack.setStatus("CREATE_COMPLETE");
            for (int i = 0; i < SERVICES; i++) {
                String arn = account.call("CreateService", ExampleSurroundings.serviceRequest("s" + i, "shop:1"))
                        .at("/service/serviceArn")
                        .asText();
                stack.addEvent("Service" + i, "AWS::ECS::Service", arn, "CREATE_COMPLETE", "");
            }
            account.setApiFaults(ApiFaults.none().withRateLimits());
            Instant start = account.now();
            Timer clock = new Timer(true);
            clock.scheduleAtFixedRate(
                    new TimerTask() {
                        @Override
                        public void run() {
                            account.advance(TICK);
                        }
                    },
                    0,
                    TICK.toMillis());
            ProcessCost cost = command.run(0, "watch", "--stack", "shop");
            clock.cancel();
            report(account, start, cost, report);
        }
    }

    private static void report(Account account, Instant start, ProcessCost cost, MarkdownReport report) {
        Duration watched = Duration.between(start, account.now());
        Instant completed = account.rollouts().stream()
                .map(rollout -> rollout.completedAt().orElseThrow())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        long ofTasks = account.calls().stream()
                .filter(call -> call.operation().endsWith("Tasks"))
                .count();
        long throttled = account.calls().stream()
                .filter(call -> call.outcome().startsWith("Throttling"))
                .count();
        report.table(
                List.of(
                        "ECS has completed all after",
                        "Verdict after",
                        "Calls",
                        "Reads of tasks a second",
                        "Throttled",
                        "CPU time"),
                List.of(List.of(
                        MarkdownReport.minutesAndSeconds(Duration.between(start, completed)),
                        MarkdownReport.minutesAndSeconds(watched),
                        String.valueOf(account.calls().size()),
                        "%.1f".formatted((double) ofTasks / watched.toSeconds()),
                        String.valueOf(throttled),
                        "%.0f s".formatted(cost.seconds()))));
        report.target("no call is throttled", throttled == 0);
    }
}
