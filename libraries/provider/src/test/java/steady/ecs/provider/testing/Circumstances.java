package steady.ecs.provider.testing;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.simulator.cloudformation.Readings;

/** How CloudFormation behaves in one run of a life cycle test, and whether Steady writes its tags. */
public record Circumstances(Readings readings, boolean tags) {
    private static final List<Function<Readings, ?>> SWITCHES = List.of(
            Readings::rollbackFlagSent,
            Readings::lookUpsAllowed,
            Readings::afterFailedCreate,
            Readings::deleteModel,
            Readings::afterFailedUpdate,
            Readings::previous,
            Readings::identifierDeadline);

    /** The defaults, each switch in each other position, and all switches changed at once. */
    public static Stream<Circumstances> eachSwitch() {
        List<Readings> all = Readings.all();
        return withAndWithoutTags(Stream.concat(
                all.stream().filter(readings -> changedSwitches(readings) <= 1), Stream.of(all.get(all.size() - 1))));
    }

    /** Every combination of these switches, with the others at their defaults. */
    public static Stream<Circumstances> combining(List<Function<Readings, ?>> switches) {
        return withAndWithoutTags(
                Readings.all().stream().filter(readings -> changedSwitches(readings) == changed(readings, switches)));
    }

    public ResourceDriver applyTo(ResourceDriver resource) {
        return resource.readings(readings).typeConfiguration("{BookkeepingTags: " + tags + "}");
    }

    /** Whether a handler can learn from CloudFormation that an update is a rollback. */
    public boolean rollbackIsAnnounced() {
        return readings.rollbackFlagSent() || readings.lookUpsAllowed();
    }

    /** Whether a handler can know what earlier templates declared, which it needs in order to reset a property. */
    public boolean earlierTemplateIsKnown() {
        return tags || readings.previous() != Readings.Previous.READ;
    }

    private static Stream<Circumstances> withAndWithoutTags(Stream<Readings> readings) {
        return readings.flatMap(each -> Stream.of(new Circumstances(each, true), new Circumstances(each, false)));
    }

    private static long changedSwitches(Readings readings) {
        return changed(readings, SWITCHES);
    }

    private static long changed(Readings readings, List<Function<Readings, ?>> switches) {
        return switches.stream()
                .filter(position -> !position.apply(readings).equals(position.apply(Readings.DEFAULT)))
                .count();
    }
}
