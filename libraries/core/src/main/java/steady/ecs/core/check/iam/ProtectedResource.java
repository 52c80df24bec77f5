package steady.ecs.core.check.iam;

import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * A secret, parameter, repository, bucket, log group, key or file system.
 *
 * @param arn for a log group, without the closing {@code :*}
 * @param account its owner
 * @param policies its own policy documents
 * @param key the ARN of the customer managed key that encrypts a secret or a parameter
 */
public record ProtectedResource(Place place, Text arn, Text account, Members<Value> policies, Fact<Text> key) {}
