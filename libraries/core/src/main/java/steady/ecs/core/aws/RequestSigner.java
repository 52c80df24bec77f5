package steady.ecs.core.aws;

import java.util.function.Function;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsResponse;

/** Gives a request its credentials. The SDK clients hold none, so that they can be kept between callers. */
public interface RequestSigner {
    <Q extends AwsRequest, R extends AwsResponse> R signAndSend(Q request, Function<Q, R> send);
}
