package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.guard.Gatekeeper;
import io.reviewloop.model.Problem;
import io.reviewloop.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.config.ConfigDataException;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.support.SpringApplicationJsonEnvironmentPostProcessor;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ClassPathResource;
import org.yaml.snakeyaml.error.YAMLException;

/** The worker that {@code serve} would pick, without the service. It leaves the data folder alone. */
public final class OfflineJudge {
    private OfflineJudge() {}

    public static Worker open(List<String> settings, Path folder) {
        Settings read = SettingsReader.read(environment(settings));
        Clock clock = Clock.systemUTC();
        return Workers.pick(
                read.worker(),
                System.getenv(),
                folder,
                clock,
                Gatekeeper.alone(read.guard().read(), clock));
    }

    /** The sources that Spring Boot would read, in its order. */
    static StandardEnvironment environment(List<String> settings) {
        var environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new SimpleCommandLinePropertySource(settings.toArray(String[]::new)));
        ConfigurationPropertySources.attach(environment);
        try {
            new SpringApplicationJsonEnvironmentPostProcessor()
                    .postProcessEnvironment(environment, ReviewLoop.application());
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
            new YamlPropertySourceLoader()
                    .load("defaults", new ClassPathResource("config/defaults.yml"))
                    .forEach(environment.getPropertySources()::addLast);
        } catch (IOException | ConfigDataException | YAMLException e) {
            throw Problem.invalid(
                    StartupFailures.explain(e).orElse("The settings file cannot be read: " + e.getMessage()));
        }
        return environment;
    }
}
