package steady.ecs.cli.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.Call;

/** The entry points and the runtime that each type's packaged .rpdk-config names. */
class EntryPointsIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Installation installation = Installation.locate();

    @TempDir
    private Path temp;

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void everyEntryPointIsInTheJar(ResourceKind kind) throws Exception {
        List<String> entryPoints = config(kind)
                .propertyStream()
                .filter(setting -> setting.getKey().matches("(?i).*entrypoint"))
                .map(Map.Entry::getValue)
                .map(JsonNode::asText)
                .toList();
        assertThat(entryPoints).hasSizeGreaterThanOrEqualTo(3);

        URL[] jar = {installation.jar(kind).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            Class<?> context = loader.loadClass("com.amazonaws.services.lambda.runtime.Context");
            for (String entryPoint : entryPoints) {
                String[] parts = entryPoint.split("::", 2);
                Class<?> type = loader.loadClass(parts[0]);
                var method = parts.length == 1
                        ? type.getMethod("main", String[].class)
                        : type.getMethod(parts[1], InputStream.class, OutputStream.class, context);
                assertThat(Modifier.isStatic(method.getModifiers())).isEqualTo(parts.length == 1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theExecutableReadsWithOneCallAndLeavesTheTempFolderAlone(ResourceKind kind) throws Exception {
        Path canary = Files.createFile(temp.resolve("canary"));
        try (EmbeddedEcs ecs = EmbeddedEcs.start()) {
            Account account = ecs.newAccount();
            Request read = Request.read(kind.typeName(), createByHand(kind, account))
                    .withCredentials(Credentials.of(account.accessKeyId()));
            account.clearCalls();

            Program.Result result = executable(kind, new String(read.toBytes(), UTF_8))
                    .env("AWS_ENDPOINT_URL", ecs.endpoint())
                    .run();

            assertThat(result.exitCode()).as(result.output()).isZero();
            String reply = result.output().split("__CFN_RESOURCE_(START|END)_RESPONSE__", -1)[1];
            assertThat(Reply.parse(reply.getBytes(UTF_8)).model().toString()).contains(":cluster/shop");
            assertThat(account.calls()).map(Call::service).containsExactly("ecs");
        }
        assertThat(canary).exists();
        assertThat(Files.readString(temp.resolve("classes")))
                .contains("services.ecs.EcsClient")
                .doesNotContain("awssdk.services.cloudformation", "org.everit.json.schema.loader");
    }

    /** Given no request, the executable constructs the entry point and ends. */
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void theConstructorConnectsToNothingLogsNothingAndNeedsNoCredentials(ResourceKind kind) throws Exception {
        try (ServerSocketChannel aws = ServerSocketChannel.open()) {
            aws.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0));
            aws.configureBlocking(false);

            Program.Result result = executable(kind)
                    .env("AWS_ENDPOINT_URL", "http://127.0.0.1:" + aws.socket().getLocalPort())
                    .inShell("unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_REGION; exec \"$@\"")
                    .run();

            assertThat(result.exitCode()).isOne();
            assertThat(result.output().lines()).singleElement().asString().startsWith("Give one argument");
            assertThat(aws.accept()).isNull();
        }
    }

    /** The runtime is set in .rpdk-config. A SAM template cannot read another file, so this keeps its copy true. */
    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void samRunsTheRuntimeThatIsRegistered(ResourceKind kind) throws IOException {
        Object yaml = new Load(LoadSettings.builder().build())
                .loadFromString(Files.readString(Program.ROOT.resolve("template.yml")));

        assertThat(JSON.valueToTree(yaml).at("/Globals/Function/Runtime").asText())
                .isEqualTo(config(kind).required("runtime").asText());
    }

    private Program executable(ResourceKind kind, String... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of("-Djava.io.tmpdir=" + temp, "-cp", installation.jar(kind)));
        command.add("-Xlog:class+load:file=\"" + temp.resolve("classes") + "\"");
        command.add(config(kind).required("executableEntrypoint").asText());
        command.addAll(List.of(arguments));
        return Program.java(command.toArray());
    }

    /** Returns the resource's identifier. */
    private static JsonNode createByHand(ResourceKind kind, Account account) {
        account.call("CreateCluster", "{\"clusterName\": \"shop\"}");
        if (kind == ResourceKind.CLUSTER) {
            return JSON.createObjectNode().put("ClusterName", "shop");
        }
        JsonNode created = account.call("CreateService", """
                {"cluster": "shop", "serviceName": "web", "desiredCount": 0,
                 "deploymentController": {"type": "EXTERNAL"}}""");
        return JSON.createObjectNode().set("ServiceArn", created.at("/service/serviceArn"));
    }

    private JsonNode config(ResourceKind kind) throws IOException {
        return JSON.readTree(installation.project(kind).resolve(".rpdk-config").toFile());
    }
}
