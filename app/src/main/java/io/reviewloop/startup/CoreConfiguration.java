package io.reviewloop.startup;

import io.reviewloop.access.OperatorToken;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.ListenAddress;
import io.reviewloop.platform.LoopLinks;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.secrets.SecretDetector;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.workspace.confinement.DelegatedCgroup;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates the core beans from the settings, so that those classes need not depend on Spring's configuration. */
@Configuration(proxyBeanMethods = false)
@Import(SettingsRegistrar.class)
public class CoreConfiguration {
    private static final String API_TOKEN_VARIABLE = "REVIEWLOOP_API_TOKEN";

    @Bean
    Settings settings(StartupResources resources) {
        return resources.settings();
    }

    @Bean
    Clock systemClock() {
        return Clock.systemUTC();
    }

    /** {@link StartupResources} closes the pool and the database, and only then releases the folder. */
    @Bean(destroyMethod = "")
    DataFolder dataFolder(StartupResources resources) {
        return resources.folder();
    }

    @Bean(destroyMethod = "")
    JdbcConnectionDetails database(StartupResources resources) {
        return resources.database();
    }

    /** The database is migrated only now, so that a start that has already failed on a setting leaves it alone. */
    @Bean(destroyMethod = "")
    DataSource dataSource(StartupResources resources) {
        return resources.pool().migrated();
    }

    @Bean
    TransactionTemplate transactions(PlatformTransactionManager manager) {
        return new TransactionTemplate(manager);
    }

    @Bean
    OperatorToken operatorToken(Environment environment, DataFolder folder) {
        String configuredToken = environment.getProperty(API_TOKEN_VARIABLE, "").strip();
        if (configuredToken.matches(SecretDetector.API_TOKEN_SHAPE)) {
            throw Problem.invalid(
                    "%s holds a named token, as the command line uses. Here it would become the operator's token, which may do everything and cannot be revoked. Unset the variable for serve, or set it to a secret of the service's own."
                            .formatted(API_TOKEN_VARIABLE));
        }
        return configuredToken.isEmpty()
                ? new OperatorToken(folder.readOrCreateSecret("api-token"), "the file api-token in the data folder")
                : new OperatorToken(configuredToken, API_TOKEN_VARIABLE);
    }

    @Bean
    LoopLinks links(Settings settings, Environment environment) {
        // Reading the TLS settings is slow, so do it once. The port is known only after the server has started.
        String baseWithoutPort = ListenAddress.withoutPort(environment, "localhost");
        return new LoopLinks(
                () -> settings.linkBase().orElseGet(() -> baseWithoutPort + ListenAddress.port(environment)));
    }

    @Bean
    GitMirrorManager mirrors(Settings settings, DataFolder folder, GitHubClientRegistry githubs) throws IOException {
        return new GitMirrorManager(folder.path(), settings.github().web(), githubs::gitToken);
    }

    @Bean
    HostMachine machine(Settings settings, DataFolder folder, ConfigurableEnvironment environment) {
        DelegatedCgroup cgroups = DelegatedCgroup.ofThisProcess().orElse(null);
        return createMachine(folder.path(), settings, environment, cgroups);
    }

    /** For a command that runs without the service, and keeps its files in {@code folder}. */
    public static HostMachine createMachine(Path folder, Settings settings, ConfigurableEnvironment environment) {
        return createMachine(folder, settings, environment, null);
    }

    private static HostMachine createMachine(
            Path folder, Settings settings, ConfigurableEnvironment environment, @Nullable DelegatedCgroup cgroups) {
        Path home = Path.of(Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        List<Path> hidden = new ArrayList<>(List.of(settings.dataFolder()));
        hidden.addAll(SettingSources.files(environment));
        settings.github().tokenPath().ifPresent(hidden::add);
        settings.github().app().keyFile().ifPresent(hidden::add);
        return new HostMachine(
                System.getenv(),
                home.isAbsolute() ? home.normalize() : Path.of("/"),
                folder,
                List.copyOf(hidden),
                cgroups);
    }
}
