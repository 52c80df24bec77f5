package steady.ecs.cli.containers.plan;

import java.time.Duration;

/**
 * When a health check runs, and what its results add up to. The first pass always makes it healthy.
 *
 * @param startPeriod how long failures are ignored while the check has no verdict yet
 * @param unhealthyAfter how many failures in a row make it unhealthy
 * @param healthyAfter how many passes in a row make it healthy again
 */
public record CheckSchedule(Duration interval, Duration startPeriod, int unhealthyAfter, int healthyAfter) {}
