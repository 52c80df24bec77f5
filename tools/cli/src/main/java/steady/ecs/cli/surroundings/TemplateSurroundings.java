package steady.ecs.cli.surroundings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.network.Network;
import steady.ecs.core.check.surroundings.FileSystem;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.model.PreDeployTasks;

/** Reads services' surroundings from the stacks that could hold them. */
public final class TemplateSurroundings {
    private static final String PRE_DEPLOY_TASK = "PreDeployTask";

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
        Value settings = settingsOf(service);
        Text region = new Text(service.stack().inputs().region());
        Text account = new Text(service.stack().inputs().account());
        return Surroundings.of(settings, region, account)
                .taskDefinition(taskDefinition(settings.get("TaskDefinition")))
                .preDeployTaskDefinition(taskDefinition(settings.get(PRE_DEPLOY_TASK, "TaskDefinition")))
                .cluster(clusters.clusterOf(service))
                .network(network.inRegion(region))
                .targetGroups(targetGroups.of(service))
                .fileSystems(fileSystems)
                .iam(iam)
                .build();
    }

    /** An empty mapping counts as absent, but an empty PreDeployTask runs with every default. */
    private static Value settingsOf(DeclaredResource service) {
        Value settings = service.properties();
        boolean isWritten = service.declaration()
                .find("Properties")
                .flatMap(properties -> properties.find(PRE_DEPLOY_TASK))
                .filter(task ->
                        task instanceof Node.Mapping mapping && mapping.call().isEmpty())
                .isPresent();
        if (!isWritten || !settings.get(PRE_DEPLOY_TASK).isAbsent()) {
            return settings;
        }
        Value timeout =
                Value.of(new Text(String.valueOf(PreDeployTasks.DEFAULT_TIMEOUT.toSeconds())), settings.place());
        Map<String, Value> members = new LinkedHashMap<>(settings.members());
        members.put(PRE_DEPLOY_TASK, Value.mapping(Map.of("TimeoutSeconds", timeout), settings.place()));
        return Value.mapping(members, settings.place());
    }

    private Fact<Value> taskDefinition(Value name) {
        return resources.find(name.text(), "AWS::ECS::TaskDefinition").map(DeclaredResource::properties);
    }
}
