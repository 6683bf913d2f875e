package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.text;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Maps the GitHub Actions that install dependencies or run a command to shell commands. Others are left out. */
final class KnownActions {
    /** Actions that deploy, start a service, or fetch what another job has built. */
    private static final Pattern NEEDS_EXTERNAL_RESOURCES =
            Pattern.compile("(?i)deploy|pypi-publish|gh-pages|gh-release"
                    + "|configure-aws|google-github-actions/auth|azure/login|postgres|mysql|mariadb|mongo|redis|elasticsearch"
                    + "|compose-action|kind-action|minikube|download-artifact");

    private KnownActions() {}

    static boolean rulesOutJob(String uses, JsonNode with) {
        // A job that checks out another repository in place of this one tests something else.
        boolean checksOutOtherRepository = uses.startsWith("actions/checkout")
                && text(with.path("repository")).matches("[\\w.-]+/[\\w.-]+")
                && !with.has("path");
        return checksOutOtherRepository
                || NEEDS_EXTERNAL_RESOURCES.matcher(uses).find();
    }

    static List<ScriptStep> commandsOf(String uses, JsonNode with, RepositoryIndex repository) {
        String folder = RepositoryPaths.resolve(
                "", firstInput(with, "working-directory", "working_directory", "build-root-directory", "cwd"));
        String script = switch (uses.replaceFirst("@.*", "").toLowerCase(Locale.ROOT)) {
            case "ruby/setup-ruby" -> firstInput(with, "bundler-cache").equals("true") ? "bundle install" : "";
            case "ramsey/composer-install", "php-actions/composer" ->
                "composer install --no-interaction " + firstInput(with, "composer-options");
            case "pnpm/action-setup" ->
                with.has("run_install") && !firstInput(with, "run_install").equals("false") ? "pnpm install" : "";
            case "bahmutov/npm-install" ->
                NodeProjectReader.installStep(folder, repository).script();
            case "borales/actions-yarn" -> "yarn " + firstInput(with, "cmd");
            case "actions-rs/cargo" -> "cargo %s %s".formatted(firstInput(with, "command"), firstInput(with, "args"));
            case "gradle/gradle-build-action",
                    "gradle/actions/setup-gradle",
                    "eskatos/gradle-command-action",
                    "burrunan/gradle-cache-action" ->
                with.has("arguments")
                        ? (repository.has(folder, "gradlew") ? "./gradlew " : "gradle ")
                                + firstInput(with, "arguments").replace('\n', ' ')
                        : "";
            case "nick-fields/retry", "nick-invision/retry", "wandalen/wretry.action" -> firstInput(with, "command");
            case "coactions/setup-xvfb", "gabrielbb/xvfb-action" -> firstInput(with, "run");
            case "julia-actions/julia-runtest" -> EcosystemConventions.JULIA_TEST;
            default -> "";
        };
        return script.isBlank() ? List.of() : List.of(new ScriptStep(script.strip(), folder));
    }

    private static String firstInput(JsonNode with, String... names) {
        Optional<String> given = Stream.of(names).filter(with::has).findFirst();
        return given.map(name -> text(with.path(name))).orElse("");
    }
}
