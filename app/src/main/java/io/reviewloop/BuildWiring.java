package io.reviewloop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.host.DataFolder;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Machine;
import io.reviewloop.workspace.Verifier;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/** Makes what checks a fix and runs a repository's commands. */
@Configuration(proxyBeanMethods = false)
class BuildWiring {
    @Bean
    Builds builds(Settings settings, DataFolder folder, ConfigurableEnvironment environment) {
        return buildsIn(folder.path(), settings, environment);
    }

    static Builds buildsIn(Path folder, Settings settings, ConfigurableEnvironment environment) {
        Path home = Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        var machine = new Machine(
                System.getenv(),
                home.isAbsolute() ? home.normalize() : Path.of("/"),
                folder,
                Stream.of(
                                SettingSources.files(environment).stream(),
                                settings.github().tokenPath().stream(),
                                settings.github().app().keyFile().stream())
                        .flatMap(files -> files)
                        .toList());
        return new Builds(
                machine, settings.verify()::policyFor, settings.verify().policies());
    }

    @Bean
    DiffCheck diffCheck(ServiceSecrets secrets) {
        return new DiffCheck(secrets::values);
    }

    @Bean
    Verifier verifier(Builds builds, DiffCheck check, ServiceSecrets secrets) {
        return new Verifier(builds, check::objectionTo, secrets::values);
    }
}
