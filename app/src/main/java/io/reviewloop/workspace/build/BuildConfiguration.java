package io.reviewloop.workspace.build;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.OperatorPrompt;
import io.reviewloop.platform.secrets.KnownSecrets;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.workspace.build.VerificationPlan.Confinement;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.HostBuildConsent;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import java.nio.file.Path;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/** Creates the beans that verify a fix and run a repository's commands. */
@Configuration(proxyBeanMethods = false)
public class BuildConfiguration {
    private static final String MODE_SETTING = "reviewloop.verify.mode";

    @Bean
    BuildLauncher builds(
            HostMachine machine,
            VerifySettings verify,
            DataFolder folder,
            ConfigurableEnvironment environment,
            ObjectProvider<OperatorPrompt> operator) {
        BuildLauncher builds = createBuilds(machine, verify, folder.path(), environment);
        if (builds.defaultPlacement().confinement() == Confinement.UNAVAILABLE
                && verify.network()
                && !SettingSources.isExplicitlySet(environment, MODE_SETTING)) {
            operator.ifAvailable(person -> new HostBuildConsent(folder.path())
                    .askOnce(String.join(" ", builds.confinementProblems()), person::ask));
        }
        return builds;
    }

    /** A verify mode in the settings overrides the answer that the operator once gave in a terminal. */
    public static BuildLauncher createBuilds(
            HostMachine machine, VerifySettings verify, Path dataFolder, ConfigurableEnvironment environment) {

        boolean modeIsConfigured = SettingSources.isExplicitlySet(environment, MODE_SETTING);
        var answer = new HostBuildConsent(dataFolder);
        return new BuildLauncher(
                machine,
                verify::policyFor,
                verify.policies(),
                repository -> !modeIsConfigured && !verify.hasProfileWithMode(repository) && answer.isGiven(),
                verify.cacheSize().toBytes());
    }

    @Bean
    DiffCheck diffCheck(KnownSecrets secrets) {
        return new DiffCheck(secrets::values);
    }

    @Bean
    BuildVerifier verifier(BuildLauncher builds, KnownSecrets secrets) {
        return new BuildVerifier(builds, secrets::values);
    }
}
