package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Members.Member;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.InstanceGroup;
import steady.ecs.core.check.surroundings.Surroundings;

/** Whether the instances can hold a service's tasks, even with no other task on them. */
record RoomChecks(Surroundings surroundings, Value definition, Members<InstanceGroup> groups) {

    /** One shortage is enough to report, since more instances or larger ones are the cure for all. */
    List<CheckResult> run() {
        List<Reservation> reservations = Reservation.of(surroundings.service(), definition);
        List<CheckResult> results = new ArrayList<>();
        reservations.forEach(reservation -> results.add(oneTaskFits(reservation)));
        if (!hasFailure(results) && !Settings.isDaemon(surroundings.service()).isYes()) {
            reservations.forEach(reservation -> results.add(allTasksFit(reservation)));
            reservations.stream()
                    .filter(reservation -> !hasFailure(results))
                    .forEach(reservation -> results.add(updateFits(reservation)));
        }
        return results;
    }

    private static boolean hasFailure(List<CheckResult> results) {
        return results.stream().anyMatch(CheckResult.Fail.class::isInstance);
    }

    private CheckResult oneTaskFits(Reservation reservation) {
        Place place = reservation.place();
        Function<InstanceGroup, Answer> isTooSmall =
                group -> reservation.tasksOnOneOf(group).isBelow(1);
        return ruleFor(reservation)
                .failIf(
                        groups.allMatch(isTooSmall),
                        place,
                        "Each task of %s %s, which is more than any instance offers: %s."
                                .formatted(
                                        surroundings.serviceSeenFrom(place),
                                        reservation.description(),
                                        offers(reservation)),
                        reservation.remedy() + ".")
                .shownAs(new Symptom(reservation.shortage(), ""));
    }

    private CheckResult allTasksFit(Reservation reservation) {
        Value desired = desiredCount();
        Amount room = roomFor(reservation);
        return ruleFor(reservation)
                .failIf(
                        room.isBelow(Amount.of(desired)),
                        desired.place(),
                        "%s has a DesiredCount of %s, but each task %s, so the instances of %s hold at most %d."
                                .formatted(service(), desired, reservation.description(), groupNames(), room.most()),
                        reservation.remedy() + ". Or add instances, or lower DesiredCount.")
                .shownAs(new Symptom(reservation.shortage(), ""));
    }

    private CheckResult updateFits(Reservation reservation) {
        Value service = surroundings.service();
        Value minimum =
                service.get("DeploymentConfiguration", "MinimumHealthyPercent").or("100");
        int desired = desiredCount().wholeNumber().orElse(0);
        // ECS rounds the number of tasks that must stay up.
        Answer keepsEveryTask = minimum.isNumberThat(percent -> (long) desired * percent > (desired - 1L) * 100);
        Answer rolls = Settings.hasController(service, "ECS")
                .and(service.get("DeploymentConfiguration", "Strategy")
                        .or("ROLLING")
                        .is("ROLLING"));
        return CapacityRule.NO_ROOM_FOR_UPDATE
                .failIf(
                        Answer.of(desired > 0)
                                .and(rolls)
                                .and(keepsEveryTask)
                                .and(roomFor(reservation).isBelow(desired + 1L)),
                        minimum.place(),
                        ("Each task of %s %s, so the instances of %s have no room beyond its DesiredCount of %d. With a"
                                        + " MinimumHealthyPercent of %s no old task may stop first, so updates will hang.")
                                .formatted(service(), reservation.description(), groupNames(), desired, minimum),
                        "Lower MinimumHealthyPercent, or add an instance.")
                .asWarning();
    }

    /** The number of tasks that all the instances hold. */
    private Amount roomFor(Reservation reservation) {
        Amount room = Amount.choose(groups.hasOthers(), Amount.ENDLESS, Amount.ZERO);
        for (Member<InstanceGroup> member : groups.all()) {
            Amount tasks =
                    Amount.ofInstances(member.value(), surroundings).times(reservation.tasksOnOneOf(member.value()));
            room = room.plus(Amount.choose(member.belongs(), tasks, Amount.ZERO));
        }
        return room;
    }

    private String offers(Reservation reservation) {
        return groups.all().stream()
                .map(Member::value)
                .flatMap(group -> group.instanceTypes().stream()
                        .map(type -> "%s in %s has %s"
                                .formatted(
                                        type,
                                        group.place().seenFrom(reservation.place()),
                                        inWords(reservation, group, type))))
                .collect(Collectors.joining("; "));
    }

    /** The memory that an instance offers is always below a round number. */
    private static String inWords(Reservation reservation, InstanceGroup group, Value type) {
        long most = reservation.offer().apply(group, type).most();
        return reservation.shortage() == Symptom.Kind.INSUFFICIENT_MEMORY
                ? "less than " + (most + 1) + " MiB"
                : "" + most;
    }

    private String groupNames() {
        return groups.all().stream()
                .map(member -> member.value().place().seenFrom(service()))
                .collect(Collectors.joining(", "));
    }

    private static CapacityRule ruleFor(Reservation reservation) {
        return reservation.shortage() == Symptom.Kind.ATTRIBUTE_MISSING
                ? CapacityRule.CONSTRAINT_UNMET
                : CapacityRule.NO_ROOM;
    }

    private Value desiredCount() {
        return surroundings.service().get("DesiredCount").or("1");
    }

    private Place service() {
        return surroundings.service().place();
    }
}
