package steady.ecs.cluster;

import steady.ecs.provider.handler.SampleRead;
import steady.ecs.provider.handler.WarmUpContract;

class ClusterWarmUpTest extends WarmUpContract {
    @Override
    protected EntryPoint entryPoint() {
        return new EntryPoint();
    }

    @Override
    protected SampleRead sample() {
        return ReadHandler.SAMPLE;
    }
}
