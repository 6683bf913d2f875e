package io.reviewloop.testing;

import io.reviewloop.loop.CommitStatusSetting;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Lets a test switch the commit status on without restarting the service. */
final class CommitStatusSwitch implements BeanPostProcessor {
    volatile boolean on;

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof CommitStatusSetting setting ? (CommitStatusSetting) () -> on || setting.enabled() : bean;
    }
}
