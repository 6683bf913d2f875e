package io.reviewloop.startup;

import io.reviewloop.access.OperatorToken;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.secrets.KnownSecrets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Collects the service's secret values, which a fix must not add and a build log must not show. */
@Component
record ServiceSecrets(
        ConfigurableEnvironment environment,
        UserCredential credential,
        GitHubClientRegistry githubs,
        OperatorToken operatorToken,
        JdbcConnectionDetails database)
        implements KnownSecrets {
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i).*(token|secret|password|passwd|(api|access|private|secret)[-_.]?key)|reviewloop[._]notify[._].*url");
    private static final Pattern VARIABLE_LIST = Pattern.compile("(?i)reviewloop[._].*env([\\[_]\\d+[]_]?)?");

    /** Every text that a worker writes is checked, and matching each property's name again would cost more than that. */
    private static final ConcurrentLruCache<String, Boolean> MAY_HOLD_SECRET = new ConcurrentLruCache<>(
            4096,
            name -> SECRET_NAME.matcher(name).matches()
                    || VARIABLE_LIST.matcher(name).matches());

    /** A shorter value may be an ordinary word, such as the password "postgres". */
    private static final int MIN_SECRET_LENGTH = 12;

    @Override
    public List<String> values() {
        Stream<@Nullable String> ownSecrets = Stream.of(gitHubToken(), operatorToken.value(), database.getPassword());
        return Stream.of(
                        ownSecrets.filter(Objects::nonNull), githubs.installationTokens().stream(), configuredSecrets())
                .flatMap(values -> values)
                .map(String::strip)
                .filter(value -> value.length() >= MIN_SECRET_LENGTH)
                .distinct()
                .toList();
    }

    /** Returns null for a missing or malformed token, which must not prevent the audit record from being written. */
    private @Nullable String gitHubToken() {
        try {
            return credential.token();
        } catch (GitHubException unusable) {
            return null;
        }
    }

    /** Finds secrets in all property sources: arguments, environment variables and settings files. */
    private Stream<String> configuredSecrets() {
        return environment.getPropertySources().stream()
                .flatMap(source -> source instanceof EnumerablePropertySource<?> enumerable
                        ? Stream.of(enumerable.getPropertyNames())
                                .filter(MAY_HOLD_SECRET::get)
                                .flatMap(name -> secretsIn(name, String.valueOf(enumerable.getProperty(name))))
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
