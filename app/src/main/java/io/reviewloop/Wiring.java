package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.facade.ApiToken;
import io.reviewloop.github.GitHubs;
import io.reviewloop.host.DataFolder;
import io.reviewloop.host.DatabaseServer;
import io.reviewloop.host.EmbeddedDatabase;
import io.reviewloop.host.OwnAddress;
import io.reviewloop.model.Links;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.workspace.Mirrors;
import java.io.IOException;
import java.time.Clock;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Makes the parts that need settings. Those parts know nothing of Spring's configuration. */
@Configuration(proxyBeanMethods = false)
class Wiring {
    private static final String API_TOKEN_VARIABLE = "REVIEWLOOP_API_TOKEN";

    @Bean
    Settings settings(ConfigurableEnvironment environment) {
        return SettingsReader.read(environment);
    }

    @Bean
    Policy.Limits limits(Settings settings) {
        return settings.limits();
    }

    @Bean
    Clock systemClock() {
        return Clock.systemUTC();
    }

    @Bean
    DataFolder dataFolder(Settings settings) {
        return DataFolder.open(settings.dataFolder());
    }

    @Bean
    JdbcConnectionDetails database(DataFolder folder, Environment environment) {
        return DatabaseServer.namedIn(environment).orElseGet(() -> EmbeddedDatabase.start(folder));
    }

    @Bean
    ApiToken apiToken(Environment environment, DataFolder folder) {
        String given = environment.getProperty(API_TOKEN_VARIABLE, "").strip();
        if (given.matches(NamedToken.SHAPE)) {
            throw Problem.invalid(
                    "%s holds a named token, as the command line uses. Here it would become the operator's token, which may do everything and cannot be revoked. Unset the variable for serve, or set it to a secret of the service's own."
                            .formatted(API_TOKEN_VARIABLE));
        }
        return given.isEmpty()
                ? new ApiToken(folder.secret("api-token"), "the file api-token in the data folder")
                : new ApiToken(given, API_TOKEN_VARIABLE);
    }

    @Bean
    Links links(Settings settings, Environment environment) {
        // Reading the TLS settings is too slow to do for each link, and the port is known only once the server runs.
        String start = OwnAddress.withoutPort(environment, "localhost");
        return new Links(() -> settings.linkBase().orElseGet(() -> start + OwnAddress.port(environment)));
    }

    @Bean
    Mirrors mirrors(Settings settings, DataFolder folder, GitHubs githubs) throws IOException {
        return new Mirrors(folder.path(), settings.github().web(), githubs::gitToken);
    }
}
