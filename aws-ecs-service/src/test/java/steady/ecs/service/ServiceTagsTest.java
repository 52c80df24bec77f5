package steady.ecs.service;

import steady.ecs.provider.testing.TagContract;

class ServiceTagsTest extends TagContract {
    ServiceTagsTest() {
        super(new ServicePropertySamples(), "{HealthCheckGracePeriodSeconds: 60}");
    }
}
