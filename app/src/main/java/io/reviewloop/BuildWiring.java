package io.reviewloop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.config.Settings;
import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.host.DataFolder;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Machine;
import io.reviewloop.workspace.Verifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.Resource;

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
                                settingsFiles(environment).stream(),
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

    /** They may hold tokens, and may lie in a folder that builds see, such as /opt. */
    static List<Path> settingsFiles(ConfigurableEnvironment environment) {
        return environment.getPropertySources().stream()
                .flatMap(BuildWiring::filesOf)
                .map(Path::toAbsolutePath)
                .distinct()
                .toList();
    }

    private static Stream<Path> filesOf(PropertySource<?> source) {
        if (source instanceof ConfigTreePropertySource tree) {
            return Stream.of(tree.getSource());
        }
        return source instanceof OriginTrackedMapPropertySource file
                ? Stream.of(file.getPropertyNames()).flatMap(name -> fileOf(file.getOrigin(name)).stream())
                : Stream.empty();
    }

    private static Optional<Path> fileOf(@Nullable Origin origin) {
        Resource resource = origin instanceof TextResourceOrigin text ? text.getResource() : null;
        try {
            return resource != null && resource.isFile()
                    ? Optional.of(resource.getFile().toPath())
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
