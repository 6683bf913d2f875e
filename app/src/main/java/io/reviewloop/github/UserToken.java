package io.reviewloop.github;

/** A user's token. With {@code besideApp}, it serves only the owners that have not installed the App. */
record UserToken(Credential credential, GitHubHost host, boolean besideApp) implements Bearer {
    @Override
    public String token() {
        if (besideApp && !credential.isPresent()) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    "The GitHub App is not installed for this repository's owner. Install it there and allow a minute, or add a token to fall back on. "
                            + credential.missing());
        }
        return credential.token();
    }

    @Override
    public void forget(String token) {
        credential.forget();
    }

    @Override
    public String whenRejected() {
        return "GitHub rejected the token (401): it is wrong, expired, revoked or not for %s. %s"
                .formatted(host.web().getAuthority(), credential.remedy());
    }

    @Override
    public String whenRefused() {
        return "Give the token read and write access to the repository's Contents and Pull requests (for a classic token, the repo scope).";
    }
}
