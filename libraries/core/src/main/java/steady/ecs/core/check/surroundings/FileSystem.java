package steady.ecs.core.check.surroundings;

import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;

/** An EFS file system. Its policy is absent if it has none. */
public record FileSystem(Place place, Text arn, Value policy, Members<NetworkInterface> mountTargets) {}
