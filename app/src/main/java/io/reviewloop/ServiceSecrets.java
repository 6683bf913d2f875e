package io.reviewloop;

import io.reviewloop.facade.ApiToken;
import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.stereotype.Component;

/** The values that the service holds in trust, which no fix may add and no build's log may show. */
@Component
record ServiceSecrets(
        ConfigurableEnvironment environment,
        Credential credential,
        GitHubs githubs,
        ApiToken apiToken,
        JdbcConnectionDetails database) {
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i).*(token|secret|password|passwd|(api|access|private|secret)[-_.]?key)|reviewloop[._]notify[._].*url");
    private static final Pattern VARIABLE_LIST = Pattern.compile("(?i)reviewloop[._].*env([\\[_]\\d+[]_]?)?");

    /** Anything shorter may be an ordinary word, such as the password "postgres". */
    private static final int SHORTEST = 12;

    List<String> values() {
        Stream<@Nullable String> held = Stream.of(gitHubToken(), apiToken.value(), database.getPassword());
        return Stream.of(held.filter(Objects::nonNull), githubs.installationTokens().stream(), configured())
                .flatMap(values -> values)
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST)
                .distinct()
                .toList();
    }

    /** A token that is missing or malformed must not keep the record from being written. */
    private @Nullable String gitHubToken() {
        try {
            return credential.token();
        } catch (GitHubException unusable) {
            return null;
        }
    }

    /** From the arguments, the environment and the files alike. */
    private Stream<String> configured() {
        return environment.getPropertySources().stream()
                .flatMap(source -> source instanceof EnumerablePropertySource<?> listed
                        ? Stream.of(listed.getPropertyNames())
                                .flatMap(name -> secretsIn(name, String.valueOf(listed.getProperty(name))))
                        : Stream.empty());
    }

    private Stream<String> secretsIn(String name, String value) {
        if (VARIABLE_LIST.matcher(name).matches()) {
            return Stream.of(value.split(",", -1))
                    .map(entry -> entry.split("=", 2))
                    .filter(entry -> entry.length == 2)
                    .flatMap(entry -> secretsIn(entry[0].strip(), entry[1]));
        }
        return SECRET_NAME.matcher(name).matches() ? Stream.of(environment.resolvePlaceholders(value)) : Stream.empty();
    }
}
