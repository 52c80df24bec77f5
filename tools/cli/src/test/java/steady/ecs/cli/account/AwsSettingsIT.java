package steady.ecs.cli.account;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import steady.ecs.cli.Program;
import steady.ecs.simulator.EmbeddedEcs;
import steady.ecs.simulator.support.ApiException;

/** The packaged command finds its account as AWS's own tools do, and says in one line when it cannot. */
class AwsSettingsIT {
    private static final String NO_KEYS = "unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN";
    private static final String NO_SETTINGS = NO_KEYS + " AWS_REGION AWS_DEFAULT_REGION";

    @AutoClose
    private final EmbeddedEcs server = EmbeddedEcs.start();

    private final LiveAccount account = new LiveAccount(server);

    @TempDir
    private Path home;

    @BeforeEach
    void runAService() {
        account.running("{}");
    }

    @Test
    void aProfileGivesTheKeysTheRegionAndTheEndpoint() throws Exception {
        Program why = withConfig("""
                [profile shop]
                region = eu-west-1
                endpoint_url = %s
                aws_access_key_id = %s
                aws_secret_access_key = hidden""".formatted(server.endpoint(), account.ecs.accessKeyId()), "--profile", "shop");

        Program.Result result = why.env("AWS_ACCESS_KEY_ID", "OUTRANKED")
                .inShell("unset AWS_REGION AWS_DEFAULT_REGION AWS_ENDPOINT_URL; \"$@\"")
                .run();

        assertThat(result).isEqualTo(new Program.Result(0, "web: converged. 2 of 2 tasks running.\n"));
    }

    @Test
    void anSsoProfileUsesItsCachedLoginAndSaysWhenThatHasExpired() throws Exception {
        server.mount(
                "/federation/credentials",
                (request, response, context) ->
                        response.setEntity(new StringEntity("""
                {"roleCredentials": {"accessKeyId": "%s", "secretAccessKey": "hidden", "sessionToken": "hidden", "expiration": 4102444800000}}""".formatted(account.ecs.accessKeyId()))));

        assertThat(withSsoLoginUntil("2100-01-01T00:00:00Z").exitCode()).isZero();
        assertOneLine(withSsoLoginUntil("2020-01-01T00:00:00Z"), "run 'aws sso login --profile shop'");
    }

    @Test
    void theAwsClisVariableForTheRegionIsRead() throws Exception {
        assertThat(why().inShell("unset AWS_REGION; \"$@\"").run().exitCode()).isZero();
    }

    @Test
    void whatIsMissingIsNamed() throws Exception {
        assertOneLine(why().inShell(NO_KEYS + "; \"$@\"").run(), "No AWS credentials were found");
        assertOneLine(why().inShell(NO_SETTINGS + "; \"$@\"").run(), "No AWS Region is set.");
        assertOneLine(why("--profile", "shop").run(), "There is no AWS profile named shop.");
        assertOneLine(withConfig("[profile shop").run(), "config or credentials file cannot be read");
    }

    @Test
    void credentialsThatAwsRefusesAreNamedAndNeverShown() throws Exception {
        assertOneLine(why().env("AWS_ACCESS_KEY_ID", "UNKNOWN").run(), "AWS does not accept your credentials");
        account.ecs.failNext("*", 1, ApiException.expiredToken());
        assertOneLine(why().run(), "Your AWS credentials have expired.");
        account.ecs.failNext("*", 1, ApiException.client("The token hidden-token is wrong"));
        assertOneLine(why().env("AWS_SESSION_TOKEN", "hidden-token").run(), "The token [redacted] is wrong");
    }

    @Test
    void noNetworkIsNamed() throws Exception {
        Program watch = account.packaged("watch", "web", "--cluster", "prod");
        server.close();

        assertOneLine(watch.run(), "Cannot reach AWS in us-east-1");
    }

    /** The clock of this ECS stands still, so only the machine's own can end the wait. */
    @Test
    void aWatchEndsAtItsTimeOutByThisMachinesClockToo() throws Exception {
        account.deploy(account.register("{}"));

        Program.Result result = account.packaged(
                        "watch", "web", "--cluster", "prod", "--timeout", "1", "--interval", "0.2")
                .run();

        assertThat(result.exitCode()).isEqualTo(3);
        assertThat(result.output()).contains("web: waiting").doesNotContain("\033");
    }

    private Program.Result withSsoLoginUntil(String expiry) throws Exception {
        String startUrl = "https://example.com/start";
        String name =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(startUrl.getBytes(UTF_8)));
        Files.writeString(
                Files.createDirectories(home.resolve(".aws/sso/cache")).resolve(name + ".json"),
                "{\"accessToken\": \"hidden\", \"expiresAt\": \"" + expiry + "\"}");
        return withConfig("""
                [profile shop]
                region = us-east-1
                sso_start_url = %s
                sso_region = us-east-1
                sso_account_id = 123456789012
                sso_role_name = Reader""".formatted(startUrl))
                .env("AWS_PROFILE", "shop")
                .inShell(NO_SETTINGS + "; \"$@\"")
                .run();
    }

    private Program withConfig(String config, String... options) throws IOException {
        return why(options).env("AWS_CONFIG_FILE", Files.writeString(home.resolve("config"), config));
    }

    private Program why(String... options) throws IOException {
        return account.packaged(Stream.concat(Stream.of("why", "web", "--cluster", "prod"), Stream.of(options))
                        .toArray())
                .env("HOME", home);
    }

    private static void assertOneLine(Program.Result result, String text) {
        assertThat(result.output())
                .startsWith("steady: ")
                .contains(text)
                .doesNotContain("hidden")
                .hasLineCount(1);
        assertThat(result.exitCode()).isEqualTo(2);
    }
}
