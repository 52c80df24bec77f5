package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Members.Member;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Path;
import steady.ecs.core.check.network.Reachability;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.Cluster;
import steady.ecs.core.check.surroundings.InstanceGroup;
import steady.ecs.core.check.surroundings.Surroundings;

/** Whether any instance that could be given a service's tasks is launched and registers with the cluster. */
final class RegistrationChecks {

    private static final CapacityRule RULE = CapacityRule.NO_INSTANCES;
    private static final List<String> AGENT_ACTIONS = List.of(
            "ecs:RegisterContainerInstance", "ecs:DiscoverPollEndpoint", "ecs:Poll", "ecs:SubmitTaskStateChange");

    /** Tasks run without {@code ecs-telemetry}. */
    private static final List<String> AGENT_SERVICES = List.of("ecs", "ecs-agent");

    /** @param registers whether at least one instance of the group does */
    private record Judged(InstanceGroup group, Answer registers, List<CheckResult> results) {}

    private final Surroundings surroundings;
    private final Members<Judged> groups;

    RegistrationChecks(Surroundings surroundings, Members<InstanceGroup> groups) {
        this.surroundings = surroundings;
        this.groups = groups.map(this::judge);
    }

    /** Leaves out each group of which no instance can register. */
    Members<InstanceGroup> possibleGroups() {
        return groups.filter(each -> Answer.of(!each.registers().isNo())).map(Judged::group);
    }

    List<CheckResult> run() {
        Answer hasInstances = groups.anyMatch(Judged::registers);
        List<CheckResult> results = new ArrayList<>(absentGroups());
        List<Judged> judged =
                hasInstances.isNo() ? groups.all().stream().map(Member::value).toList() : groups.certain();
        judged.stream()
                .flatMap(each -> each.results().stream())
                .filter(CheckResult.Fail.class::isInstance)
                .forEach(results::add);
        if (hasInstances.isUnknown() || results.isEmpty()) {
            Value cluster = surroundings.service().get("Cluster");
            results.add(RULE.failIf(
                    hasInstances.not(),
                    cluster.place(),
                    cluster.place() + " runs on EC2, but no instance that could take its tasks joins its cluster.",
                    "Add an Auto Scaling group whose user data sets ECS_CLUSTER to this cluster, or use Fargate."));
        }
        return results.stream()
                .map(result ->
                        result.warningIf(!hasInstances.isNo()).shownAs(new Symptom(Symptom.Kind.NO_INSTANCES, "")))
                .toList();
    }

    /** Beside instances that do join, a group that names another cluster may be meant to. */
    private List<CheckResult> absentGroups() {
        Value strategy = Capacity.strategyOf(surroundings);
        return surroundings.cluster().known().stream()
                .flatMap(cluster -> cluster.absentGroups().stream()
                        .filter(absent -> strategy.isAbsent()
                                ? groups.certain().isEmpty()
                                : !cluster.providersOf(absent.group(), strategy).isEmpty()))
                .map(this::absent)
                .toList();
    }

    private CheckResult absent(Cluster.AbsentGroup absent) {
        Place place = absent.userData();
        String unset = absent.mistake()
                .map(mistake -> switch (mistake) {
                    case NOT_SUBSTITUTED ->
                        "sets ECS_CLUSTER from a variable that neither Fn::Sub nor the script fills in";
                    case WRONG_FILE -> "sets ECS_CLUSTER, but not in /etc/ecs/ecs.config";
                })
                .orElse("does not set ECS_CLUSTER");
        String joins = absent.joins().equals(Text.EMPTY)
                ? unset + ", so they join the cluster named default"
                : "sets ECS_CLUSTER to " + absent.joins() + ", so they join another cluster";
        return new CheckResult.Fail(
                RULE,
                place,
                "The user data of the instances of %s %s, and not that of %s."
                        .formatted(absent.group().seenFrom(place), joins, surroundings.serviceSeenFrom(place)),
                "Have the user data add ECS_CLUSTER="
                        + surroundings.service().get("Cluster").or("default")
                        + " to /etc/ecs/ecs.config, with Fn::Sub for any reference. On Bottlerocket the setting is settings.ecs.cluster.");
    }

    private Judged judge(InstanceGroup group) {
        List<CheckResult> ofAll = new ArrayList<>(role(group));
        ofAll.add(isLaunched(group));
        List<CheckResult> bySubnet =
                group.interfaces().stream().map(each -> reachesEcs(group, each)).toList();
        Answer registers =
                Answer.all(ofAll, RegistrationChecks::passes).and(Answer.any(bySubnet, RegistrationChecks::passes));
        return new Judged(
                group,
                registers,
                Stream.concat(ofAll.stream(), bySubnet.stream()).toList());
    }

    private static Answer passes(CheckResult result) {
        return result instanceof CheckResult.Unknown unknown
                ? Answer.unknown(unknown.needs())
                : Answer.of(result instanceof CheckResult.Pass);
    }

    private CheckResult isLaunched(InstanceGroup group) {
        boolean hasNoRoom = group.size().maximum().is("0").isYes();
        Value zero = hasNoRoom ? group.size().maximum() : group.size().desired();
        return RULE.failIf(
                Amount.ofInstances(group, surroundings).isBelow(1),
                zero.place(),
                "%s has no instances, and nothing adds any for %s."
                        .formatted(group.place(), surroundings.serviceSeenFrom(zero.place())),
                hasNoRoom
                        ? "Raise MaxSize."
                        : "Raise DesiredCapacity or MinSize, or have the service use a capacity provider whose ManagedScaling"
                                + " is enabled, and no LaunchType.");
    }

    private List<CheckResult> role(InstanceGroup group) {
        if (group.role().known().isEmpty()) {
            return List.of(
                    RULE.failIf(
                            group.role().exists().not(),
                            group.profile(),
                            "The instances of " + group.place().seenFrom(group.profile())
                                    + " have no instance profile, so the ECS agent has no role with which to register them.",
                            "Set IamInstanceProfile to a profile whose role has the policy AmazonEC2ContainerServiceforEC2Role."));
        }
        Text role = group.role().known().orElseThrow();
        Place place = surroundings.iam().placeOf(role).orElse(group.profile());
        String subject =
                "Role " + place + " of the instances of " + group.place().seenFrom(place);
        List<String> refused = AGENT_ACTIONS.stream()
                .filter(action -> allows(role, action).isNo())
                .toList();
        return List.of(
                RULE.failIf(
                        surroundings.iam().trusts(role, "ec2.amazonaws.com").not(),
                        place,
                        subject + " does not trust ec2.amazonaws.com, so they cannot register with the cluster.",
                        "Add that principal to its AssumeRolePolicyDocument."),
                RULE.failIf(
                        Answer.all(AGENT_ACTIONS, action -> allows(role, action))
                                .not(),
                        place,
                        subject + " does not allow " + String.join(", ", refused)
                                + ", which the ECS agent needs to run tasks.",
                        "Attach the managed policy service-role/AmazonEC2ContainerServiceforEC2Role."));
    }

    /** A grant on either the cluster or its instances is taken as enough for each action. */
    private Answer allows(Text role, String action) {
        return surroundings.cluster().matches(cluster -> {
            Text instance = new Text(cluster.arn().encoded().replace(":cluster/", ":container-instance/") + "/"
                    + Text.generated("container instance", "ID").encoded());
            return Answer.any(
                    List.of(cluster.arn(), instance),
                    resource ->
                            surroundings.iam().allows(role, action, resource, Map.of("ecs:cluster", cluster.arn())));
        });
    }

    private CheckResult reachesEcs(InstanceGroup group, NetworkInterface from) {
        Reachability reachability = new Reachability(surroundings.network());
        Answer byProxy = group.usesProxy().and(Answer.unknown("where a proxy of " + group.place() + " would lead"));
        Path path = AGENT_SERVICES.stream()
                .map(service -> reachability.toService(from, service, Text.EMPTY))
                .reduce(Path.OPEN, Path::then)
                .unless(byProxy);
        return path.obstacle()
                .<CheckResult>map(obstacle -> new CheckResult.Fail(
                        RULE,
                        obstacle.place(),
                        "%s. So the instances of %s cannot reach ECS to register with the cluster."
                                .formatted(obstacle.problem(), group.place().seenFrom(obstacle.place())),
                        obstacle.fix() + "."))
                .orElseGet(() -> RULE.failIf(path.isOpen().not(), group.place(), "", ""));
    }
}
