package steady.ecs.core.check.network;

import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;

/** An internet gateway, and the ids of the VPCs that it is attached to. */
public record InternetGateway(Place place, Members<Text> vpcs) {}
