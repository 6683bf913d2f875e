package io.reviewloop.github.auth;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubHost;

/** Supplies a user's token. With an App configured, it is used only for owners that have not installed the App. */
public record UserTokenSource(UserCredential credential, GitHubHost host, boolean appConfigured)
        implements BearerTokenSource {
    @Override
    public String token() {
        if (appConfigured && !credential.isPresent()) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    "The GitHub App is not installed for this repository's owner. Install it there and wait a minute, or add a user token as a fallback. "
                            + credential.missingMessage());
        }
        return credential.token();
    }

    @Override
    public void invalidate(String token) {
        credential.invalidate();
    }

    @Override
    public String unauthorizedMessage() {
        return "GitHub rejected the token (401): it is wrong, expired, revoked or not for %s. %s"
                .formatted(host.web().getAuthority(), credential.remedy());
    }

    @Override
    public String forbiddenRemedy() {
        return "Give the token read and write access to the repository's Contents and Pull requests (for a classic token, the repo scope).";
    }
}
