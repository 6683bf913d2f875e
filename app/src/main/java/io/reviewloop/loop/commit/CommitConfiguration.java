package io.reviewloop.loop.commit;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.SigningKey;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
public class CommitConfiguration {
    @Bean
    CommitStyle commitStyle(CommitSettings settings) {
        return settings.style();
    }

    @Bean
    public Committer committer(CommitSettings settings, GitHubClientRegistry githubs, Environment environment)
            throws IOException {
        var committer = new Committer(
                owner -> author(settings.author(), githubs.clientFor(owner)),
                settings.signOff(),
                signingKey(settings.signing(), environment));
        committer.verifySigningKey();
        return committer;
    }

    /** A name or address that is not configured defaults to that of the credential's GitHub account. */
    private static Committer.Author author(CommitSettings.Author configured, GitHubClient github) {
        return new Committer.Author(
                configured.name().isEmpty() ? github.login() : configured.name(),
                configured.email().isEmpty() ? github.host().noReplyAddress(github.login()) : configured.email());
    }

    private static @Nullable SigningKey signingKey(CommitSettings.Signing signing, Environment environment) {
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
