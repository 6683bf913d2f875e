package io.reviewloop.github.auth;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.TextDecoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Caches a user's token until GitHub rejects it, so one in a file or the GitHub CLI is replaced without a restart. */
public final class UserCredential {
    private final Supplier<Optional<String>> source;
    private final String missingMessage;
    private final String remedy;
    private volatile @Nullable String token;

    /** Uses {@code GITHUB_TOKEN}, then {@code GH_TOKEN}, then the GitHub CLI's token. */
    public UserCredential(Function<String, @Nullable String> environment, Supplier<Optional<String>> cli) {
        Optional<String> variable = Stream.of("GITHUB_TOKEN", "GH_TOKEN")
                .filter(name -> !requireNonNullElse(environment.apply(name), "").isBlank())
                .findFirst();
        this.source = () -> variable.map(environment).or(cli);
        this.missingMessage = "There is no GitHub token.";
        this.remedy = variable.map("Set %s to a valid token, and restart."::formatted)
                .orElse("Set GITHUB_TOKEN and start the service again, or sign in with `gh auth login`.");
    }

    public UserCredential(Path file) {
        this.source = () -> read(file);
        this.missingMessage = "There is no GitHub token: its file is missing, empty, or cannot be read as UTF-8.";
        this.remedy =
                "Put a valid token, and nothing else, into the file that reviewloop.github.token-file names; no restart is needed.";
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(TextDecoder.read(file)).filter(text -> !text.isBlank());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public boolean isPresent() {
        return token != null || source.get().isPresent();
    }

    public String missingMessage() {
        return missingMessage + " " + remedy;
    }

    public String token() {
        String known = token;
        if (known != null) {
            return known;
        }
        String found = source.get()
                .orElseThrow(() -> new GitHubException(GitHubException.Kind.UNAUTHORIZED, missingMessage()))
                .strip();
        // The HTTP client would also reject such a token, but would include it in the error message.
        if (!found.matches("[!-~]+")) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    "The GitHub token contains a space or another invalid character. " + remedy);
        }
        token = found;
        return found;
    }

    String remedy() {
        return remedy;
    }

    public void invalidate() {
        token = null;
    }
}
