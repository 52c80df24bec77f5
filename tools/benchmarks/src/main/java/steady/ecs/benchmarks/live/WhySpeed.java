package steady.ecs.benchmarks.live;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import steady.ecs.benchmarks.lab.Benchmark;
import steady.ecs.benchmarks.lab.MarkdownReport;
import steady.ecs.benchmarks.lab.ProcessCost;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.scenario.Fault;

/** The CPU time and memory of {@code ./steady why}, with its launcher, on deployments that ECS has rolled back. */
public record WhySpeed(Path root) implements Benchmark {
    public static final int RUNS = 5;
    private static final double MOST_SECONDS = 3;

    @Override
    public void run(MarkdownReport report) throws IOException, InterruptedException {
        Map<String, ProcessCost> costs = new LinkedHashMap<>();
        costs.put("A crash loop, with its log", measure(account -> account.inject(Fault.CRASH_LOOP, "shop:2")));
        for (Mistake mistake : List.of(Mistake.NO_NAT_ROUTE, Mistake.KEY_NOT_GRANTED, Mistake.TASK_GROUP_CLOSED)) {
            costs.put("`" + mistake.label() + "`", measure(account -> mistake.make(account, "web")));
        }
        report.table(
                List.of("`steady why` on", "CPU time", "Resident memory"),
                costs.entrySet().stream()
                        .map(cost -> cost.getValue().row(cost.getKey()))
                        .toList());
        report.target("under 3 s of CPU time", costs.values().stream().allMatch(cost -> cost.seconds() < MOST_SECONDS));
    }

    private ProcessCost measure(Consumer<Account> breakIt) throws IOException, InterruptedException {
        try (PackagedCommand command = new PackagedCommand(root)) {
            Account account = command.account();
            account.call(
                    "CreateService",
                    RelaxedJson.with(
                            ExampleSurroundings.serviceRequest("web", "shop:1"),
                            "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: true}}}"));
            account.advance(Duration.ofMinutes(30));
            breakIt.accept(account);
            account.call(
                    "UpdateService", RelaxedJson.of("{cluster: 'prod', service: 'web', taskDefinition: 'shop:2'}"));
            account.advance(Duration.ofMinutes(30));

            List<ProcessCost> runs = new ArrayList<>();
            for (int i = 0; i < RUNS; i++) {
                runs.add(command.run(ExitCode.FAILED, "why", "web", "--cluster", "prod"));
            }
            return ProcessCost.overRuns(runs);
        }
    }
}
