package steady.ecs.cluster;

import static steady.ecs.provider.testing.ResourceDriver.props;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.Handlers;
import steady.ecs.provider.testing.PropertySamples;
import steady.ecs.simulator.Account;

/** A cluster with every property. */
final class ClusterPropertySamples implements PropertySamples {
    private static final ObjectNode FIRST = props("""
            {CapacityProviders: ['FARGATE', 'FARGATE_SPOT', 'pool'], OnDelete: 'DRAIN', Tags: [{Key: 'team', Value: 'one'}],
             DefaultCapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Base: 1, Weight: 2}],
             ClusterSettings: [{Name: 'containerInsights', Value: 'enhanced'}],
             ServiceConnectDefaults: {Namespace: 'arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-1'},
             Configuration: {
               ExecuteCommandConfiguration: {KmsKeyId: 'exec-1', Logging: 'OVERRIDE', LogConfiguration: {
                 CloudWatchEncryptionEnabled: true, CloudWatchLogGroupName: 'one', S3BucketName: 'one',
                 S3EncryptionEnabled: true, S3KeyPrefix: 'one/'}},
               ManagedStorageConfiguration: {KmsKeyId: 'ebs-1',
                 FargateEphemeralStorageKmsKeyId: 'arn:aws:kms:us-east-1:123456789012:key/one'}}}""");

    private static final ObjectNode SECOND = props("""
            {CapacityProviders: ['FARGATE_SPOT', 'FARGATE'], OnDelete: 'WAIT', Tags: [{Key: 'owner', Value: 'two'}],
             DefaultCapacityProviderStrategy: [{CapacityProvider: 'FARGATE_SPOT', Base: 0, Weight: 0}],
             ClusterSettings: [{Name: 'containerInsights', Value: 'disabled'}],
             ServiceConnectDefaults: {Namespace: 'arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-2'},
             Configuration: {
               ExecuteCommandConfiguration: {KmsKeyId: 'exec-2', Logging: 'NONE', LogConfiguration: {
                 CloudWatchEncryptionEnabled: false, CloudWatchLogGroupName: 'two', S3BucketName: 'two',
                 S3EncryptionEnabled: false, S3KeyPrefix: 'two/'}},
               ManagedStorageConfiguration: {KmsKeyId: 'ebs-2',
                 FargateEphemeralStorageKmsKeyId: 'arn:aws:kms:us-east-1:123456789012:key/two'}}}""");

    @Override
    public Handlers handlers() {
        return ClusterFixture.HANDLERS;
    }

    /** The account's default is neither sample, so a reset to a fixed value would show. */
    @Override
    public ObjectNode prepare(Account ecs) {
        ecs.addCapacityProvider("pool", false);
        ecs.setContainerInsightsDefault("enabled");
        return props("{ClusterName: 'prod'}");
    }

    @Override
    public List<String> resetUnits() {
        return Stream.concat(ClusterModel.UPDATABLE.stream().map(Property::path), Stream.of("Tags", "OnDelete"))
                .toList();
    }

    @Override
    public Set<String> testedApart() {
        return Set.of();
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
                "ClusterSettings[].Name",
                "ClusterSettings[].Value",
                "DefaultCapacityProviderStrategy[].CapacityProvider",
                "Tags[].Key");
    }

    @Override
    public Set<String> constant() {
        return Set.of("ClusterSettings[].Name");
    }

    @Override
    public ObjectNode madeValid(ObjectNode template) {
        ObjectNode valid = template.deepCopy();
        if (valid.has("DefaultCapacityProviderStrategy")) {
            valid.putIfAbsent("CapacityProviders", SECOND.get("CapacityProviders"));
        }
        return valid;
    }

    @Override
    public JsonNode describe(Account ecs) {
        return ClusterFixture.describe(ecs, "prod");
    }

    @Override
    public ObjectNode state(Account ecs) {
        ObjectNode state = (ObjectNode) describe(ecs);
        state.put("onDelete", EcsJson.tagsOf(state).getOrDefault("steady:on-delete", "WAIT"));
        state.set("tags", EcsJson.usersTagsOf(state));
        state.withObjectProperty("configuration")
                .putIfAbsent("executeCommandConfiguration", props("{logging: 'DEFAULT'}"));
        // A namespace that has been replaced stays in the list, and one that is attached again gets a new id.
        state.withArrayProperty("attachments")
                .removeIf(each -> each.path("status").asText().equals("DELETED"))
                .forEach(each -> ((ObjectNode) each).remove("id"));
        return state.without("attachmentsStatus");
    }

    @Override
    public List<String> exceptions(List<ObjectNode> history) {
        return List.of();
    }
}
