package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.Map;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.network.Network;
import steady.ecs.core.check.surroundings.FileSystem;
import steady.ecs.core.check.surroundings.Surroundings;

/** Reads services' surroundings from the stacks that could hold them. */
public final class TemplateSurroundings {
    private final DeclaredResources resources;
    private final Network network;
    private final TargetGroupReader targetGroups;
    private final Map<Text, FileSystem> fileSystems;
    private final Iam iam;
    private final ClusterReader clusters;

    public TemplateSurroundings(List<DeclaredStack> roots) {
        this.resources = new DeclaredResources(roots);
        this.network = NetworkReader.read(resources);
        this.targetGroups = new TargetGroupReader(resources);
        this.fileSystems = FileSystemReader.read(resources);
        this.iam = IamReader.read(resources);
        this.clusters = new ClusterReader(resources);
    }

    public Surroundings of(DeclaredResource service) {
        Value settings = service.properties();
        Text region = new Text(service.stack().inputs().region());
        Text account = new Text(service.stack().inputs().account());
        return Surroundings.of(settings, region, account)
                .taskDefinition(resources
                        .find(settings.get("TaskDefinition").text(), "AWS::ECS::TaskDefinition")
                        .map(DeclaredResource::properties))
                .cluster(clusters.clusterOf(service))
                .network(network.inRegion(region))
                .targetGroups(targetGroups.of(service))
                .fileSystems(fileSystems)
                .iam(iam)
                .build();
    }
}
