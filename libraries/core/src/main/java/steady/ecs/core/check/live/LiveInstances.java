package steady.ecs.core.check.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.ContainerInstanceStatus;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.Page;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.surroundings.Cluster;
import steady.ecs.core.check.surroundings.InstanceGroup;

/**
 * A cluster's container instances, each as a group of one.
 *
 * @param hostPorts those that the instances and their tasks have reserved
 */
record LiveInstances(Cluster cluster, Members<Text> hostPorts) {
    /** If the cluster has more than one page of instances, the rest are unknown. */
    static LiveInstances read(AwsCalls aws, Value clusterArn) {
        Page page = aws.ecs().containerInstanceArns(clusterArn.toString(), ContainerInstanceStatus.ACTIVE, null);
        List<ContainerInstance> instances = aws.ecs().containerInstances(clusterArn.toString(), page.arns());
        Answer hasOthers =
                page.isLast() && !instances.isEmpty() ? Answer.NO : Answer.unknown("the cluster's other instances");
        Map<String, NetworkInterface> interfaces =
                aws.optional(() -> primaryInterfaces(aws, instances)).orElse(Map.of());
        Members<InstanceGroup> groups = Members.of(instances)
                .map(instance -> groupOf(String.valueOf(instance.ec2InstanceId()), interfaces))
                .orOthers(hasOthers);
        List<Text> ports = instances.stream()
                .flatMap(instance -> instance.remainingResources().stream())
                .filter(resource -> "PORTS".equals(resource.name()))
                .flatMap(resource -> resource.stringSetValue().stream())
                .distinct()
                .map(Text::new)
                .toList();
        Value none = Value.absent(clusterArn.place());
        return new LiveInstances(
                new Cluster(
                        none,
                        clusterArn.text(),
                        Members.unknown(List.of("the cluster's providers")),
                        none,
                        groups,
                        Map.of(),
                        List.of()),
                Members.of(ports).orOthers(hasOthers));
    }

    private static Map<String, NetworkInterface> primaryInterfaces(AwsCalls aws, List<ContainerInstance> instances) {
        List<String> ids = instances.stream()
                .map(ContainerInstance::ec2InstanceId)
                .filter(Objects::nonNull)
                .toList();
        Map<String, NetworkInterface> byInstance = new HashMap<>();
        if (!ids.isEmpty()) {
            new Ec2Reads(aws)
                    .networkInterfaces("attachment.instance-id", ids).stream()
                            .filter(each -> each.attachment() != null
                                    && Objects.equals(each.attachment().deviceIndex(), 0))
                            .forEach(each -> byInstance.put(
                                    each.attachment().instanceId(),
                                    LiveNetwork.interfaceOf(
                                            each,
                                            Place.inAws("instance "
                                                    + each.attachment().instanceId()))));
        }
        return byInstance;
    }

    /** No call shows the agent's settings, so it may use a proxy, or dynamic ports from any range. */
    private static InstanceGroup groupOf(String id, Map<String, NetworkInterface> interfaces) {
        Place place = Place.inAws("instance " + id);
        Text unread = Text.unknown(id, "of " + id, List.of("the network interface of " + id));
        Value none = Value.absent(place);
        return InstanceGroup.builder()
                .place(place)
                .interfaces(List.of(
                        interfaces.getOrDefault(id, new NetworkInterface(place, unread, List.of(unread), Answer.NO))))
                .role(new Fact.Unknown<>("the role of " + id))
                .profile(place)
                .usesProxy(Answer.unknown("the proxy settings of " + id))
                .movesDynamicPorts(true)
                .instanceTypes(List.of())
                .reservedMemory(none)
                .size(new InstanceGroup.Size(none, none, Answer.NO))
                .build();
    }
}
