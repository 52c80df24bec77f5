package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.diagnosis.Cause;

/** The rules that only what is in AWS can break. No template does, so the manual of rules leaves them out. */
@Getter
enum DeploymentRule implements CheckRule {
    // spotless:off
    TASK_DEFINITION_NOT_FOUND("task-definition-not-found", Effect.REFUSED,
            "The task definition that is sent to ECS exists.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_CreateService.html"),
    TASK_DEFINITION_INACTIVE("task-definition-inactive", Effect.REFUSED,
            "The task definition that is sent to ECS has not been deregistered.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_DeregisterTaskDefinition.html"),
    IMAGE_NOT_FOUND(Cause.IMAGE_NOT_FOUND.code(), Effect.TASKS_FAIL,
            "The image of each essential container is in its ECR repository.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_cannot_pull_image.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    DeploymentRule(String code, Effect effect, String requirement, String source) {
        this.entry = new Entry(code, effect, requirement, source);
    }
}
