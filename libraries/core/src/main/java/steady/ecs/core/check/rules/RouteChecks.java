package steady.ecs.core.check.rules;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Policies;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Obstacle;
import steady.ecs.core.check.network.Path;
import steady.ecs.core.check.network.Reachability;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.Need;
import steady.ecs.core.check.surroundings.Needs;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.check.surroundings.TaskInterfaces;

/** Whether there is a network path to each thing that a task needs in order to start. */
record RouteChecks(Surroundings surroundings, Reachability reachability, Members<NetworkInterface> callers) {
    private static final String ECR_ADVICE = " A pull from ECR needs ecr.api, ecr.dkr and s3.";

    /** One connection, and how its failure shows. */
    private record Connection(Symptom.Kind symptom, Function<NetworkInterface, Path> path) {}

    static List<CheckResult> run(Surroundings surroundings) {
        if (surroundings.taskDefinition().known().isEmpty()) {
            return List.of(new PathFindings(surroundings, NetworkRule.NO_ROUTE_TO_REGISTRY)
                    .open(surroundings.taskDefinition().exists()));
        }
        RouteChecks checks = new RouteChecks(
                surroundings,
                new Reachability(surroundings.network()),
                TaskInterfaces.of(surroundings).forStartingTasks());
        Stream<CheckResult> ofNeeds = Needs.of(surroundings).stream()
                .sorted(Comparator.comparing(need -> !need.stopsTask()))
                .flatMap(need ->
                        checks.connectionsOf(need).stream().flatMap(connection -> checks.check(need, connection)))
                .filter(firstOfEachObstacle());
        return Stream.concat(
                        ofNeeds,
                        otherLogDrivers(surroundings.taskDefinition().known().orElseThrow()))
                .toList();
    }

    /** Their destinations are in options or files of their own, which are not read. */
    private static Stream<CheckResult> otherLogDrivers(Value taskDefinition) {
        return Settings.knownAt(taskDefinition, "ContainerDefinitions.LogConfiguration.LogDriver").stream()
                .filter(driver -> driver.isOneOf("awsfirelens", "splunk", "fluentd", "gelf")
                        .isYes())
                .map(driver -> new CheckResult.Unknown(
                        NetworkRule.NO_ROUTE_TO_LOGS,
                        driver.place(),
                        List.of("where the " + driver + " driver sends its logs")));
    }

    /** One thing to fix often blocks several images or secrets, and all three connections of a pull from ECR. */
    private static Predicate<CheckResult> firstOfEachObstacle() {
        Set<List<Object>> seen = new HashSet<>();
        return result -> !(result instanceof CheckResult.Fail fail)
                || seen.add(List.of(fail.rule(), fail.severity(), fail.place()));
    }

    private Stream<CheckResult> check(Need need, Connection connection) {
        Function<NetworkInterface, Path> path =
                from -> Path.choose(need.applies(), connection.path().apply(from), Path.OPEN);
        String advice = need.kind() == Need.Kind.ECR_IMAGE ? ECR_ADVICE : "";
        return new PathFindings(surroundings, ruleOf(need))
                .of(callers, path, consequenceOf(need)).stream()
                        .map(result -> result.warningIf(!need.stopsTask())
                                .shownAs(new Symptom(
                                        connection.symptom(), need.subject().toString()))
                                .mapFail(fail ->
                                        fail.fix().contains("endpoint") ? fail.withFix(fail.fix() + advice) : fail));
    }

    private List<Connection> connectionsOf(Need need) {
        Text subject = need.subject().text();
        return switch (need.kind()) {
            case ECR_IMAGE ->
                List.of(
                        to(
                                Symptom.Kind.ECR_API_UNREACHABLE,
                                "ecr.api",
                                need,
                                "ecr:GetAuthorizationToken",
                                new Text("*")),
                        to(
                                Symptom.Kind.REGISTRY_UNREACHABLE,
                                "ecr.dkr",
                                need,
                                "ecr:BatchGetImage",
                                anyArn("the repository")),
                        to(Symptom.Kind.LAYERS_UNREACHABLE, "s3", need, "s3:GetObject", layerIn(need.region())));
            case PUBLIC_IMAGE -> List.of(new Connection(Symptom.Kind.REGISTRY_UNREACHABLE, reachability::toInternet));
            case LOGS ->
                List.of(to(
                        Symptom.Kind.LOGS_UNREACHABLE, "logs", need, "logs:CreateLogStream", anyArn("the log stream")));
            case SECRET ->
                List.of(to(
                        Symptom.Kind.SECRETS_MANAGER_UNREACHABLE,
                        "secretsmanager",
                        need,
                        "secretsmanager:GetSecretValue",
                        anyArn("the secret")));
            case PARAMETER ->
                List.of(to(
                        Symptom.Kind.PARAMETER_STORE_UNREACHABLE,
                        "ssm",
                        need,
                        "ssm:GetParameters",
                        anyArn("the parameter")));
            case ENV_FILE -> List.of(to(Symptom.Kind.ENV_FILE_UNREACHABLE, "s3", need, "s3:GetObject", subject));
        };
    }

    private Connection to(Symptom.Kind symptom, String service, Need need, String action, Text resource) {
        return new Connection(
                symptom,
                from -> reachability.toService(
                        from,
                        service,
                        need.region(),
                        endpoint -> Path.openIf(
                                Policies.endpointAllows(endpoint.policy(), action, resource),
                                new Obstacle(
                                        endpoint.policy().place(),
                                        "The policy of endpoint " + endpoint.place() + " does not allow " + action
                                                + " on " + resource,
                                        "Allow it"))));
    }

    /** An interface endpoint's policy is judged by its actions alone. */
    private static Text anyArn(String label) {
        return Text.unknown(label, label, List.of("whether the endpoint's policy covers " + label));
    }

    /** ECR keeps layers in a bucket of its own in each Region. */
    private static Text layerIn(Text region) {
        return new Text("arn:aws:s3:::prod-" + region.encoded() + "-starport-layer-bucket/"
                + Text.generated("layer", "*").encoded());
    }

    private static CheckRule ruleOf(Need need) {
        return switch (need.kind()) {
            case ECR_IMAGE, PUBLIC_IMAGE -> NetworkRule.NO_ROUTE_TO_REGISTRY;
            case LOGS -> NetworkRule.NO_ROUTE_TO_LOGS;
            case SECRET, PARAMETER -> NetworkRule.NO_ROUTE_TO_SECRETS;
            case ENV_FILE -> NetworkRule.NO_ROUTE_TO_ENV_FILE;
        };
    }

    private static String consequenceOf(Need need) {
        String container = "container " + need.container().get("Name");
        return switch (need.kind()) {
            case ECR_IMAGE, PUBLIC_IMAGE ->
                "cannot pull " + need.subject().toString().replaceFirst("^[^/]*\\.dkr\\.ecr\\.[^/]*/", "");
            case LOGS -> "cannot send the logs of " + container + " to CloudWatch";
            case SECRET -> "cannot fetch the secrets of " + container + " from Secrets Manager";
            case PARAMETER -> "cannot fetch the secrets of " + container + " from Parameter Store";
            case ENV_FILE -> "cannot fetch the environment files of " + container + " from S3";
        };
    }
}
