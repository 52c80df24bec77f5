package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.surroundings.InstanceGroup;

/** Reads Auto Scaling groups and single instances, whichever cluster they join. */
final class InstanceReader {

    static final String GROUP = "AWS::AutoScaling::AutoScalingGroup";
    private static final String INSTANCE = "AWS::EC2::Instance";

    /** An Auto Scaling group or an instance, as it is declared and as the checks see it. */
    record Instances(DeclaredResource resource, LaunchSettings launch, InstanceGroup group) {}

    private final DeclaredResources resources;
    private final GroupSizeReader sizes;
    private final List<Referrers> elasticAddresses;

    private InstanceReader(DeclaredResources resources) {
        this.resources = resources;
        this.sizes = new GroupSizeReader(resources);
        this.elasticAddresses = List.of(
                resources.referrers(INSTANCE, "AWS::EC2::EIP", "InstanceId"),
                resources.referrers(INSTANCE, "AWS::EC2::EIPAssociation", "InstanceId"));
    }

    static List<Instances> read(DeclaredResources resources) {
        InstanceReader reader = new InstanceReader(resources);
        return Stream.of(GROUP, INSTANCE)
                .flatMap(type -> resources.ofType(type).stream())
                .map(reader::read)
                .toList();
    }

    private Instances read(DeclaredResource resource) {
        boolean isGroup = resource.type().equals(GROUP);
        LaunchSettings launch =
                isGroup ? LaunchSettings.ofGroup(resource, resources) : LaunchSettings.ofInstance(resource, resources);
        Value one = Value.of(new Text("1"), resource.place());
        InstanceGroup group = InstanceGroup.builder()
                .place(resource.place())
                .interfaces(interfaces(resource, launch))
                .role(role(launch.get("IamInstanceProfile")))
                .profile(launch.get("IamInstanceProfile").place())
                .usesProxy(launch.userData().setsProxy().or(launch.imageMayDoMore()))
                .movesDynamicPorts(launch.userData().movesDynamicPorts())
                .instanceTypes(instanceTypes(resource, launch))
                .reservedMemory(launch.userData().reservedMemory())
                .size(isGroup ? sizes.of(resource) : new InstanceGroup.Size(one, one, Answer.NO))
                .build();
        return new Instances(resource, launch, group);
    }

    /** An override without a type has requirements instead, which leaves its type absent. */
    private static List<Value> instanceTypes(DeclaredResource resource, LaunchSettings launch) {
        Value overrides = resource.properties().get("MixedInstancesPolicy", "LaunchTemplate", "Overrides");
        return overrides.isAbsent()
                ? List.of(launch.get("InstanceType"))
                : overrides.items().stream()
                        .map(override -> override.get("InstanceType"))
                        .toList();
    }

    /** A launch template gives the profile as a mapping, and the others as text. */
    private Fact<Text> role(Value profile) {
        if (profile.isAbsent()) {
            return new Fact.Absent<>();
        }
        Value reference = profile.members().values().stream().findFirst().orElse(profile);
        return resources.find(reference.text(), "AWS::IAM::InstanceProfile").flatMap(known -> {
            Text name = known.properties().get("Roles").items().stream()
                    .map(Value::text)
                    .findFirst()
                    .orElse(Text.EMPTY);
            return resources.find(name, "AWS::IAM::Role").map(role -> role.attribute("Arn"));
        });
    }

    private List<NetworkInterface> interfaces(DeclaredResource resource, LaunchSettings launch) {
        Value primary = primaryInterface(launch.get("NetworkInterfaces"));
        List<Text> groups = Stream.of(
                        launch.get("SecurityGroupIds"),
                        launch.get("SecurityGroups"),
                        primary.get("Groups"),
                        primary.get("GroupSet"))
                .flatMap(InstanceReader::ids)
                .toList();
        List<Text> subnets = Stream.of(
                        resource.properties().get("VPCZoneIdentifier"),
                        resource.properties().get("SubnetId"),
                        primary.get("SubnetId"))
                .filter(value -> !value.isAbsent())
                .limit(1)
                .flatMap(InstanceReader::ids)
                .toList();
        Value associate =
                primary.isAbsent() ? launch.get("AssociatePublicIpAddress") : primary.get("AssociatePublicIpAddress");
        if (subnets.isEmpty() || (!primary.get("NetworkInterfaceId").isAbsent() && !primary.isUnknown())) {
            String need = "the network interface of " + resource;
            Text unknown = Text.unknown(need, "?", List.of(need));
            return List.of(new NetworkInterface(associate.place(), unknown, List.of(unknown), Answer.unknown(need)));
        }
        Answer getsOneLater = getsAddressLater(resource, launch);
        return subnets.stream()
                .map(subnet -> new NetworkInterface(
                        associate.place(),
                        subnet,
                        groups,
                        getsAddressAtLaunch(associate, subnet).or(getsOneLater)))
                .toList();
    }

    private static Value primaryInterface(Value interfaces) {
        return interfaces.items().stream()
                .filter(each -> !each.get("DeviceIndex").or("0").is("0").isNo())
                .findFirst()
                .orElse(Value.absent(interfaces.place()));
    }

    /** Auto Scaling also takes ids that are joined by commas. */
    private static Stream<Text> ids(Value list) {
        return list.items().stream()
                .flatMap(item -> Stream.of(item.text().encoded().split(",")))
                .map(id -> new Text(id.strip()));
    }

    private Answer getsAddressAtLaunch(Value associate, Text subnet) {
        Answer bySubnet = resources
                .find(subnet, "AWS::EC2::Subnet")
                .matches(known -> known.properties()
                        .get("MapPublicIpOnLaunch")
                        .isTrue(false)
                        .or(resources.mayBeChangedUnseen(known)));
        return associate.isAbsent() ? bySubnet : associate.isTrue(false);
    }

    private Answer getsAddressLater(DeclaredResource resource, LaunchSettings launch) {
        Answer isDeclared = resource.type().equals(INSTANCE)
                ? Answer.any(
                        elasticAddresses,
                        addresses -> addresses.of(resource).isEmpty().not())
                : resources.mayBeChangedUnseen(resource);
        return isDeclared.or(launch.userData().mayAttachAddress()).or(launch.imageMayDoMore());
    }
}
