package io.reviewloop.live;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.github.client.GitHubHost;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Where the live tests run and what they may use there. {@code pause} is the delay before each write and between
 * repeated reads.
 */
record LiveSettings(Map<Variable, String> values, Duration pause) {
    /** GitHub asks for a second between writes. */
    private static final Duration GITHUB_PAUSE = Duration.ofSeconds(1);

    private static final String LOGIN = "[\\w-]+";

    enum Variable {
        URL(
                "the host's web address, with https and no path",
                "(https://[\\w-]+(\\.[\\w-]+)*|http://127\\.0\\.0\\.1)(:\\d+)?/?"),
        TOKEN("a person's token that can write to the repository", "\\p{Graph}+"),
        REPOSITORY("a scratch repository, as OWNER/NAME", "[\\w.-]+/[\\w.-]+"),
        APP_CLIENT_ID("the client id of an App that is installed on the repository", "[\\w.]+"),
        APP_KEY("the path of that App's private key", ".+"),
        TEAM("the slug of a team that can write to the repository", LOGIN),
        TEAM_MEMBER("the login of somebody who can write to the repository only through a team", LOGIN),
        REVIEWER("the login of a collaborator other than the token's owner", LOGIN),
        RUN_ACTIONS("true, to let the tests push a workflow and spend Actions minutes", "true|false"),
        BUY_REVIEWS("true, to let the tests buy Copilot reviews", "true|false");

        private final String meaning;
        private final String pattern;

        Variable(String meaning, String pattern) {
            this.meaning = meaning;
            this.pattern = pattern;
        }

        String environmentName() {
            return "LIVE_GITHUB_" + name();
        }

        String advice() {
            return "Set %s to %s.".formatted(environmentName(), meaning);
        }
    }

    private static final List<Variable> REQUIRED = List.of(Variable.URL, Variable.TOKEN, Variable.REPOSITORY);

    /** The errors quote no value, because a token may have been put into the wrong variable. */
    static LiveSettings fromEnvironment(Map<String, String> environment) {
        if (environment.containsKey("CI")) {
            throw new IllegalStateException(
                    "The live tests write to GitHub and can spend money, so they do not run when CI is set. Run them by hand, as CONTRIBUTING.md describes.");
        }
        Map<Variable, String> values = new EnumMap<>(Variable.class);
        List<String> problems = new ArrayList<>();
        for (Variable variable : Variable.values()) {
            String value =
                    environment.getOrDefault(variable.environmentName(), "").strip();
            if (value.matches(variable.pattern)) {
                values.put(variable, value);
            } else if (!value.isEmpty() || REQUIRED.contains(variable)) {
                problems.add(variable.advice());
            }
        }
        if (!problems.isEmpty()) {
            throw new IllegalStateException(
                    "The live tests cannot start. %s See CONTRIBUTING.md.".formatted(String.join(" ", problems)));
        }
        return new LiveSettings(values, GITHUB_PAUSE);
    }

    /** Skips the calling test unless all of these are set. The sandbox sets every variable. */
    void assumeSet(Variable... variables) {
        for (Variable variable : variables) {
            String value = values.getOrDefault(variable, "false");
            assumeTrue(!value.equals("false"), variable.advice());
        }
    }

    /** Skips the calling test if the variable is not set. */
    String get(Variable variable) {
        assumeSet(variable);
        return values.get(variable);
    }

    GitHubHost host() {
        return new GitHubHost(URI.create(get(Variable.URL).replaceFirst("/$", "")));
    }

    String owner() {
        return get(Variable.REPOSITORY).replaceFirst("/.*", "");
    }

    String repositoryName() {
        return get(Variable.REPOSITORY).replaceFirst(".*/", "");
    }

    String repositoryUrl() {
        return host().web() + "/" + get(Variable.REPOSITORY);
    }

    void pauseBeforeWrite() {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return repositoryUrl();
    }
}
