package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.settings.SettingsFile;
import io.reviewloop.ui.cli.CredentialChoice.Credential;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.WorkerSettings.Kind;
import io.reviewloop.worker.cli.CliDescription;
import io.reviewloop.worker.cli.InstalledCli;
import io.reviewloop.worker.model.ModelSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The questions of {@code init} about the worker. Each method returns the settings with the answers applied. */
record WorkerSetUp(ProcessContext process, TerminalPrompter questions, TerminalPrinter out) {
    static final String KIND = "reviewloop.worker.kind";
    static final String NAME = "reviewloop.worker.model.name";
    static final String BASE_URL = "reviewloop.worker.model.base-url";
    private static final String FALLBACK = "reviewloop.worker.fallback";

    private static final Map<Kind, CliDescription> CLIS =
            InstalledCli.KINDS.stream().collect(Collectors.toMap(kind -> kind, CliDescription::of));

    Kind askForKind(SettingsFile saved) {
        Optional<Kind> current = saved.get(KIND).flatMap(name -> find(Kind.values(), name));
        if (current.isEmpty() && !questions.enabled()) {
            throw Problem.invalid(
                    "No worker was chosen. Run this in a terminal, or give --worker model, copilot-cli, claude-code or codex.");
        }
        List<Kind> offered = Stream.of(
                        Stream.of(Kind.MODEL), InstalledCli.KINDS.stream(), Stream.of(Kind.RULES), current.stream())
                .flatMap(kinds -> kinds)
                .distinct()
                .toList();
        Kind suggested = current.or(
                        () -> offered.stream().filter(WorkerSetUp::isInstalled).findFirst())
                .orElse(Kind.MODEL);
        return questions.choose(
                "Which worker should judge and fix findings?", offered, suggested, WorkerSetUp::describe);
    }

    private static String describe(Kind kind) {
        CliDescription cli = CLIS.get(kind);
        if (cli != null) {
            return cli.title()
                    + (isInstalled(kind)
                            ? ", which is installed"
                            : ", after `npm install -g %s`".formatted(cli.npmPackage()));
        }
        return switch (kind) {
            case MODEL -> "An API key for OpenAI or Anthropic, or a server such as Ollama";
            case RULES -> "No model. Reviews are still paid for, and most findings come to you";
            default -> "The saved choice";
        };
    }

    private static boolean isInstalled(Kind kind) {
        CliDescription cli = CLIS.get(kind);
        return cli != null && WorkerSettings.findProgram(cli.program()).isPresent();
    }

    /** The first worker cannot be its own fallback, and a worker that has no outages takes none. */
    SettingsFile withKind(SettingsFile file, Kind kind) {
        List<String> before = file.getList(FALLBACK);
        List<String> after = before.stream()
                .filter(entry -> kind != Kind.RULES && kind != Kind.EXTERNAL)
                .filter(entry -> !OptionConverters.toKebabCase(entry).equals(kind.label()))
                .toList();
        SettingsFile chosen = file.with(KIND, kind.label());
        return after.equals(before) ? chosen : chosen.with(FALLBACK, after);
    }

    /** A saved key must not go to another server, and a saved price is not another model's. */
    SettingsFile withModel(SettingsFile file, @Nullable String givenName, @Nullable String givenUrl) {
        String oldName = file.get(NAME).orElse("");
        String oldUrl = file.get(BASE_URL).orElse("");
        String name = givenName != null
                ? givenName.strip()
                : questions.text("The model's name, such as claude-sonnet-5, gpt-5.4 or qwen3-coder", oldName);
        if (name.isEmpty()) {
            throw Problem.invalid(
                    "The model worker needs the name of a model that can call tools. Give it with --model NAME.");
        }
        String url = givenUrl != null
                ? givenUrl.strip()
                : questions.text(
                        "Its server: `provider` for OpenAI or Anthropic, or an address such as http://localhost:11434/v1",
                        oldUrl.isEmpty() ? "provider" : oldUrl);
        url = url.equals("provider") ? "" : url;
        List<String> outdated = new ArrayList<>();
        if (!url.equals(oldUrl)
                || ModelSettings.Provider.inferFrom(name, url) != ModelSettings.Provider.inferFrom(oldName, oldUrl)) {
            outdated.addAll(List.of("provider", "api-key", "price", "triage", "fix", "recap", "second-opinion"));
        } else if (!name.equals(oldName)) {
            outdated.add("price");
        }
        SettingsFile result = file.with(NAME, name);
        result = url.isEmpty() ? result.without(BASE_URL) : result.with(BASE_URL, url);
        for (String part : outdated) {
            String setting = "reviewloop.worker.model." + part;
            if (result.has(setting)) {
                out.line("%s is left out, because it belongs to the previous model.".formatted(setting));
                result = result.without(setting);
            }
        }
        return result;
    }

    SettingsFile withCliModel(SettingsFile file, Kind kind, String name) {
        CliDescription cli = CLIS.get(kind);
        if (cli == null) {
            throw Problem.invalid("The %s worker takes no --model. Remove that option.".formatted(kind.label()));
        }
        return file.with(cli.setting("model"), name);
    }

    SettingsFile withCredential(SettingsFile file, Kind kind, @Nullable Credential given) {
        CliDescription cli = CLIS.get(kind);
        if (cli == null && kind != Kind.MODEL) {
            if (given != null) {
                throw Problem.invalid(
                        "The %s worker takes no --credential. Remove that option.".formatted(kind.label()));
            }
            return file;
        }
        String variable =
                cli != null ? cli.login().keyVariable() : providerOf(file).keyVariable();
        boolean isSet = process.variable(variable).isPresent();
        // The first is the default. A provider's key goes to another server only if the person chooses that.
        List<Credential> offered = new ArrayList<>();
        if (CredentialChoice.hasSavedKey(file, kind, variable)) {
            offered.add(Credential.SAVED);
        }
        if (cli != null) {
            offered.addAll(
                    isSet
                            ? List.of(Credential.ENVIRONMENT, Credential.LOGIN, Credential.INPUT)
                            : List.of(Credential.LOGIN, Credential.ENVIRONMENT, Credential.INPUT));
        } else if (file.get(BASE_URL).isPresent()) {
            offered.addAll(List.of(Credential.NONE, Credential.ENVIRONMENT, Credential.INPUT));
        } else {
            offered.addAll(
                    isSet || !questions.enabled()
                            ? List.of(Credential.ENVIRONMENT, Credential.INPUT)
                            : List.of(Credential.INPUT, Credential.ENVIRONMENT));
        }
        if (given != null && !offered.contains(given)) {
            throw Problem.invalid("The credential %s does not fit this worker and its settings. Choose from %s."
                    .formatted(
                            TerminalPrompter.nameOf(given),
                            String.join(
                                    ", ",
                                    offered.stream()
                                            .map(TerminalPrompter::nameOf)
                                            .toList())));
        }
        Credential credential = given != null
                ? given
                : questions.choose(
                        "Which credential should it use?", offered, offered.get(0), option -> switch (option) {
                            case SAVED -> "The key in the settings file";
                            case LOGIN ->
                                "Your login"
                                        + (cli == null
                                                ? ""
                                                : ", from `%s`"
                                                        .formatted(cli.login().command()));
                            case ENVIRONMENT ->
                                "The variable %s, which is %s".formatted(variable, isSet ? "set" : "not set yet");
                            case INPUT ->
                                "A key that you paste now. It is saved in the settings file, which only you can read";
                            case NONE -> "The server needs no key";
                        });
        String key = credential == Credential.INPUT ? questions.secret("The key") : "";
        if (credential == Credential.INPUT && !key.matches("\\p{Graph}+")) {
            throw Problem.invalid("The key is empty, or holds a space or an unusual character. Copy it again.");
        }
        return new CredentialChoice(kind, credential, variable, key).applyTo(file);
    }

    private static ModelSettings.Provider providerOf(SettingsFile file) {
        return file.get("reviewloop.worker.model.provider")
                .flatMap(name -> find(ModelSettings.Provider.values(), name))
                .orElseGet(() -> ModelSettings.Provider.inferFrom(
                        file.get(NAME).orElse(""), file.get(BASE_URL).orElse("")));
    }

    static <E extends Enum<E>> Optional<E> find(E[] constants, String name) {
        return Stream.of(constants)
                .filter(constant ->
                        TerminalPrompter.nameOf(constant).equals(OptionConverters.toKebabCase(name.strip())))
                .findFirst();
    }
}
