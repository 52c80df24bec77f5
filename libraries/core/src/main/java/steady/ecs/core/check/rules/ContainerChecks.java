package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.DUPLICATE_NAME;
import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_LOG_CONFIGURATION;
import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_PORT_MAPPING;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NOT_IN_AWSVPC_MODE;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NO_EXECUTION_ROLE;
import static steady.ecs.core.check.rules.TaskDefinitionRule.UNDEFINED_VOLUME;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.PortMappings;

/** What ECS refuses in one container, on every launch type. */
record ContainerChecks(Value definition, Value container, Results results) {
    private static final List<String> NOT_WITH_AWSVPC = List.of("Links", "Hostname", "ExtraHosts", "DnsServers");
    private static final List<String> FETCHED_BY_EXECUTION_ROLE = List.of(
            "Secrets",
            "LogConfiguration.SecretOptions",
            "RepositoryCredentials.CredentialsParameter",
            "EnvironmentFiles");
    private static final Set<String> AWSLOGS_OPTIONS = Set.of(
            "awslogs-group",
            "awslogs-region",
            "awslogs-stream-prefix",
            "awslogs-create-group",
            "awslogs-datetime-format",
            "awslogs-multiline-pattern",
            "awslogs-force-flush-interval-seconds",
            "awslogs-max-buffered-events",
            "max-buffer-size",
            "mode");

    void run() {
        Settings.at(container, "PortMappings").forEach(this::hostPortMatches);
        NOT_WITH_AWSVPC.forEach(
                key -> isNotUsedWithAwsvpc(key, container.get(key).isSet()));
        isNotUsedWithAwsvpc(
                "DisableNetworking", container.get("DisableNetworking").isTrue(false));
        FETCHED_BY_EXECUTION_ROLE.forEach(this::hasExecutionRoleFor);
        secretNamesAreUnique();
        awslogsHasItsOptions();
        firelensHasARouter();
        Settings.at(container, "MountPoints.SourceVolume").forEach(this::volumeIsDefined);
    }

    private void hostPortMatches(Value mapping) {
        Value mode = definition.get("NetworkMode");
        Value hostPort = mapping.get("HostPort");
        Value containerPort = mapping.get("ContainerPort");
        Answer differs = hostPort.isNumberThat(port -> port != 0)
                .and(Settings.isEqual(hostPort, containerPort).not());
        results.failIf(
                INVALID_PORT_MAPPING,
                mode.isOneOf("awsvpc", "host").and(differs),
                hostPort,
                name() + " maps HostPort " + hostPort + " to ContainerPort " + containerPort + ", but in the " + mode
                        + " network mode they must be equal.",
                "Remove HostPort.");
    }

    private void isNotUsedWithAwsvpc(String key, Answer isUsed) {
        results.failIf(
                NOT_IN_AWSVPC_MODE,
                PortMappings.usesAwsvpc(definition).and(isUsed),
                container.get(key),
                name() + " sets " + key + ", which the awsvpc network mode does not support.",
                key.equals("Links") ? "Remove it. The task's containers reach each other on localhost." : "Remove it.");
    }

    private void hasExecutionRoleFor(String path) {
        Value role = definition.get("ExecutionRoleArn");
        results.failIf(
                NO_EXECUTION_ROLE,
                Answer.any(Settings.at(container, path), Value::isSet)
                        .and(role.isSet().not()),
                role,
                name() + " has " + path + ", but task definition " + definition.place() + " has no execution role.",
                "Set ExecutionRoleArn to a role that may read them.");
    }

    private void secretNamesAreUnique() {
        List<Value> secrets = Settings.knownAt(container, "Secrets.Name");
        for (Value secret : Settings.repeats(secrets)) {
            results.failIf(
                    DUPLICATE_NAME,
                    Answer.YES,
                    secret,
                    name() + " has two secrets named " + secret + ".",
                    "Remove one.");
        }
        Set<Text> secretNames = secrets.stream().map(Value::text).collect(Collectors.toSet());
        for (Value variable : Settings.at(container, "Environment.Name")) {
            results.failIf(
                    DUPLICATE_NAME,
                    Answer.of(secretNames.contains(variable.text())),
                    variable,
                    name() + " has both a secret and an environment variable named " + variable + ".",
                    "Remove one.");
        }
    }

    private void awslogsHasItsOptions() {
        Answer usesAwslogs = container.get("LogConfiguration", "LogDriver").is("awslogs");
        Value options = container.get("LogConfiguration", "Options");
        for (String option : List.of("awslogs-group", "awslogs-region")) {
            results.failIf(
                    INVALID_LOG_CONFIGURATION,
                    usesAwslogs.and(Answer.of(options.get(option).isAbsent())),
                    options,
                    name() + " uses the awslogs driver without the option " + option + ".",
                    "Add it to Options.");
        }
        // ECS refuses an option that it does not know, but it may have learned one since this list was made.
        options.members()
                .forEach((option, value) -> results.warnIf(
                        INVALID_LOG_CONFIGURATION,
                        usesAwslogs.and(Answer.of(!AWSLOGS_OPTIONS.contains(option))),
                        value,
                        name() + " gives the awslogs driver the unknown option " + new Text(option) + ".",
                        "Correct or remove it."));
        Value group = options.get("awslogs-group");
        results.warnIf(
                INVALID_LOG_CONFIGURATION,
                usesAwslogs.and(group.text().matches(new Text("arn:*"))),
                group,
                name() + " gives an ARN as its awslogs-group.",
                "Give the log group's name.");
    }

    private void firelensHasARouter() {
        Value driver = container.get("LogConfiguration", "LogDriver");
        Answer hasRouter = definition
                .get("ContainerDefinitions")
                .anyItem(each -> each.get("FirelensConfiguration").isSet());
        results.failIf(
                INVALID_LOG_CONFIGURATION,
                driver.is("awsfirelens").and(hasRouter.not()),
                driver,
                name() + " uses the awsfirelens log driver, but no container has a FirelensConfiguration.",
                "Add a log router to the task, or choose another driver.");
    }

    private void volumeIsDefined(Value volume) {
        results.failIf(
                UNDEFINED_VOLUME,
                Settings.hasNamed(definition.get("Volumes"), volume).not().and(volume.isSet()),
                volume,
                name() + " mounts volume \"" + volume + "\", which task definition " + definition.place()
                        + " does not define.",
                "Add it to Volumes, or correct SourceVolume.");
    }

    private String name() {
        return Settings.named(container);
    }
}
