package steady.ecs.cli.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.cli.Program;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.Fault;

/** Neither {@code watch} nor {@code why} can write. */
class OnlyReadsTest {
    @AutoClose
    private final LiveAccount live = new LiveAccount();

    @Test
    void theAccountRefusesToSendAWrite() {
        live.running("{}");
        live.server.setDefaultAccount(live.ecs);
        AwsAccount account = CommandLine.populateCommand(
                        new AwsOptions(),
                        "--endpoint-url",
                        live.server.endpoint().toString())
                .open(Optional.empty(), live.ecs);
        var scaleToZero = UpdateServiceRequest.builder()
                .cluster("prod")
                .service("web")
                .desiredCount(0)
                .build();

        assertThat(account.calls().ecs().service(new ServiceRef("prod", "web"))).isPresent();
        assertThatThrownBy(() -> account.calls().write(scaleToZero, EcsClient::updateService))
                .hasMessage("ecs:UpdateService is no read");
        assertThat(live.ecs.calls()).extracting(Call::operation).containsExactly("DescribeServices");
    }

    @Test
    void thePolicyInTheManualIsExactlyWhatTheyCall() throws IOException {
        Set<String> called = new TreeSet<>();
        for (Mistake mistake : Mistake.values()) {
            try (LiveAccount each = new LiveAccount()) {
                StackRecord stack = each.ecs.addStack("shop");
                stack.setStatus("UPDATE_IN_PROGRESS");
                stack.addEvent(
                        "Web",
                        "AWS::ECS::Service",
                        each.running(
                                "{deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: true}}}"),
                        "UPDATE_IN_PROGRESS",
                        "");
                mistake.make(each.ecs, "web");
                each.deploy(each.register("{}"));
                each.watch("web --cluster prod --interval 15").exits(1);
                each.ecs.advance(Duration.ofMinutes(30));
                stack.setStatus("UPDATE_ROLLBACK_COMPLETE");
                each.why("--stack shop").exits(1);
                each.ecs.calls().forEach(call -> called.add(call.action()));
            }
        }
        onInstances();
        live.ecs.calls().forEach(call -> called.add(call.action()));

        String manual = Files.readString(Program.ROOT.resolve("docs/watch-and-why.md"));
        assertThat(Pattern.compile("\"(\\w+:[A-Z]\\w+)\"")
                        .matcher(manual)
                        .results()
                        .map(action -> action.group(1)))
                .containsExactlyInAnyOrderElementsOf(called)
                .allMatch(action -> !Call.isWrite(action.split(":", 2)[1]));
    }

    /** A service that first has no instances to run on, and then fails its health checks on them. */
    private void onInstances() {
        live.ecs.addCapacityProvider("pool", false);
        live.call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: ['pool'], defaultCapacityProviderStrategy: []}");
        live.call(
                "RegisterTaskDefinition",
                "{family: 'bridge', containerDefinitions: [{name: 'app', image: 'nginx', memory: 128, portMappings: [{containerPort: 80}]}]}");
        live.create(
                "waits",
                "bridge:1",
                "{networkConfiguration: null, launchType: null, capacityProviderStrategy: [{capacityProvider: 'pool', weight: 1}]}");
        live.ecs.addInstances("prod", 1);
        live.ecs.inject(Fault.FAILING_TARGET_HEALTH, "bridge:1");
        live.create("web", "bridge:1", "{networkConfiguration: null, launchType: 'EC2'}");
        live.ecs.advance(Duration.ofMinutes(20));
        live.why("waits --cluster prod");
        live.why("web --cluster prod");
    }
}
