package steady.ecs.cli.register;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.DeprecatedStatus;
import software.amazon.awssdk.services.cloudformation.model.DeregisterTypeRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeTypeRequest;
import software.amazon.awssdk.services.cloudformation.model.DescribeTypeResponse;
import software.amazon.awssdk.services.cloudformation.model.GetTemplateRequest;
import software.amazon.awssdk.services.cloudformation.model.GetTemplateResponse;
import software.amazon.awssdk.services.cloudformation.model.ListTypeVersionsRequest;
import software.amazon.awssdk.services.cloudformation.model.ListTypeVersionsResponse;
import software.amazon.awssdk.services.cloudformation.model.ListTypesRequest;
import software.amazon.awssdk.services.cloudformation.model.ListTypesResponse;
import software.amazon.awssdk.services.cloudformation.model.RegistryType;
import software.amazon.awssdk.services.cloudformation.model.TypeSummary;
import software.amazon.awssdk.services.cloudformation.model.TypeVersionSummary;
import software.amazon.awssdk.services.cloudformation.model.Visibility;
import steady.ecs.cli.account.AwsAccount;
import steady.ecs.cli.account.AwsProfile;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.RealTime;
import steady.ecs.cli.support.RegionName;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Clients;

/** What {@code steady register} asks of CloudFormation itself. A call that fails throws an {@link AwsError}. */
@RequiredArgsConstructor
final class Registry implements PresentRoles {
    private final RegisterOptions options;

    /** Opened by the first call. */
    private AwsAccount account;

    /** {@code cfn} chooses the name. */
    static String roleStack(ResourceKind kind) {
        return kind.fileName() + "-role-stack";
    }

    @Override
    public Optional<Source> roleTemplate(ResourceKind kind) {
        var request = GetTemplateRequest.builder().stackName(roleStack(kind)).build();
        return find(request, client()::getTemplate)
                .map(GetTemplateResponse::templateBody)
                .map(text -> new Source("the stack " + roleStack(kind), text, StandardCharsets.UTF_8, false));
    }

    @Override
    public Optional<String> otherRole(ResourceKind kind) {
        var request = DescribeTypeRequest.builder().type(RegistryType.RESOURCE).typeName(kind.typeName());
        return find(request.build(), client()::describeType)
                .filter(type -> type.deprecatedStatus() != DeprecatedStatus.DEPRECATED)
                .map(DescribeTypeResponse::executionRoleArn)
                .filter(arn -> !isInRoleStack(kind, arn));
    }

    /** The names of the account's private resource types. */
    List<String> privateTypes() {
        var request = ListTypesRequest.builder().type(RegistryType.RESOURCE).visibility(Visibility.PRIVATE);
        return account()
                .calls()
                .readAllPages(
                        token -> request.nextToken(token).build(),
                        client()::listTypes,
                        ListTypesResponse::typeSummaries,
                        ListTypesResponse::nextToken)
                .stream()
                .filter(type -> type.publisherId() == null)
                .map(TypeSummary::typeName)
                .toList();
    }

    /** Those that have not been deregistered. */
    List<TypeVersionSummary> versions(String typeName) {
        var request =
                ListTypeVersionsRequest.builder().type(RegistryType.RESOURCE).typeName(typeName);
        return unlessMissing(() -> account()
                        .calls()
                        .readAllPages(
                                token -> request.nextToken(token).build(),
                                client()::listTypeVersions,
                                ListTypeVersionsResponse::typeVersionSummaries,
                                ListTypeVersionsResponse::nextToken))
                .orElse(List.of());
    }

    /** Without a version's id, the call would deregister the whole type. So the version is named by its own ARN. */
    void deregister(TypeVersionSummary version) {
        var request = DeregisterTypeRequest.builder().arn(version.arn()).build();
        account().calls().call(request, client()::deregisterType);
    }

    String describe(AwsError error) {
        return account().describe(error);
    }

    private boolean isInRoleStack(ResourceKind kind, String roleArn) {
        var request = DescribeStacksRequest.builder().stackName(roleStack(kind)).build();
        return find(request, client()::describeStacks).stream()
                .flatMap(reply -> reply.stacks().stream())
                .flatMap(stack -> stack.outputs().stream())
                .anyMatch(output -> roleArn.equals(output.outputValue()));
    }

    private <Q extends AwsRequest, R extends AwsResponse> Optional<R> find(Q request, Function<Q, R> operation) {
        return unlessMissing(() -> account().calls().readFromAny(request, operation));
    }

    private static <T> Optional<T> unlessMissing(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (AwsError error) {
            if (error.is("TypeNotFoundException") || (error.is("ValidationError") && error.says("does not exist"))) {
                return Optional.empty();
            }
            throw error;
        }
    }

    private CloudFormationClient client() {
        return account().calls().client(CloudFormationClient.class, CloudFormationClient::builder, null);
    }

    /** The profile and the Region are found as {@code cfn} finds them, so that both reach the same place. */
    private AwsAccount account() {
        if (account == null) {
            AwsProfile profile = new AwsProfile(options.profile(), "AWS_DEFAULT_PROFILE", "AWS_PROFILE");
            String region = options.region()
                    .or(() -> AwsProfile.environment("AWS_DEFAULT_REGION"))
                    .or(profile::region)
                    .filter(RegionName::isValid)
                    .orElseThrow(() -> new BadInputException(
                            "Neither AWS_DEFAULT_REGION nor your AWS profile names a Region. Give --region."));
            Clients clients = new Clients(UrlConnectionHttpClient.create());
            account = new AwsAccount(profile, clients, region, new RealTime(), Set.of("cloudformation:DeregisterType"));
        }
        return account;
    }
}
