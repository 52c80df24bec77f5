package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.TaskDefinitionRule.INVALID_LOG_CONFIGURATION;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NOT_ON_FARGATE;
import static steady.ecs.core.check.rules.TaskDefinitionRule.NO_EXECUTION_ROLE;

import java.util.List;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.surroundings.Need;
import steady.ecs.core.check.surroundings.Needs;
import steady.ecs.core.check.surroundings.PortMappings;

/** What keeps a task definition from running on Fargate. */
record FargateChecks(Value definition, Results results) {
    private static final List<String> UNSUPPORTED_IN_A_TASK =
            List.of("IpcMode", "PlacementConstraints", "Volumes.Host.SourcePath", "Volumes.DockerVolumeConfiguration");
    private static final List<String> UNSUPPORTED_IN_A_CONTAINER = List.of(
            "DockerSecurityOptions",
            "LinuxParameters.Devices",
            "LinuxParameters.SharedMemorySize",
            "LinuxParameters.MaxSwap");
    private static final int LONGEST_STOP_TIMEOUT = 120;

    static Answer isRequiredBy(Value definition) {
        return definition.get("RequiresCompatibilities").anyItem(each -> each.is("FARGATE"));
    }

    /** The results, supposing that the task definition has to run on Fargate. */
    static List<CheckResult> run(Value definition) {
        Results results = new Results();
        FargateChecks checks = new FargateChecks(definition, results);
        checks.usesAwsvpc();
        new FargateSizeChecks(definition, results).run();
        checks.needsNoHost();
        for (Value container : Settings.containers(definition)) {
            checks.needsNoHost(container);
            checks.canLog(container);
        }
        checks.hasExecutionRole();
        return results.all();
    }

    private void usesAwsvpc() {
        Value mode = definition.get("NetworkMode");
        results.failIf(
                NOT_ON_FARGATE,
                PortMappings.usesAwsvpc(definition).not(),
                mode,
                "Task definition " + definition.place() + " uses the " + mode.or("default")
                        + " network mode, but Fargate supports only awsvpc.",
                "Set NetworkMode to awsvpc.");
    }

    private void needsNoHost() {
        String subject = "Task definition " + definition.place();
        UNSUPPORTED_IN_A_TASK.forEach(path -> isNotSet(definition, subject, path));
        hasNoValueThat(definition, subject, "PidMode", mode -> mode.is("host"));
    }

    private void needsNoHost(Value container) {
        String subject = Settings.named(container);
        UNSUPPORTED_IN_A_CONTAINER.forEach(path -> isNotSet(container, subject, path));
        hasNoValueThat(container, subject, "Privileged", flag -> flag.isTrue(false));
        hasNoValueThat(container, subject, "ResourceRequirements.Type", type -> type.is("GPU"));
        hasNoValueThat(
                container,
                subject,
                "LinuxParameters.Capabilities.Add",
                added -> added.is("SYS_PTRACE").not());
        Value timeout = container.get("StopTimeout");
        results.failIf(
                NOT_ON_FARGATE,
                timeout.isNumberThat(seconds -> seconds > LONGEST_STOP_TIMEOUT),
                timeout,
                subject + " has a StopTimeout of " + timeout + ", but Fargate allows at most " + LONGEST_STOP_TIMEOUT
                        + ".",
                "Lower it.");
    }

    private void isNotSet(Value settings, String subject, String path) {
        List<Value> values = Settings.at(settings, path);
        if (!values.isEmpty()) {
            isUnsupportedIf(Answer.any(values, Value::isSet), values.get(0), subject + " sets " + path);
        }
    }

    private void hasNoValueThat(Value settings, String subject, String path, Function<Value, Answer> isUnsupported) {
        for (Value value : Settings.at(settings, path)) {
            isUnsupportedIf(isUnsupported.apply(value), value, subject + " sets " + path + " to " + value);
        }
    }

    private void isUnsupportedIf(Answer isUsed, Value setting, String use) {
        results.failIf(
                NOT_ON_FARGATE,
                isUsed,
                setting,
                use + ", which Fargate does not support.",
                "Remove it, or run the task on EC2.");
    }

    private void canLog(Value container) {
        Value driver = container.get("LogConfiguration", "LogDriver");
        Value options = container.get("LogConfiguration", "Options");
        results.failIf(
                NOT_ON_FARGATE,
                driver.isSet()
                        .and(driver.isOneOf("awslogs", "splunk", "awsfirelens").not()),
                driver,
                Settings.named(container) + " uses the log driver " + driver + ", which Fargate does not support.",
                "Use awslogs, awsfirelens or splunk.");
        results.failIf(
                INVALID_LOG_CONFIGURATION,
                driver.is("awslogs")
                        .and(Answer.of(options.get("awslogs-stream-prefix").isAbsent())),
                options,
                Settings.named(container)
                        + " uses the awslogs driver without awslogs-stream-prefix, which Fargate requires.",
                "Add it to Options.");
    }

    private void hasExecutionRole() {
        Value role = definition.get("ExecutionRoleArn");
        for (Need need : Needs.onFargate(definition)) {
            boolean isImage = need.kind() == Need.Kind.ECR_IMAGE;
            if (isImage || need.kind() == Need.Kind.LOGS) {
                results.failIf(
                        NO_EXECUTION_ROLE,
                        need.applies().and(role.isSet().not()),
                        role,
                        Settings.named(need.container())
                                + (isImage ? " has an image in ECR" : " uses the awslogs driver")
                                + ", for which Fargate needs an execution role, but task definition "
                                + definition.place() + " has none.",
                        "Set ExecutionRoleArn to a role with AmazonECSTaskExecutionRolePolicy.");
            }
        }
    }
}
