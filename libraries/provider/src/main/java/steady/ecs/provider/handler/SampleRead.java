package steady.ecs.provider.handler;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.cloudformation.proxy.AmazonWebServicesClientProxy;
import software.amazon.cloudformation.proxy.DelayFactory;
import software.amazon.cloudformation.proxy.HandlerRequest;
import software.amazon.cloudformation.proxy.LoggerProxy;
import software.amazon.cloudformation.proxy.WaitStrategy;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.Clients;
import steady.ecs.core.aws.RequestSigner;
import steady.ecs.provider.coldstart.CannedHttpClient;

/**
 * The read of an invented resource with which an entry point warms up. It loads the classes that every invocation needs.
 * Its ECS client answers from memory and is then dropped, its credentials are invented, and its log goes nowhere.
 *
 * @param identifier the request's properties, as JSON
 * @param ecsReply ECS's answer to the read's one call, as JSON. It should have only members that ECS always sends, since
 *     any other loads classes that the real read may not need
 */
public record SampleRead(String identifier, String ecsReply) {
    /** The start of the ARNs of the invented account. */
    public static final String ARN = "arn:aws:ecs:us-east-1:000000000000:";

    private static final Duration BUDGET = Duration.ofMinutes(1);

    String request() {
        return """
                {"action": "READ", "region": "us-east-1", "awsAccountId": "000000000000", "requestData": {
                 "callerCredentials": {"accessKeyId": "none", "secretAccessKey": "none", "sessionToken": "none"},
                 "resourceProperties":""" + identifier + "}}";
    }

    /** @param check runs between the longer parts of a call: building the client, sending, and parsing the reply */
    AwsCalls calls(HandlerRequest<?, ?, ?> request, Runnable check) {
        var proxy = new AmazonWebServicesClientProxy(
                new LoggerProxy(),
                request.getRequestData().getCallerCredentials(),
                DelayFactory.CONSTANT_DEFAULT_DELAY_FACTORY,
                WaitStrategy.scheduleForCallbackStrategy());
        RequestSigner signer = new RequestSigner() {
            @Override
            public <Q extends AwsRequest, R extends AwsResponse> R signAndSend(Q call, Function<Q, R> send) {
                check.run();
                R reply = proxy.injectCredentialsAndInvokeV2(call, send);
                check.run();
                return reply;
            }
        };
        Clients clients = new Clients(new CannedHttpClient(ecsReply, check));
        return new AwsCalls(signer, clients, request.getRegion(), List.of(), BUDGET, line -> {});
    }
}
