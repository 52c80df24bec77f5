package stock.ecs.cluster;

import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.DescribeClustersRequest;
import software.amazon.cloudformation.LambdaWrapper;
import software.amazon.cloudformation.proxy.AmazonWebServicesClientProxy;
import software.amazon.cloudformation.proxy.Logger;
import software.amazon.cloudformation.proxy.ProgressEvent;
import software.amazon.cloudformation.proxy.ResourceHandlerRequest;

/** The benchmarks' baseline: the least that reads a cluster, with the client built as cfn's guided scaffold does. */
public class ReadHandler extends BaseHandler<CallbackContext> {
    @Override
    public ProgressEvent<ResourceModel, CallbackContext> handleRequest(
            AmazonWebServicesClientProxy proxy,
            ResourceHandlerRequest<ResourceModel> request,
            CallbackContext context,
            Logger logger) {
        EcsClient ecs = EcsClient.builder().httpClient(LambdaWrapper.HTTP_CLIENT).build();
        DescribeClustersRequest describe = DescribeClustersRequest.builder()
                .clusters(request.getDesiredResourceState().getClusterName())
                .build();
        Cluster cluster = proxy.injectCredentialsAndInvokeV2(describe, ecs::describeClusters)
                .clusters()
                .get(0);
        return ProgressEvent.defaultSuccessHandler(ResourceModel.builder()
                .clusterName(cluster.clusterName())
                .arn(cluster.clusterArn())
                .build());
    }
}
