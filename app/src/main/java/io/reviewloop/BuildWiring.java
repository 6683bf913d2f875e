package io.reviewloop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.config.VerifySettings;
import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.host.DataFolder;
import io.reviewloop.model.VerificationPlan.Confinement;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Cgroups;
import io.reviewloop.workspace.HostBuildAnswer;
import io.reviewloop.workspace.Machine;
import io.reviewloop.workspace.Verifier;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/** Makes what checks a fix and runs a repository's commands. */
@Configuration(proxyBeanMethods = false)
class BuildWiring {
    private static final String MODE = "reviewloop.verify.mode";

    @Bean
    Machine machine(Settings settings, DataFolder folder, ConfigurableEnvironment environment) {
        return machineWith(
                folder.path(), settings, environment, Cgroups.ofThisProcess().orElse(null));
    }

    @Bean
    Builds builds(
            Machine machine,
            Settings settings,
            ConfigurableEnvironment environment,
            ObjectProvider<Operator> operator) {
        Builds builds = buildsOn(machine, settings, environment);
        if (builds.generalPlacement().confinement() == Confinement.UNAVAILABLE
                && settings.verify().network()
                && !SettingSources.isGiven(environment, MODE)) {
            operator.ifAvailable(person -> new HostBuildAnswer(settings.dataFolder())
                    .askOnce(String.join(" ", builds.obstacles()), person::ask));
        }
        return builds;
    }

    /** For a command that runs without the service, and keeps its files in {@code folder}. */
    static Machine machineWith(Path folder, Settings settings, ConfigurableEnvironment environment) {
        return machineWith(folder, settings, environment, null);
    }

    private static Machine machineWith(
            Path folder, Settings settings, ConfigurableEnvironment environment, @Nullable Cgroups cgroups) {
        Path home = Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        return new Machine(
                System.getenv(),
                home.isAbsolute() ? home.normalize() : Path.of("/"),
                folder,
                Stream.of(
                                Stream.of(settings.dataFolder()),
                                SettingSources.files(environment).stream(),
                                settings.github().tokenPath().stream(),
                                settings.github().app().keyFile().stream())
                        .flatMap(files -> files)
                        .toList(),
                cgroups);
    }

    /** A mode in the settings comes before the answer that the operator gave in a terminal. */
    static Builds buildsOn(Machine machine, Settings settings, ConfigurableEnvironment environment) {
        VerifySettings verify = settings.verify();
        boolean modeIsGiven = SettingSources.isGiven(environment, MODE);
        var answer = new HostBuildAnswer(settings.dataFolder());
        return new Builds(
                machine,
                verify::policyFor,
                verify.policies(),
                repository -> !modeIsGiven && !verify.hasProfileWithMode(repository) && answer.isYes(),
                verify.cacheSize().toBytes());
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
