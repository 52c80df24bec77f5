package steady.ecs.cli.containers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.SneakyThrows;
import lombok.With;

/** A stack of one service, for tests of real containers. Each part is YAML in flow style, without its brackets. */
@With
public record ContainerStack(
        String containers, String task, String service, String targetGroup, String mode, int count) {
    public static final String IMAGE = "localhost/busybox:1.37";

    /** The first container is {@code web}, with port 8080. The later ones are whole. */
    public static ContainerStack of(String web, String... others) {
        String first = "Name: web, PortMappings: [{ContainerPort: 8080}]" + (web.isEmpty() ? "" : ", " + web);
        String all = Stream.concat(Stream.of(first), Stream.of(others))
                .map(container ->
                        "{" + container + (container.contains("Image:") ? "" : ", Image: \"" + IMAGE + "\"") + "}")
                .collect(Collectors.joining(", "));
        return new ContainerStack(all, "", "", "", "awsvpc", 1);
    }

    /** Under {@code awsvpc} the tasks run on Fargate, and otherwise on instances. */
    @SneakyThrows(IOException.class)
    public Path write() {
        boolean onFargate = mode.equals("awsvpc");
        String launch = onFargate
                ? "LaunchType: FARGATE, NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-0123456789abcdef0]}}"
                : "LaunchType: EC2";
        String balancer = targetGroup.isEmpty()
                ? ""
                : ", LoadBalancers: [{ContainerName: web, ContainerPort: 8080, TargetGroupArn: !Ref Targets}]";
        String balancing = """
                  Targets:
                    Type: AWS::ElasticLoadBalancingV2::TargetGroup
                    Properties: {VpcId: !Ref Outside, TargetType: %s, Port: 8080, %s}
                  Listener:
                    Type: AWS::ElasticLoadBalancingV2::Listener
                    Properties: {LoadBalancerArn: !Ref Outside, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]}
                """.formatted(onFargate ? "ip" : "instance", targetGroup);
        String text = """
                Parameters:
                  Outside: {Type: String}
                Resources:
                  Cluster: {Type: Steady::ECS::Cluster}
                  Definition:
                    Type: AWS::ECS::TaskDefinition
                    Properties: {NetworkMode: %s, Cpu: 256, Memory: 512, ExecutionRoleArn: "arn:aws:iam::123456789012:role/run",
                      ContainerDefinitions: [%s], %s}
                  Service:
                    Type: Steady::ECS::Service
                    DependsOn: [%s]
                    Properties: {Cluster: %s, TaskDefinition: !Ref Definition, DesiredCount: %d, %s%s, %s}
                """.formatted(
                        mode,
                        containers,
                        task,
                        targetGroup.isEmpty() ? "" : "Listener",
                        onFargate ? "!Ref Cluster" : "shared",
                        count,
                        launch,
                        balancer,
                        service);
        return Files.writeString(
                Files.createTempFile("stack", ".yaml"), text + (targetGroup.isEmpty() ? "" : balancing));
    }
}
