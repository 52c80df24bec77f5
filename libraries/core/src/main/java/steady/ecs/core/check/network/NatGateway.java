package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;

/** A NAT gateway. Its subnet is unknown if it is regional. */
public record NatGateway(Place place, Text subnet, Answer isPublic) {}
