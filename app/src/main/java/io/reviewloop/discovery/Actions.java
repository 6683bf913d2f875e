package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.text;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Knows the published actions that install dependencies or run a command. All others are left out of a job. */
final class Actions {
    /** Actions that deploy, start a service, or fetch what another job has built. */
    private static final Pattern NEEDS_MORE = Pattern.compile("(?i)deploy|pypi-publish|gh-pages|gh-release"
            + "|configure-aws|google-github-actions/auth|azure/login|postgres|mysql|mariadb|mongo|redis|elasticsearch"
            + "|compose-action|kind-action|minikube|download-artifact");

    private Actions() {}

    static boolean rulesOutJob(String uses, JsonNode with) {
        // A job that checks out another repository in place of this one tests something else.
        boolean other = uses.startsWith("actions/checkout")
                && text(with.path("repository")).matches("[\\w.-]+/[\\w.-]+")
                && !with.has("path");
        return other || NEEDS_MORE.matcher(uses).find();
    }

    static List<Step> commandsOf(String uses, JsonNode with, Repository repository) {
        String folder = Folders.resolve(
                "", first(with, "working-directory", "working_directory", "build-root-directory", "cwd"));
        String script = switch (uses.replaceFirst("@.*", "").toLowerCase(Locale.ROOT)) {
            case "ruby/setup-ruby" -> first(with, "bundler-cache").equals("true") ? "bundle install" : "";
            case "ramsey/composer-install", "php-actions/composer" ->
                "composer install --no-interaction " + first(with, "composer-options");
            case "pnpm/action-setup" ->
                with.has("run_install") && !first(with, "run_install").equals("false") ? "pnpm install" : "";
            case "bahmutov/npm-install" ->
                NodeProjects.install(folder, repository).script();
            case "borales/actions-yarn" -> "yarn " + first(with, "cmd");
            case "actions-rs/cargo" -> "cargo %s %s".formatted(first(with, "command"), first(with, "args"));
            case "gradle/gradle-build-action",
                    "gradle/actions/setup-gradle",
                    "eskatos/gradle-command-action",
                    "burrunan/gradle-cache-action" ->
                with.has("arguments")
                        ? (repository.has(Folders.child(folder, "gradlew")) ? "./gradlew " : "gradle ")
                                + first(with, "arguments").replace('\n', ' ')
                        : "";
            case "nick-fields/retry", "nick-invision/retry", "wandalen/wretry.action" -> first(with, "command");
            case "coactions/setup-xvfb", "gabrielbb/xvfb-action" -> first(with, "run");
            case "julia-actions/julia-runtest" -> Conventions.JULIA_TEST;
            default -> "";
        };
        return script.isBlank() ? List.of() : List.of(new Step(script.strip(), folder));
    }

    private static String first(JsonNode with, String... names) {
        return Stream.of(names)
                .filter(with::has)
                .map(name -> text(with.path(name)))
                .findFirst()
                .orElse("");
    }
}
