package steady.ecs.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.support.ResourceKind.CLUSTER;
import static steady.ecs.cli.support.ResourceKind.SERVICE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.cli.register.RoleLimits;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceInStack;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** The shipped handlers, with the embedded ECS enforcing a confined role. */
class ConfinedRoleIT {
    private static final String OURS = "team-prod";
    private static final String THEIRS = "other-team-prod";

    /** A name with the prefix, which must not make up for the cluster's. */
    private static final String WEB = "team-web";

    @AutoClose
    private static final TestEnvironment ENVIRONMENT = new TestEnvironment(Installation.locate());

    @AutoClose
    private final AccountFixture fixture = ENVIRONMENT.newAccount(1);

    private RoleLimits limits = RoleChecks.LIMITS;
    private String revision;

    @BeforeEach
    void createAServiceInEachCluster() {
        revision = fixture.newRevision();
        for (String cluster : List.of(THEIRS, OURS)) {
            fixture.createCluster(cluster);
            fixture.account().call("CreateService", AccountFixture.serviceRequest(cluster, WEB, revision, 1));
        }
        fixture.account().advance(Duration.ofMinutes(10));
    }

    @ParameterizedTest
    @EnumSource
    void everyOperationInAnotherClusterIsDeniedAndChangesNothing(ResourceKind kind) {
        ObjectNode model = modelIn(THEIRS, kind);
        ObjectNode changed = RandomTemplates.withOneMoreTag(model, "added");
        ObjectNode another = kind == CLUSTER
                ? Json.object().put("ClusterName", "new")
                : AccountFixture.serviceTemplate(THEIRS, revision, 1);

        assertThat(List.of(
                        Request.create(kind.typeName(), another),
                        Request.read(kind.typeName(), model),
                        Request.update(kind.typeName(), model, changed),
                        Request.delete(kind.typeName(), model)))
                .map(request -> run(kind, request))
                .allSatisfy(reply -> {
                    assertThat(reply.errorCode()).isEqualTo("AccessDenied");
                    assertThat(reply.message()).contains("cluster prefix");
                });
        assertThat(fixture.account().calls()).filteredOn(Call::isWrite).noneMatch(Call::tookEffect);
    }

    @Test
    void aServiceInAClusterWithThePrefixIsUpdatedAndDeletedWithNoCallDenied() {
        ObjectNode model = modelIn(OURS, SERVICE);
        ObjectNode next = model.deepCopy().put("TaskDefinition", fixture.newRevision());

        assertThat(run(SERVICE, Request.update(SERVICE.typeName(), model, next)).isSuccess())
                .isTrue();
        assertThat(run(SERVICE, Request.delete(SERVICE.typeName(), next)).isSuccess())
                .isTrue();
        assertThat(run(CLUSTER, Request.delete(CLUSTER.typeName(), modelIn(OURS, CLUSTER)))
                        .isSuccess())
                .isTrue();
        assertThat(fixture.account().calls()).extracting(Call::outcome).noneMatch(code -> code.contains("Denied"));
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 255})
    void theDeleteAfterACancelledCreateLeavesAStrangersEqualCluster(int lengthOfName) {
        String name = (RoleChecks.PREFIX + "x".repeat(lengthOfName)).substring(0, lengthOfName);
        Account account = fixture.account();
        account.authorizeWith(new RolePolicy(Installation.locate(), CLUSTER, limits));
        ResourceInStack resource =
                new ResourceInStack(ENVIRONMENT.type(CLUSTER), account, account.addStack("stack"), fixture::sign);
        account.failNext("CreateCluster", 1, ApiException.throttled());
        assertThat(resource.startCreate(Json.object().put("ClusterName", name))
                        .step()
                        .isInProgress())
                .isTrue();
        fixture.createCluster(name);

        assertThat(resource.startUndoCreate().orElseThrow().run().errorCode()).isEqualTo("NotFound");
        assertThat(fixture.cluster(name).path("status").asText()).isEqualTo("ACTIVE");
    }

    @Test
    void aListPassesOverTheOtherClusters() {
        assertThat(run(SERVICE, Request.list(SERVICE.typeName())).models())
                .map(model -> model.get("ServiceArn").asText())
                .containsExactly(Arns.ecs("service", OURS, WEB));
    }

    @Test
    void aTaskDefinitionsRoleOutsideThePathIsNotPassed() {
        limits = limits.withPassRolePath("/ecs/");

        Reply reply =
                run(SERVICE, Request.create(SERVICE.typeName(), AccountFixture.serviceTemplate(OURS, revision, 1)));

        assertThat(reply.message()).contains("iam:PassRole", "role/exec");
        assertThat(fixture.serviceNames(OURS)).containsExactly(WEB);
    }

    private ObjectNode modelIn(String cluster, ResourceKind kind) {
        return kind == CLUSTER
                ? Json.object().put("ClusterName", cluster)
                : AccountFixture.serviceTemplate(cluster, revision, 1)
                        .put("ServiceArn", Arns.ecs("service", cluster, WEB));
    }

    private Reply run(ResourceKind kind, Request request) {
        fixture.account().authorizeWith(new RolePolicy(Installation.locate(), kind, limits));
        return new Operation(ENVIRONMENT.type(kind), fixture.sign(request), fixture.account()).run();
    }
}
