package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;

/** Chooses the API faults and propagation errors that a life cycle's AWS calls get. */
final class RandomApiFaults {
    static final Duration LONGEST_STALENESS = Duration.ofSeconds(45);

    /** How long the handlers let a call take. */
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(8);

    /** Turns on the simulator's mixed API faults, with the chance of each halved, kept or doubled. */
    static void enable(LifeCycleContext context) {
        RandomChoices random = context.random();
        ApiFaults faults = ApiFaults.mixed()
                .withHangTime(CALL_TIMEOUT)
                .withStaleness(random.percent(70) ? Duration.ofSeconds(20) : LONGEST_STALENESS);
        for (ApiFaults.Kind fault : ApiFaults.Kind.values()) {
            faults = faults.with(fault, faults.chanceOf(fault) * random.pick(List.of(0.5, 1.0, 1.0, 2.0)));
        }
        context.account().setApiFaults(faults);
        context.trace().note(faults::toString);
        context.account().listen(exchange -> {
            context.statistics().count("Calls");
            exchange.apiFault().ifPresent(fault -> context.statistics().count("Calls that drew " + words(fault)));
            context.trace().exchange(exchange);
        });
    }

    /** One time in five, sets one of these errors. It lasts up to 90 s from the first call that it affects. */
    static void maybeAddPropagationError(LifeCycleContext context, Propagation... candidates) {
        if (context.random().percent(20)) {
            Propagation error = context.random().pick(List.of(candidates));
            Duration time = context.random().seconds(5, 90);
            context.account().propagate(error, time);
            context.statistics().count("Propagation errors set");
            context.trace().note(() -> words(error) + " for " + time.toSeconds() + " s");
        }
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
