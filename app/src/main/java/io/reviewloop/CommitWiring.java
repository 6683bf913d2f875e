package io.reviewloop;

import io.reviewloop.config.CommitSettings;
import io.reviewloop.config.Settings;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubs;
import io.reviewloop.text.CommitStyle;
import io.reviewloop.workspace.Committer;
import io.reviewloop.workspace.SigningKey;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Makes what words and signs our commits. */
@Configuration(proxyBeanMethods = false)
class CommitWiring {
    @Bean
    CommitStyle commitStyle(Settings settings) {
        return settings.commit().style();
    }

    @Bean
    Committer committer(Settings settings, GitHubs githubs, Environment environment) throws IOException {
        CommitSettings commit = settings.commit();
        var committer = new Committer(
                owner -> author(commit.author(), githubs.of(owner)),
                commit.signOff(),
                key(commit.signing(), environment));
        committer.tryKey();
        return committer;
    }

    /** What is not set is that of the credential's account. */
    private static Committer.Author author(CommitSettings.Author set, GitHub github) {
        return new Committer.Author(
                set.name().isEmpty() ? github.login() : set.name(),
                set.email().isEmpty() ? github.host().noReplyAddress(github.login()) : set.email());
    }

    private static @Nullable SigningKey key(CommitSettings.Signing signing, Environment environment) {
        Map<String, String> variables = SigningKey.VARIABLES.stream()
                .filter(environment::containsProperty)
                .collect(Collectors.toMap(name -> name, environment::getRequiredProperty));
        if (!signing.sshKey().isEmpty()) {
            return new SigningKey(SigningKey.Format.SSH, signing.sshKeyFile().toString(), variables);
        }
        return signing.openpgpKey().isEmpty()
                ? null
                : new SigningKey(SigningKey.Format.OPENPGP, signing.openpgpKey(), variables);
    }
}
