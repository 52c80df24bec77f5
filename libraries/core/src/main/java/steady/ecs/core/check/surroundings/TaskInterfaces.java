package steady.ecs.core.check.surroundings;

import java.util.List;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;

/** Says which network interfaces a service's traffic goes through. Each list has one for each subnet. */
public record TaskInterfaces(Surroundings surroundings, Capacity capacity) {
    public static TaskInterfaces of(Surroundings surroundings) {
        return new TaskInterfaces(surroundings, Capacity.of(surroundings));
    }

    /** Those from which images, secrets and files are fetched and logs are sent: the task's on Fargate, else the instance's. */
    public Members<NetworkInterface> forStartingTasks() {
        Value version = surroundings.service().get("PlatformVersion").or("LATEST");
        Answer isCurrent = version.is("LATEST").or(version.text().matches(new Text("1.4*")));
        if (!capacity.onFargate().isYes()) {
            return ofInstances(group -> group.usesProxy().isNo()
                    ? Members.of(group.interfaces())
                    : Members.unknown(List.of("what the proxy of " + group.place() + " reaches")));
        }
        // Older platform versions made some of these calls from an interface of AWS's own.
        return isCurrent.isYes()
                ? ofTasks()
                : Members.unknown(List.of("the calls of Fargate platform version " + version));
    }

    /** Those on which tasks are reached: their own in the awsvpc network mode, else the instance's. */
    public Members<NetworkInterface> forReachingTasks() {
        Answer awsvpc = surroundings.taskDefinition().matches(PortMappings::usesAwsvpc);
        Answer hasOwn = awsvpc.isUnknown() ? settings().isSet() : awsvpc;
        return hasOwn.isUnknown() ? Members.unknown(hasOwn.needs()) : hasOwn.isYes() ? ofTasks() : ofInstances();
    }

    public Members<NetworkInterface> ofInstances() {
        return ofInstances(group -> Members.of(group.interfaces()));
    }

    private Members<NetworkInterface> ofInstances(Function<InstanceGroup, Members<NetworkInterface>> interfaces) {
        Answer onEc2 = capacity.onEc2();
        return onEc2.isYes()
                ? capacity.instanceGroups().flatMap(interfaces)
                : Members.unknown(onEc2.isUnknown() ? onEc2.needs() : List.of("the instances that run the tasks"));
    }

    private Members<NetworkInterface> ofTasks() {
        Value publicAddress = settings().get("AssignPublicIp");
        return Members.of(NetworkInterface.inEach(
                settings().get("Subnets"),
                NetworkInterface.ids(settings().get("SecurityGroups")),
                publicAddress.is("ENABLED"),
                publicAddress.place()));
    }

    private Value settings() {
        return surroundings.service().get("NetworkConfiguration", "AwsvpcConfiguration");
    }
}
