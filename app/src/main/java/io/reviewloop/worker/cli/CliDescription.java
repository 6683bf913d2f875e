package io.reviewloop.worker.cli;

import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/**
 * How one CLI is run, as its file in the resource folder {@code cli} says. {@code arguments} and {@code files} are
 * Mustache templates, whose values {@link CliInvocation} provides. One that renders as nothing is left out.
 *
 * @param name the worker's name, which is the name of the file
 * @param program the name under which npm installs it
 * @param settings the name of its settings, below {@code reviewloop.worker}
 * @param confined whether it runs in bubblewrap where that works, and without the pull request's agent configuration
 * @param hosts what it may connect to while it is confined, unless a variable names another provider
 * @param smokeRunAdvice what else to check if its model cannot use the tools
 * @param reasoning the reasoning efforts that it accepts
 * @param files the files to write into a run's home
 * @param errors the errors that it is known to report, of which the first match applies
 */
public record CliDescription(
        String name,
        String title,
        String program,
        String settings,
        String npmPackage,
        EventFormat events,
        boolean confined,
        List<String> hosts,
        String smokeRunAdvice,
        Version version,
        Login login,
        Variables variables,
        List<CliSettings.Reasoning> reasoning,
        List<String> arguments,
        Map<String, String> files,
        List<KnownError> errors) {
    private static final Map<WorkerSettings.Kind, CliDescription> LOADED = new ConcurrentHashMap<>();

    public enum EventFormat {
        COPILOT,
        CLAUDE_CODE,
        CODEX
    }

    /** The first group of {@code pattern} is the version. */
    public record Version(List<String> arguments, Pattern pattern) {}

    /**
     * Where the CLI keeps its login.
     *
     * @param command what a person runs to sign in
     * @param keyVariable the variable for a key that {@code init} offers instead of the login
     * @param defaultHome the CLI's home below the user's, if {@code homeVariable} is not set
     * @param members the members of the JSON {@code file} that hold the login; all of them if this is empty
     * @param replacedBy the variables that make the login unnecessary
     * @param required whether the CLI must not be started without a login, such a variable or another provider
     * @param renews whether a run can replace the login's tokens
     */
    public record Login(
            String command,
            String keyVariable,
            String homeVariable,
            String defaultHome,
            String file,
            List<String> members,
            List<String> replacedBy,
            boolean required,
            boolean renews,
            String remedy) {}

    /**
     * The CLI's environment.
     *
     * @param inherited the service's variables that are passed on
     * @param forbidden the variables that are withheld even if the operator lists them
     * @param provider the variable that holds the URL of another provider
     * @param model the variable that names a default model
     * @param defaults values that the operator can override
     * @param aliases for a variable that is not set, the variable whose value it gets
     */
    public record Variables(
            Pattern inherited,
            @Nullable Pattern forbidden,
            String provider,
            @Nullable String model,
            Map<String, String> defaults,
            Map<String, String> aliases,
            Map<String, String> fixed,
            List<RefusedValue> refused) {}

    /** A value with which every run would fail. {@code reason} follows the variable's name. */
    public record RefusedValue(List<String> names, String prefix, String reason) {}

    public record KnownError(Pattern pattern, WorkerFailure.Kind kind, String reason) {}

    /** {@code kind} must be one of {@link InstalledCli#KINDS}. */
    public static CliDescription of(WorkerSettings.Kind kind) {
        return LOADED.computeIfAbsent(kind, CliDescription::load);
    }

    private static CliDescription load(WorkerSettings.Kind kind) {
        Map<String, Object> values = new Yaml().load(BundledResources.read("cli/" + kind.label() + ".yml"));
        values.put("name", kind.label());
        return JsonMapper.shared().convertValue(values, CliDescription.class);
    }

    /** Returns the full name of one of the CLI's settings. */
    public String setting(String key) {
        return "reviewloop.worker.%s.%s".formatted(settings, key);
    }

    /** The failure has no output, because {@code errorText} is not masked yet. */
    Optional<WorkerFailure> recognise(String errorText) {
        return errors.stream()
                .filter(error -> error.pattern().matcher(errorText).find())
                .findFirst()
                .map(error -> new WorkerFailure(
                        error.kind(),
                        TemplateRenderer.renderSource(error.reason(), Map.of("signIn", login.remedy())),
                        ""));
    }
}
