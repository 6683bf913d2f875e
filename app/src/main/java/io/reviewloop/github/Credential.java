package io.reviewloop.github;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The GitHub token: {@code GITHUB_TOKEN}, else {@code GH_TOKEN}, else the GitHub CLI's. */
public final class Credential {
    public static final String MISSING =
            "There is no GitHub token. Set GITHUB_TOKEN and start the service again, or sign in with `gh auth login`.";

    private final Supplier<Optional<String>> source;
    private volatile @Nullable String token;

    /** {@code cli} is asked last, and again whenever GitHub turns its token down. */
    public Credential(Function<String, @Nullable String> environment, Supplier<Optional<String>> cli) {
        this.source = () -> Stream.of("GITHUB_TOKEN", "GH_TOKEN")
                .map(environment)
                .filter(value -> value != null && !value.isBlank())
                .findFirst()
                .or(cli)
                .map(String::strip);
    }

    public boolean isPresent() {
        return token != null || source.get().isPresent();
    }

    public String token() {
        String known = token;
        if (known != null) {
            return known;
        }
        String found = source.get().orElseThrow(() -> new GitHubException(GitHubException.Kind.UNAUTHORIZED, MISSING));
        // The HTTP client would refuse it too, but with the token in its message.
        if (!found.matches("[!-~]+")) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    "The GitHub token holds a space or a character that no token has. Copy it into GITHUB_TOKEN again, and restart.");
        }
        token = found;
        return found;
    }

    void forget() {
        token = null;
    }
}
