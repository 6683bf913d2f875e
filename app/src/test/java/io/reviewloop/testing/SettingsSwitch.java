package io.reviewloop.testing;

import io.reviewloop.startup.Settings;
import io.reviewloop.startup.SettingsReader;
import io.reviewloop.worker.command.CommandWorker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.HotSwappableTargetSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Puts some of the service's beans behind proxies, so that a test can change their settings without a restart. */
final class SettingsSwitch implements BeanPostProcessor {
    private static final Set<String> SETTING_BEANS = Set.of("limits", "commitStatusSetting", "declineChecks");

    private final Map<String, Object> originals = new HashMap<>();
    private final Map<String, HotSwappableTargetSource> targets = new HashMap<>();

    /** Of the workers it wraps only the tests' default, because the service recognises some others by their class. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!SETTING_BEANS.contains(name) && !(bean instanceof CommandWorker)) {
            return bean;
        }
        originals.put(name, bean);
        targets.put(name, new HotSwappableTargetSource(bean));
        var proxy = new ProxyFactory(ClassUtils.getAllInterfaces(bean));
        proxy.setTargetSource(targets.get(name));
        return proxy.getProxy();
    }

    /** Replaces the beans with ones that have these settings on top of those that the service started with. */
    void change(ConfigurableApplicationContext service, List<String> changes) {
        Settings settings = read(service, changes);
        targets.get("limits").swap(SingletonSupplier.of(settings.limits()));
        targets.get("commitStatusSetting").swap(settings.status());
        targets.get("declineChecks").swap(SingletonSupplier.of(settings.worker().declineChecks()));
        if (targets.containsKey("worker")) {
            var beans = new DefaultListableBeanFactory(service.getBeanFactory());
            beans.registerSingleton("workerSettings", settings.worker());
            beans.registerBeanDefinition("worker", service.getBeanFactory().getBeanDefinition("worker"));
            targets.get("worker").swap(beans.getBean("worker"));
        }
    }

    private static Settings read(ConfigurableApplicationContext service, List<String> changes) {
        var environment = new StandardEnvironment();
        environment.merge(service.getEnvironment());
        String[] arguments = changes.stream().map("--"::concat).toArray(String[]::new);
        environment.getPropertySources().addFirst(new SimpleCommandLinePropertySource("changed", arguments));
        ConfigurationPropertySources.attach(environment);
        return SettingsReader.read(environment);
    }

    void reset() {
        originals.forEach((name, bean) -> targets.get(name).swap(bean));
    }
}
