package steady.ecs.core.check.network;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * A VPC endpoint.
 *
 * @param serviceName such as {@code com.amazonaws.eu-west-1.logs}
 * @param serviceRegion absent unless it leads to another Region
 * @param interfaces those of an interface endpoint
 * @param routeTables the ids of those that a gateway endpoint serves
 */
public record VpcEndpoint(
        Place place,
        Text serviceName,
        Value serviceRegion,
        Answer isGateway,
        Answer hasPrivateDns,
        List<NetworkInterface> interfaces,
        Value routeTables,
        Value policy) {
    private static final Pattern AWS_SERVICE = Pattern.compile("(?:cn\\.)?com\\.amazonaws\\.([^.]+)\\.(.+)");

    /** The wanted Region is empty for the VPC's own. */
    Answer serves(String service, Text wantedRegion, Text ownRegion) {
        Matcher name = AWS_SERVICE.matcher(serviceName.encoded());
        if (!name.matches()) {
            return serviceName.matches(new Text("*com.amazonaws.*." + service));
        }
        Text region = new Text(name.group(1));
        Answer isInRegion;
        if (!serviceRegion.isAbsent()) {
            isInRegion = Answer.unknown("how endpoint " + place + " resolves names of another Region");
        } else if (List.of(Text.EMPTY, region, ownRegion).contains(wantedRegion)) {
            isInRegion = Answer.YES;
        } else {
            isInRegion = wantedRegion.equalTo(region);
        }
        return new Text(name.group(2)).is(service).and(isInRegion);
    }
}
