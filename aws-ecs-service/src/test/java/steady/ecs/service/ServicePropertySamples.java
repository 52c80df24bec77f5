package steady.ecs.service;

import static steady.ecs.provider.testing.ResourceDriver.props;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.Handlers;
import steady.ecs.provider.testing.PropertySamples;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.simulator.Account;

/** A service with every property, in an account that takes the task definitions and providers it names as existing. */
final class ServicePropertySamples implements PropertySamples {
    private static final ObjectNode FIRST = sample("""
            {TaskDefinition: 'ARN:ecs:HERE:task-definition/app:2', DesiredCount: 2, AvailabilityZoneRebalancing: 'DISABLED',
             CapacityProviderStrategy: [{CapacityProvider: 'pool-a', Base: 1, Weight: 2}],
             EnableECSManagedTags: true, EnableExecuteCommand: true,
             HealthCheckGracePeriodSeconds: 30, PlatformVersion: '1.3.0', PropagateTags: 'SERVICE',
             DeploymentConfiguration: {
               Alarms: {AlarmNames: ['errors', 'latency'], Enable: true, Rollback: true},
               BakeTimeInMinutes: 3, MaximumPercent: 150, MinimumHealthyPercent: 50, Strategy: 'BLUE_GREEN',
               CanaryConfiguration: {CanaryBakeTimeInMinutes: 1, CanaryPercent: 0.3},
               LinearConfiguration: {StepBakeTimeInMinutes: 1, StepPercent: 33.3},
               EarlySuccessCriteria: {Enable: true, HealthyPercent: 90, SourceServiceRevisionCleanup: 'DEFERRED'},
               DeploymentCircuitBreaker: {Enable: true, Rollback: true, ResetOnHealthyTask: false,
                 ThresholdConfiguration: {Type: 'COUNT', Value: 7}},
               LifecycleHooks: [{HookDetails: {env: 'one', Weight: '0', list: ['b', 'a']},
                 HookTargetArn: 'ARN:lambda:HERE:function:one', LifecycleStages: ['PRE_SCALE_UP', 'POST_SCALE_UP'],
                 RoleArn: 'ROLE/hook-1', TargetType: 'AWS_LAMBDA',
                 TimeoutConfiguration: {Action: 'CONTINUE', TimeoutInMinutes: 5}}]},
             LoadBalancers: [{ContainerName: 'app', ContainerPort: 80, LoadBalancerName: 'one', TargetGroupArn: 'GROUP/one/1',
               AdvancedConfiguration: {AlternateTargetGroupArn: 'GROUP/green/1', ProductionListenerRule: 'RULE/live-1',
                 RoleArn: 'ROLE/shift-1', TestListenerRule: 'RULE/test-1'}}],
             GatewayConnectors: [{PortName: 'http', DeregistrationDelay: {TimeoutSeconds: 30}, Filters: {AccessTypes: ['PUBLIC']},
               HealthCheck: {HealthCheckIntervalSeconds: 10, HealthCheckPath: '/one', HealthCheckPort: 81,
                 HealthCheckProtocol: 'HTTP', HealthCheckTimeoutSeconds: 5, HealthyThresholdCount: 2,
                 UnhealthyThresholdCount: 3, Matcher: {GrpcCode: '0', HttpCode: '200'}}}],
             Monitoring: {MetricConfigurations: [{MetricNames: ['CPUUtilization'], ResolutionSeconds: 20}]},
             NetworkConfiguration: {AwsvpcConfiguration: {AssignPublicIp: 'ENABLED', SecurityGroups: ['sg-1', 'sg-2'],
               Subnets: ['subnet-b', 'subnet-c']}},
             PlacementConstraints: [{Type: 'memberOf', Expression: 'attribute:ecs.os-type == linux'}],
             PlacementStrategies: [{Type: 'binpack', Field: 'CPU'}],
             ServiceConnectConfiguration: {Enabled: true, Namespace: 'ARN:servicediscovery:HERE:namespace/ns-1',
               AccessLogConfiguration: {Format: 'TEXT', IncludeQueryParameters: 'ENABLED'},
               ContainerConfigurations: [{LogLevel: 'debug'}],
               LogConfiguration: {LogDriver: 'awslogs', Options: {'awslogs-group': 'one', Weight: '0'},
                 SecretOptions: [{Name: 'one', ValueFrom: 'ARN:ssm:HERE:parameter/one'}]},
               Services: [{PortName: 'http', DiscoveryName: 'one', IngressPortOverride: 8001,
                 ClientAliases: [{DnsName: 'one.local', Port: 81,
                   TestTrafficRules: {Header: {Name: 'x-one', Value: {Exact: 'one'}}}}],
                 Timeout: {IdleTimeoutSeconds: 10, PerRequestTimeoutSeconds: 11},
                 Tls: {IssuerCertificateAuthority: {AwsPcaAuthorityArn: 'ARN:acm-pca:HERE:certificate-authority/one'},
                   KmsKey: 'ARN:kms:HERE:key/one', RoleArn: 'ROLE/tls-1'}}]},
             ServiceRegistries: [{ContainerName: 'app', ContainerPort: 80, Port: 81,
               RegistryArn: 'ARN:servicediscovery:HERE:service/srv-1'}],
             Tags: [{Key: 'team', Value: 'one'}],
             VolumeConfigurations: [{Name: 'one', ManagedEBSVolume: {Encrypted: true, FilesystemType: 'ext4', Iops: 3000,
               KmsKeyId: 'ARN:kms:HERE:key/one', RoleArn: 'ROLE/ebs-1', SizeInGiB: 10, SnapshotId: 'snap-1', Throughput: 125,
               VolumeInitializationRate: 100, VolumeType: 'gp3', TagSpecifications: [{PropagateTags: 'SERVICE',
                 ResourceType: 'volume', Tags: [{Key: 'one', Value: 'one'}]}]}}],
             VpcLatticeConfigurations: [{PortName: 'http', RoleArn: 'ROLE/lattice-1',
               AdvancedConfiguration: {AlternateTargetGroupArn: 'ARN:vpc-lattice:HERE:targetgroup/green-1',
                 ProductionListenerRule: 'RULE/live-1', TestListenerRule: 'RULE/test-1'},
               TargetGroupArn: 'ARN:vpc-lattice:HERE:targetgroup/tg-1'}]}""");

    private static final ObjectNode SECOND = sample("""
            {TaskDefinition: 'ARN:ecs:HERE:task-definition/app:3', DesiredCount: 0, AvailabilityZoneRebalancing: 'ENABLED',
             CapacityProviderStrategy: [{CapacityProvider: 'pool-b', Base: 0, Weight: 0}],
             EnableECSManagedTags: false, EnableExecuteCommand: false,
             HealthCheckGracePeriodSeconds: 0, PlatformVersion: '1.4.0', PropagateTags: 'TASK_DEFINITION',
             DeploymentConfiguration: {
               Alarms: {AlarmNames: ['errors'], Enable: false, Rollback: false},
               BakeTimeInMinutes: 0, MaximumPercent: 100, MinimumHealthyPercent: 0, Strategy: 'LINEAR',
               CanaryConfiguration: {CanaryBakeTimeInMinutes: 0, CanaryPercent: 50.0},
               LinearConfiguration: {StepBakeTimeInMinutes: 0, StepPercent: 50.0},
               EarlySuccessCriteria: {Enable: false, HealthyPercent: 100, SourceServiceRevisionCleanup: 'BLOCKING'},
               DeploymentCircuitBreaker: {Enable: false, Rollback: false, ResetOnHealthyTask: true,
                 ThresholdConfiguration: {Type: 'UNBOUNDED_PERCENT', Value: 50}},
               LifecycleHooks: [{HookDetails: {env: 'one', Weight: '0', list: ['a', 'b']},
                 HookTargetArn: 'ARN:lambda:HERE:function:two', LifecycleStages: ['POST_TEST_TRAFFIC_SHIFT'],
                 RoleArn: 'ROLE/hook-2', TargetType: 'PAUSE',
                 TimeoutConfiguration: {Action: 'ROLLBACK', TimeoutInMinutes: 1440}}]},
             LoadBalancers: [{ContainerName: 'proxy', ContainerPort: 443, LoadBalancerName: 'two', TargetGroupArn: 'GROUP/two/2',
               AdvancedConfiguration: {AlternateTargetGroupArn: 'GROUP/green/2', ProductionListenerRule: 'RULE/live-2',
                 RoleArn: 'ROLE/shift-2', TestListenerRule: 'RULE/test-2'}}],
             GatewayConnectors: [{PortName: 'grpc', DeregistrationDelay: {TimeoutSeconds: 0}, Filters: {AccessTypes: ['PRIVATE']},
               HealthCheck: {HealthCheckIntervalSeconds: 20, HealthCheckPath: '/two', HealthCheckPort: 82,
                 HealthCheckProtocol: 'HTTPS', HealthCheckTimeoutSeconds: 6, HealthyThresholdCount: 4,
                 UnhealthyThresholdCount: 5, Matcher: {GrpcCode: '12', HttpCode: '200-299'}}}],
             Monitoring: {MetricConfigurations: [{MetricNames: ['MemoryUtilization'], ResolutionSeconds: 60}]},
             NetworkConfiguration: {AwsvpcConfiguration: {AssignPublicIp: 'DISABLED', SecurityGroups: ['sg-3'],
               Subnets: ['subnet-d']}},
             PlacementConstraints: [{Type: 'distinctInstance', Expression: 'attribute:ecs.availability-zone == us-east-1a'}],
             PlacementStrategies: [{Type: 'spread', Field: 'MEMORY'}],
             ServiceConnectConfiguration: {Enabled: false, Namespace: 'ARN:servicediscovery:HERE:namespace/ns-2',
               AccessLogConfiguration: {Format: 'JSON', IncludeQueryParameters: 'DISABLED'},
               ContainerConfigurations: [{LogLevel: 'info'}],
               LogConfiguration: {LogDriver: 'splunk', Options: {'awslogs-group': 'two'},
                 SecretOptions: [{Name: 'two', ValueFrom: 'ARN:ssm:HERE:parameter/two'}]},
               Services: [{PortName: 'grpc', DiscoveryName: 'two', IngressPortOverride: 8002,
                 ClientAliases: [{DnsName: 'two.local', Port: 82,
                   TestTrafficRules: {Header: {Name: 'x-two', Value: {Exact: 'two'}}}}],
                 Timeout: {IdleTimeoutSeconds: 0, PerRequestTimeoutSeconds: 0},
                 Tls: {IssuerCertificateAuthority: {AwsPcaAuthorityArn: 'ARN:acm-pca:HERE:certificate-authority/two'},
                   KmsKey: 'ARN:kms:HERE:key/two', RoleArn: 'ROLE/tls-2'}}]},
             ServiceRegistries: [{ContainerName: 'proxy', ContainerPort: 443, Port: 82,
               RegistryArn: 'ARN:servicediscovery:HERE:service/srv-2'}],
             Tags: [{Key: 'owner', Value: 'two'}],
             VolumeConfigurations: [{Name: 'two', ManagedEBSVolume: {Encrypted: false, FilesystemType: 'xfs', Iops: 4000,
               KmsKeyId: 'ARN:kms:HERE:key/two', RoleArn: 'ROLE/ebs-2', SizeInGiB: 20, SnapshotId: 'snap-2', Throughput: 250,
               VolumeInitializationRate: 200, VolumeType: 'io2', TagSpecifications: [{PropagateTags: 'TASK_DEFINITION',
                 ResourceType: 'volume', Tags: [{Key: 'two', Value: 'two'}]}]}}],
             VpcLatticeConfigurations: [{PortName: 'grpc', RoleArn: 'ROLE/lattice-2',
               AdvancedConfiguration: {AlternateTargetGroupArn: 'ARN:vpc-lattice:HERE:targetgroup/green-2',
                 ProductionListenerRule: 'RULE/live-2', TestListenerRule: 'RULE/test-2'},
               TargetGroupArn: 'ARN:vpc-lattice:HERE:targetgroup/tg-2'}]}""");

    private static final ObjectNode MINIMAL = props("""
            {Cluster: 'prod', ServiceName: 'web', TaskDefinition: 'app:1', Convergence: {WaitFor: 'ACCEPTED'},
             NetworkConfiguration: {AwsvpcConfiguration: {Subnets: ['subnet-a']}}}""");

    /** What the record says of the service's history rather than of its settings. */
    private static final List<String> NOT_SETTINGS = List.of(
            "createdAt",
            "events",
            "deployments",
            "taskSets",
            "runningCount",
            "pendingCount",
            "currentServiceDeployment",
            "currentServiceRevisions");

    /** Values that mean the same as no value. ECS shows them once a setting has been turned off. */
    private static final ObjectNode OFF = props("""
            {serviceConnectConfiguration: {enabled: false}, 'deploymentConfiguration.lifecycleHooks': [],
             'deploymentConfiguration.earlySuccessCriteria': {enable: false}, gatewayConnectors: [],
             healthCheckGracePeriodSeconds: 0,
             'deploymentConfiguration.alarms': {alarmNames: [], enable: false, rollback: false},
             monitoring: {metricConfigurations: [{metricNames: ['CPUUtilization', 'MemoryUtilization'], resolutionSeconds: 60}]}}""");

    @Override
    public Handlers handlers() {
        return ServiceFixture.HANDLERS;
    }

    @Override
    public ObjectNode prepare(Account ecs) {
        ecs.assumeExternalResources();
        ecs.call("CreateCluster", props("""
                {clusterName: 'prod', serviceConnectDefaults: {namespace: 'home'},
                 capacityProviders: ['pool', 'pool-a', 'pool-b', 'FARGATE'],
                 defaultCapacityProviderStrategy: [{capacityProvider: 'pool', weight: 1}]}"""));
        ecs.advance(Duration.ofMinutes(1));
        return MINIMAL.deepCopy();
    }

    @Override
    public List<String> resetUnits() {
        return Stream.concat(ServiceProperties.updatable(MINIMAL).stream().map(Property::path), Stream.of("Tags"))
                .filter(path -> !testedApart().contains(path))
                .toList();
    }

    @Override
    public Set<String> testedApart() {
        return Set.of(
                "LaunchType",
                "DeploymentController",
                "ForceNewDeployment",
                "Convergence",
                "PreDeployTask",
                "LoadBalancers[].LoadBalancerName");
    }

    @Override
    public ObjectNode first() {
        return FIRST;
    }

    @Override
    public ObjectNode second() {
        return SECOND;
    }

    @Override
    public Set<String> needed() {
        return Set.of(
                "CapacityProviderStrategy[].CapacityProvider",
                "DeploymentConfiguration.LifecycleHooks[].HookTargetArn",
                "DeploymentConfiguration.EarlySuccessCriteria.Enable",
                "DeploymentConfiguration.EarlySuccessCriteria.HealthyPercent",
                "DeploymentConfiguration.EarlySuccessCriteria.SourceServiceRevisionCleanup",
                "ServiceConnectConfiguration.LogConfiguration.LogDriver",
                "ServiceConnectConfiguration.ContainerConfigurations[].LogLevel",
                "LoadBalancers[].TargetGroupArn",
                "NetworkConfiguration.AwsvpcConfiguration",
                "NetworkConfiguration.AwsvpcConfiguration.Subnets",
                "Tags[].Key");
    }

    @Override
    public Set<String> constant() {
        return Set.of("VolumeConfigurations[].ManagedEBSVolume.TagSpecifications[].ResourceType");
    }

    @Override
    public ObjectNode madeValid(ObjectNode template) {
        ObjectNode valid = MINIMAL.deepCopy().setAll(template.deepCopy());
        if (valid.get("DeploymentConfiguration") instanceof ObjectNode rollout) {
            if (rollout.has("LinearConfiguration")) {
                rollout.put("Strategy", "LINEAR").remove("CanaryConfiguration");
            } else if (rollout.has("CanaryConfiguration")) {
                rollout.put("Strategy", "CANARY");
            }
            if (!rollout.path("Strategy").asText("ROLLING").equals("ROLLING")) {
                rollout.remove("EarlySuccessCriteria");
            } else if (rollout.has("EarlySuccessCriteria")) {
                // ECS refuses a HealthyPercent below this, whose default is 100.
                rollout.put("MinimumHealthyPercent", 50);
            }
        }
        if (valid.has("PlatformVersion")) {
            valid.remove(List.of("PlacementConstraints", "PlacementStrategies"));
            valid.setAll(props("{CapacityProviderStrategy: [{CapacityProvider: 'FARGATE'}]}"));
        }
        removeConflictingMembers(valid);
        if (rulesOutRebalancing(valid)) {
            valid.remove("AvailabilityZoneRebalancing");
        }
        return valid.removeNulls();
    }

    @Override
    public JsonNode describe(Account ecs) {
        return ecs.call("DescribeServices", props("{cluster: 'prod', services: ['web'], include: ['TAGS']}"))
                .at("/services/0");
    }

    @Override
    public ObjectNode state(Account ecs) {
        ObjectNode state = (ObjectNode) describe(ecs);
        for (JsonNode deployment : state.get("deployments")) {
            if (deployment.get("status").asText().equals("PRIMARY")) {
                state.setAll(revisionOf(ecs, state, deployment));
            }
        }
        state.set("tags", EcsJson.usersTagsOf(state));
        OFF.forEachEntry((path, off) -> {
            if (!Json.has(state, path)) {
                Json.put(state, path, off);
            }
        });
        spellOutDefaults(state);
        return state.without(NOT_SETTINGS);
    }

    @Override
    public List<String> exceptions(List<ObjectNode> history) {
        ObjectNode last = history.get(history.size() - 1);
        List<String> fields = new ArrayList<>();
        if (!last.has("DesiredCount") && history.stream().anyMatch(template -> template.has("DesiredCount"))) {
            fields.add("desiredCount");
        }
        if (!last.has("AvailabilityZoneRebalancing")
                && history.stream().anyMatch(ServicePropertySamples::rulesOutRebalancing)) {
            fields.add("availabilityZoneRebalancing");
        }
        return fields;
    }

    /** ECS shows these defaults only if they were sent, and an update that only spells one out sends nothing. */
    private static void spellOutDefaults(ObjectNode state) {
        for (JsonNode hook : state.at("/deploymentConfiguration/lifecycleHooks")) {
            props("{action: 'ROLLBACK', timeoutInMinutes: 1440}")
                    .forEachEntry(((ObjectNode) hook).withObjectProperty("timeoutConfiguration")::putIfAbsent);
        }
        if (state.at("/serviceConnectConfiguration/accessLogConfiguration") instanceof ObjectNode log) {
            log.putIfAbsent("includeQueryParameters", TextNode.valueOf("DISABLED"));
        }
    }

    private static ObjectNode revisionOf(Account ecs, JsonNode service, JsonNode deployment) {
        String number = deployment.get("id").asText().replace("ecs-svc/", "");
        ObjectNode request = Json.object();
        service.get("currentServiceRevisions")
                .valueStream()
                .map(revision -> revision.get("arn"))
                .filter(arn -> arn.asText().endsWith(number))
                .forEach(request.putArray("serviceRevisionArns")::add);
        return ((ObjectNode) ecs.call("DescribeServiceRevisions", request).at("/serviceRevisions/0"))
                .retain(
                        "serviceConnectConfiguration",
                        "volumeConfigurations",
                        "vpcLatticeConfigurations",
                        "gatewayConnectors",
                        "monitoring");
    }

    /** The samples have every member, and ECS refuses some of them together. */
    private static void removeConflictingMembers(ObjectNode template) {
        if (template.at("/LoadBalancers/0") instanceof ObjectNode balancer) {
            balancer.remove("LoadBalancerName");
        }
        if (template.at("/PlacementConstraints/0") instanceof ObjectNode constraint
                && constraint.path("Type").asText().equals("distinctInstance")) {
            constraint.remove("Expression");
        }
        if (template.at("/PlacementStrategies/0") instanceof ObjectNode strategy && !strategy.has("Field")) {
            strategy.put("Type", "random");
        }
    }

    private static boolean rulesOutRebalancing(JsonNode template) {
        return template.at("/DeploymentConfiguration/MaximumPercent").asInt() == 100
                || template.at("/PlacementConstraints/0/Expression").asText().contains("availability-zone");
    }

    private static ObjectNode sample(String text) {
        return props(text.replace("GROUP", "ARN:elasticloadbalancing:HERE:targetgroup")
                .replace("RULE", "ARN:elasticloadbalancing:HERE:listener-rule")
                .replace("ROLE", "ARN:iam::123456789012:role")
                .replace("ARN", "arn:aws")
                .replace("HERE", "us-east-1:123456789012"));
    }
}
