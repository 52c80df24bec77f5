package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;

/** The trouble that a life cycle meets at AWS. */
final class BadDay {
    static final Duration LONGEST_STALENESS = Duration.ofSeconds(45);

    /** How long the handlers let a call take. */
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(8);

    private BadDay() {}

    /** The simulator's bad day, with each chance halved, kept or doubled. */
    static void begin(Scene scene) {
        Dice dice = scene.dice();
        ApiFaults weather = ApiFaults.mixed()
                .withHangTime(CALL_TIMEOUT)
                .withStaleness(dice.percent(70) ? Duration.ofSeconds(20) : LONGEST_STALENESS);
        for (ApiFaults.Kind trouble : ApiFaults.Kind.values()) {
            weather = weather.with(trouble, weather.chanceOf(trouble) * dice.pick(List.of(0.5, 1.0, 1.0, 2.0)));
        }
        scene.account().setApiFaults(weather);
        scene.trace().step(weather::toString);
        scene.account().listen(exchange -> {
            scene.totals().count("Calls");
            exchange.trouble().ifPresent(trouble -> scene.totals().count("Calls that drew " + words(trouble)));
            scene.trace().exchange(exchange);
        });
    }

    /** Now and then, one of these errors for up to a minute and a half from the first call that it affects. */
    static void maybePropagate(Scene scene, Propagation... candidates) {
        if (scene.dice().percent(20)) {
            Propagation error = scene.dice().pick(List.of(candidates));
            Duration time = scene.dice().seconds(5, 90);
            scene.account().propagate(error, time);
            scene.totals().count("Propagation errors set");
            scene.trace().step(() -> words(error) + " for " + time.toSeconds() + " s");
        }
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
