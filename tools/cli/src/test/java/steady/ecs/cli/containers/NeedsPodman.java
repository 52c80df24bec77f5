package steady.ecs.cli.containers;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** For tests that start real containers. They spend most of their time waiting, so they run side by side. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("containers")
@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(NeedsPodman.Condition.class)
@interface NeedsPodman {
    /** Maven counts skipped tests but does not say why, so this does. */
    final class Condition implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            if (Boolean.getBoolean("steady.podman")) {
                return ConditionEvaluationResult.enabled("Podman is set up");
            }
            String reason =
                    context.getDisplayName() + " is skipped, since it needs Podman. scripts/test-containers runs it.";
            System.out.println(reason);
            return ConditionEvaluationResult.disabled(reason);
        }
    }
}
