package steady.ecs.service;

import steady.ecs.provider.handler.SampleRead;
import steady.ecs.provider.handler.WarmUpContract;

class ServiceWarmUpTest extends WarmUpContract {
    @Override
    protected EntryPoint entryPoint() {
        return new EntryPoint();
    }

    @Override
    protected SampleRead sample() {
        return ReadHandler.SAMPLE;
    }
}
