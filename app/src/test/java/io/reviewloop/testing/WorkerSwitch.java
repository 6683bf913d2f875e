package io.reviewloop.testing;

import io.reviewloop.startup.SettingsReader;
import io.reviewloop.worker.DeclineChecks;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.command.CommandWorker;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.HotSwappableTargetSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Puts the service's worker behind a proxy, so that a test can change the worker's settings without a restart. */
final class WorkerSwitch implements BeanPostProcessor {
    private Object original;
    private HotSwappableTargetSource current;
    private volatile DeclineChecks changedChecks;

    /** Wraps only the tests' default worker, because the service recognises some of the others by their class. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (name.equals("declineChecks")) {
            Supplier<?> checks = (Supplier<?>) bean;
            return (Supplier<?>) () -> changedChecks == null ? checks.get() : changedChecks;
        }
        if (!(bean instanceof CommandWorker)) {
            return bean;
        }
        original = bean;
        current = new HotSwappableTargetSource(bean);
        return ProxyFactory.getProxy(Worker.class, current);
    }

    /** Creates another worker from the service's own bean definition, with these settings on top of the others. */
    void change(ConfigurableApplicationContext service, String... settings) {
        var environment = new StandardEnvironment();
        environment.merge(service.getEnvironment());
        environment
                .getPropertySources()
                .addFirst(new SimpleCommandLinePropertySource(
                        "changed", Stream.of(settings).map("--"::concat).toArray(String[]::new)));
        ConfigurationPropertySources.attach(environment);
        var beans = new DefaultListableBeanFactory(service.getBeanFactory());
        beans.registerSingleton(
                "workerSettings", SettingsReader.read(environment).worker());
        beans.registerBeanDefinition("worker", service.getBeanFactory().getBeanDefinition("worker"));
        changedChecks = beans.getBean(WorkerSettings.class).declineChecks();
        if (current != null) {
            current.swap(beans.getBean("worker"));
        }
    }

    void reset() {
        changedChecks = null;
        if (current != null) {
            current.swap(original);
        }
    }
}
