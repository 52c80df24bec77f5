package steady.ecs.cluster;

import steady.ecs.provider.testing.TagContract;

class ClusterTagsTest extends TagContract {
    ClusterTagsTest() {
        super(new ClusterPropertySamples(), "{ClusterSettings: [{Name: 'containerInsights', Value: 'enhanced'}]}");
    }
}
