package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's token. It is looked for again whenever GitHub turns it down, so one in a file or in gh can be replaced. */
public final class Credential {
    private final Supplier<Optional<String>> source;
    private final String missing;
    private final String remedy;
    private volatile @Nullable String token;

    /** {@code GITHUB_TOKEN}, else {@code GH_TOKEN}, else the GitHub CLI's. */
    public Credential(Function<String, @Nullable String> environment, Supplier<Optional<String>> cli) {
        Optional<String> variable = Stream.of("GITHUB_TOKEN", "GH_TOKEN")
                .filter(name -> !requireNonNullElse(environment.apply(name), "").isBlank())
                .findFirst();
        this.source = () -> variable.map(environment).or(cli);
        this.missing = "There is no GitHub token.";
        this.remedy = variable.map("Set %s to a valid token, and restart."::formatted)
                .orElse("Set GITHUB_TOKEN and start the service again, or sign in with `gh auth login`.");
    }

    public Credential(Path file) {
        this.source = () -> read(file);
        this.missing = "There is no GitHub token: its file is missing, empty, or cannot be read as UTF-8.";
        this.remedy =
                "Put a valid token, and nothing else, into the file that reviewloop.github.token-file names; no restart is needed.";
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).replace("\uFEFF", "")).filter(text -> !text.isBlank());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public boolean isPresent() {
        return token != null || source.get().isPresent();
    }

    /** What to say when it is not present. */
    public String missing() {
        return missing + " " + remedy;
    }

    public String token() {
        String known = token;
        if (known != null) {
            return known;
        }
        String found = source.get()
                .orElseThrow(() -> new GitHubException(GitHubException.Kind.UNAUTHORIZED, missing()))
                .strip();
        // The HTTP client would refuse it too, but with the token in its message.
        if (!found.matches("[!-~]+")) {
            throw new GitHubException(
                    GitHubException.Kind.UNAUTHORIZED,
                    "The GitHub token holds a space or a character that no token has. " + remedy);
        }
        token = found;
        return found;
    }

    String remedy() {
        return remedy;
    }

    void forget() {
        token = null;
    }
}
