package steady.ecs.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.support.ApiException;

class StackLookUpTest extends SimulatorTestBase {
    private final StackRecord stack = account.addStack("shop");

    @Test
    void describesAStackByItsIdOrNameButADeletedOneOnlyByItsId() throws IOException {
        stack.setStatus("UPDATE_IN_PROGRESS");
        stack.setStatus("UPDATE_ROLLBACK_IN_PROGRESS");

        assertThat(ask("DescribeStacks", "shop", ""))
                .startsWith("200 <DescribeStacksResponse><DescribeStacksResult><Stacks><member>")
                .contains("<StackStatus>UPDATE_ROLLBACK_IN_PROGRESS</StackStatus>");
        stack.setStatus("DELETE_COMPLETE");
        assertThat(ask("DescribeStacks", stack.id(), "")).contains("DELETE_COMPLETE");
        assertThat(ask("DescribeStacks", "shop", ""))
                .startsWith("400")
                .contains("<Code>ValidationError</Code>", "Stack with id shop does not exist");
        assertThat(account.calls()).extracting(Call::action).endsWith("cloudformation:DescribeStacks");
    }

    @Test
    void pagesEventsNewestFirstWhileMoreArrive() throws IOException {
        stack.setStatus("CREATE_IN_PROGRESS");
        IntStream.rangeClosed(1, 101)
                .forEach(each -> stack.addEvent("Queue" + each, "AWS::SQS::Queue", "q", "CREATE_FAILED", "a < b"));

        String first = ask("DescribeStackEvents", stack.id(), "");
        stack.setStatus("ROLLBACK_IN_PROGRESS");
        String second = ask(
                "DescribeStackEvents",
                stack.id(),
                "&NextToken=" + texts(first, "NextToken").get(0));

        assertThat(texts(first, "LogicalResourceId")).hasSize(100).startsWith("Queue101", "Queue100");
        assertThat(texts(second, "LogicalResourceId")).containsExactly("Queue1", "shop");
        assertThat(texts(second, "PhysicalResourceId")).containsExactly("q", stack.id());
        assertThat(texts(second, "ResourceStatusReason")).containsExactly("a &lt; b");
        assertThat(texts(second, "Timestamp")).containsOnly(account.now().toString());
        assertThat(texts(second, "NextToken")).isEmpty();
    }

    @Test
    void lookUpsMeetDenialsAndFaultsUnderTheQueryProtocolsNames() throws IOException {
        stack.setStatus("CREATE_IN_PROGRESS");
        account.injectNext("DescribeStacks", 1, ApiFaults.Kind.THROTTLE);
        account.failNext("*", 1, ApiException.expiredToken());
        account.deny("cloudformation:DescribeStackEvents");

        assertThat(ask("DescribeStacks", "shop", "")).startsWith("400").contains("<Code>Throttling</Code>");
        assertThat(ask("DescribeStacks", "shop", "")).startsWith("403").contains("<Code>ExpiredToken</Code>");
        assertThat(ask("DescribeStacks", "shop", "")).startsWith("200");
        assertThat(ask("DescribeStackEvents", "shop", "")).startsWith("403").contains("<Code>AccessDenied</Code>");
        stack.allowLookUps(false);
        assertThat(ask("DescribeStacks", "shop", "")).startsWith("403").contains("<Code>AccessDenied</Code>");
    }

    /** The reply's status and body. */
    private String ask(String action, String stackName, String more) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) server.endpoint().resolve("/").toURL().openConnection();
        connection.setDoOutput(true);
        connection.setRequestProperty(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=" + account.accessKeyId()
                        + "/20261201/us-east-1/cloudformation/aws4_request");
        String form = "Action=" + action + "&StackName=" + URLEncoder.encode(stackName, UTF_8) + more;
        connection.getOutputStream().write(form.getBytes(UTF_8));
        int status = connection.getResponseCode();
        try (InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
            return status + " " + new String(body.readAllBytes(), UTF_8);
        }
    }

    private static List<String> texts(String xml, String element) {
        return Pattern.compile("<" + element + ">([^<]*)<")
                .matcher(xml)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
