package steady.ecs.core.check.iam;

import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * An IAM role. Each policy is a policy document.
 *
 * @param policies inline and managed alike
 * @param boundary its permissions boundary
 */
public record Role(Place place, Text arn, Members<Value> trustPolicy, Members<Value> policies, Fact<Value> boundary) {}
