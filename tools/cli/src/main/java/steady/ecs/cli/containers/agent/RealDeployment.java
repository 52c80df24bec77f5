package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.why.Report;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.TaskOutcome;

/** The real containers of one deployment. Beyond a cap, its tasks share them, and so start and fail together. */
@RequiredArgsConstructor
final class RealDeployment implements ContainerGroup.Listener {
    static final int MOST_GROUPS = 4;

    /** These three are the gate's own measures of when a task has run for long enough. */
    private static final Duration LEAST_RUN = Duration.ofSeconds(40);

    private static final int TIMES_A_CRASHED_RUN = 2;
    private static final Duration BEYOND_AN_UNHEALTHY_RUN = Duration.ofMinutes(1);

    final RealService service;

    /** The agent's, which guards every group. */
    private final Object lock;

    /** Says whose containers a message is about, where they are not the service's own. */
    private final String messagePrefix;

    /** How many tasks use each group that has not been removed. */
    final Map<ContainerGroup, Integer> tasksOfGroups = new LinkedHashMap<>();

    private final Set<String> noted = new HashSet<>();
    private Duration longEnough = LEAST_RUN;

    List<ContainerGroup> liveGroups() {
        return tasksOfGroups.keySet().stream().filter(ContainerGroup::isLive).toList();
    }

    /** The live group that the fewest tasks use. */
    Optional<ContainerGroup> leastShared() {
        return liveGroups().stream().min(Comparator.comparing(tasksOfGroups::get));
    }

    RealTask addTask(ContainerGroup group) {
        tasksOfGroups.merge(group, 1, Integer::sum);
        return new RealTask() {
            private Optional<Report> lastReport = Optional.empty();

            @Override
            public void start() {
                synchronized (lock) {
                    group.start();
                }
            }

            @Override
            public void stop() {
                synchronized (lock) {
                    // A group that has failed is gone before its tasks have drained.
                    Integer others = tasksOfGroups.computeIfPresent(group, (same, tasks) -> tasks - 1);
                    if (others == null || others == 0) {
                        group.stop();
                    } else {
                        lastReport = Optional.of(asStopped(group.report()));
                    }
                }
            }

            @Override
            public Report report() {
                synchronized (lock) {
                    return lastReport.orElseGet(group::report);
                }
            }
        };
    }

    /** What a task shows that has stopped while others go on using its containers. */
    private static RealTask.Report asStopped(RealTask.Report shared) {
        Map<String, RealTask.Container> containers = new HashMap<>(shared.containers());
        containers.replaceAll(
                (name, each) -> new RealTask.Container("STOPPED", each.health(), each.exitCode(), each.reason()));
        return new RealTask.Report(shared.stage(), shared.failure(), true, containers);
    }

    /** Each task would say the same, so a message is passed on once. */
    @Override
    public void noted(String message) {
        if (noted.add(message)) {
            service.say(messagePrefix + message);
        }
    }

    @Override
    public void failed(List<String> evidence, Optional<TaskOutcome> outcome, Duration run) {
        service.taskFailed(evidence);
        boolean wasUnhealthy = outcome.filter(each -> each.kind() instanceof TaskOutcome.Unhealthy)
                .isPresent();
        Duration outlived = wasUnhealthy ? run.plus(BEYOND_AN_UNHEALTHY_RUN) : run.multipliedBy(TIMES_A_CRASHED_RUN);
        longEnough = Collections.max(List.of(longEnough, outlived));
    }

    @Override
    public Duration timeToProve() {
        return longEnough.plus(service.soak);
    }

    @Override
    public void proven() {
        service.evidence = List.of();
    }
}
