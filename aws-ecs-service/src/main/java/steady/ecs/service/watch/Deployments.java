package steady.ecs.service.watch;

import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.DescribeServiceDeploymentsRequest;
import software.amazon.awssdk.services.ecs.model.ListServiceDeploymentsRequest;
import software.amazon.awssdk.services.ecs.model.ListServiceDeploymentsResponse;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentBrief;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentRequest;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentStopType;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.Page;

/** The service deployment API, which knows a deployment by another name than the service does. */
public record Deployments(AwsCalls aws, ServiceRef service) {
    /** The record of deployment ecs-svc/N is the one whose target revision ends in N. It can lag the deployment. */
    public Optional<String> arnOf(String deploymentId) {
        String revision = Arns.nameOf(deploymentId);
        Page found = Page.collect(null, 1, token -> {
            ListServiceDeploymentsRequest request = ListServiceDeploymentsRequest.builder()
                    .cluster(service.cluster())
                    .service(service.name())
                    .maxResults(Page.SIZE)
                    .nextToken(token)
                    .build();
            ListServiceDeploymentsResponse page = aws.read(request, EcsClient::listServiceDeployments);
            return new Page(
                    page.serviceDeployments().stream()
                            .filter(brief ->
                                    revision.equals(Arns.nameOf(String.valueOf(brief.targetServiceRevisionArn()))))
                            .map(ServiceDeploymentBrief::serviceDeploymentArn)
                            .toList(),
                    page.nextToken());
        });
        return found.arns().stream().findFirst();
    }

    public Optional<ServiceDeployment> describe(String arn) {
        DescribeServiceDeploymentsRequest request = DescribeServiceDeploymentsRequest.builder()
                .serviceDeploymentArns(arn)
                .build();
        return aws.read(request, EcsClient::describeServiceDeployments).serviceDeployments().stream()
                .findFirst();
    }

    public void rollBack(String arn) {
        StopServiceDeploymentRequest request = StopServiceDeploymentRequest.builder()
                .serviceDeploymentArn(arn)
                .stopType(StopServiceDeploymentStopType.ROLLBACK)
                .build();
        aws.write(request, EcsClient::stopServiceDeployment);
    }
}
