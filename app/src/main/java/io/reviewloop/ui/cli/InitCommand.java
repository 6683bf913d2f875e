package io.reviewloop.ui.cli;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.platform.settings.SettingsFile;
import io.reviewloop.worker.WorkerSettings.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Asks which worker and credential to use, saves the settings, runs doctor, and offers a dry run.",
        sortOptions = false,
        customSynopsis = "reviewloop init [PULL_REQUEST] [OPTION...] [--setting=value...]",
        footerHeading = "%n",
        footer = "Any --setting=value is saved too, in settings.yml in the data folder.")
final class InitCommand extends SettingsCommand {
    /** These arguments say where settings come from, so they cannot be saved as settings. */
    private static final Pattern UNSAVED =
            Pattern.compile("(?is)--(debug|trace|(reviewloop\\.data[-_]?dir|spring\\.config\\.[\\w-]+)=.*)");

    @Parameters(
            arity = "0..1",
            paramLabel = "PULL_REQUEST",
            description = "Make a dry run on this pull request. It calls the model, but writes nothing to GitHub.")
    private @Nullable String pullRequest;

    @Option(
            names = "--worker",
            paramLabel = "KIND",
            description = "model, copilot-cli, claude-code, codex, or another kind of worker.")
    private @Nullable Kind worker;

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "The model. Without --worker, this chooses the model worker.")
    private @Nullable String model;

    @Option(
            names = "--base-url",
            paramLabel = "URL",
            description =
                    "The model worker's server, such as http://localhost:11434/v1, or `provider` for OpenAI's or Anthropic's own.")
    private @Nullable String baseUrl;

    @Option(
            names = "--credential",
            paramLabel = "SOURCE",
            description =
                    "login (the CLI's own), environment (the provider's variable), input (a key from standard input, which is saved), saved, or none.")
    private CredentialChoice.@Nullable Credential credential;

    @Option(names = "--no-input", description = "Ask nothing, even in a terminal.")
    private boolean noInput;

    @Override
    int run(List<String> arguments) {
        List<String> sources =
                arguments.stream().filter(UNSAVED.asMatchPredicate()).toList();
        Map<String, String> given = new LinkedHashMap<>();
        arguments.stream()
                .filter(UNSAVED.asMatchPredicate().negate())
                .map(argument -> argument.substring(2).split("=", 2))
                .forEach(setting -> given.put(setting[0], setting[1]));
        Path path = SettingSources.findSettingsFile(sources);
        var questions = new TerminalPrompter(process, out, process.interactive() && !noInput);

        SettingsFile settings = ask(SettingsFile.read(path), given, questions);
        validate(settings, sources);
        DataFolder.writePrivateFile(path, settings.text());
        out.line("Saved the settings in %s. The service reads them when it starts.".formatted(path));
        SettingSources.findOverridden(sources).forEach(err::line);

        out.line("Checking the set-up. This makes a few short model calls.");
        var commands = new ReviewLoopCommand(backend, process);
        List<String> doctor = Stream.concat(Stream.of("doctor"), Stream.ofNullable(pullRequest))
                .toList();
        if (commands.execute(Lists.concat(doctor, sources).toArray(String[]::new)) != ExitCode.OK) {
            throw Problem.invalid(
                    "The settings are saved, but a check failed. Follow its remedy, and run `reviewloop doctor`.");
        }
        String chosen = pullRequest != null
                ? pullRequest
                : questions.text(
                        "A dry run answers a pull request's existing findings, and writes nothing to GitHub. Give its URL, or press Enter to skip",
                        "");
        if (!chosen.isEmpty()) {
            new TrialDryRun(backend, process, out).run(chosen, sources);
        }
        out.line("Start the service with: "
                + String.join(
                        " ",
                        Lists.concat(
                                List.of("reviewloop serve", chosen.isEmpty() ? "PULL_REQUEST" : chosen), sources)));
        return ExitCode.OK;
    }

    private SettingsFile ask(SettingsFile saved, Map<String, String> given, TerminalPrompter questions) {
        var setUp = new WorkerSetUp(process, questions, out);
        Kind kind = chooseKind(setUp, saved, given.remove(WorkerSetUp.KIND));
        SettingsFile settings = setUp.withKind(saved, kind);
        if (kind == Kind.MODEL) {
            settings = setUp.withModel(
                    settings,
                    model != null ? model : given.get(WorkerSetUp.NAME),
                    baseUrl != null ? baseUrl : given.get(WorkerSetUp.BASE_URL));
            given.keySet().removeAll(List.of(WorkerSetUp.NAME, WorkerSetUp.BASE_URL));
        } else if (baseUrl != null) {
            throw Problem.invalid("Only the model worker takes --base-url. Remove that option.");
        } else if (model != null) {
            settings = setUp.withCliModel(settings, kind, model);
        }
        for (Map.Entry<String, String> setting : given.entrySet()) {
            settings = settings.with(setting.getKey(), setting.getValue());
        }
        return setUp.withCredential(settings, kind, credential);
    }

    private Kind chooseKind(WorkerSetUp setUp, SettingsFile saved, @Nullable String givenAsSetting) {
        if (worker != null) {
            return worker;
        }
        if (givenAsSetting != null) {
            return WorkerSetUp.find(Kind.values(), givenAsSetting)
                    .orElseThrow(() -> Problem.invalid(
                            "\"%s\" is not a kind of worker. Add --help to see the kinds.".formatted(givenAsSetting)));
        }
        return model != null || baseUrl != null ? Kind.MODEL : setUp.askForKind(saved);
    }

    /** Reads the new settings from a temporary data folder, so that invalid ones never replace a file that works. */
    private void validate(SettingsFile settings, List<String> sources) {
        try {
            Path scratch = Files.createTempDirectory("reviewloop-init");
            try {
                Files.writeString(scratch.resolve(SettingsFile.NAME), settings.text());
                List<String> arguments = new ArrayList<>(sources);
                arguments.removeIf(argument -> argument.startsWith("--reviewloop."));
                arguments.add("--%s=%s".formatted(SettingSources.DATA_DIR, scratch));
                backend.checkSettings(arguments);
            } catch (Problem invalid) {
                throw Problem.invalid("Nothing was saved. " + invalid.getMessage());
            } finally {
                FileSystemUtils.deleteRecursively(scratch);
            }
        } catch (IOException e) {
            throw Problem.invalid("A temporary folder cannot be used (%s). Check TMPDIR and the free disk space."
                    .formatted(IoErrorText.of(e)));
        }
    }
}
