package io.reviewloop.workspace.build;

import static io.reviewloop.workspace.ShellWords.quote;
import static java.util.stream.Collectors.joining;

import java.util.List;

/** Turns a repository's command into a script for {@code sh -e}, which starts at the top of the worktree. */
final class CommandScript {
    /**
     * Sets up what workflow steps expect from a GitHub Actions runner. The temporary folder is inside the build's own
     * .git, where it survives between commands and no linter or test runner finds it.
     */
    private static final String RUNNER_PREAMBLE = """
            export CI="${CI-true}" RUNNER_OS=Linux GITHUB_WORKSPACE="$PWD" RUNNER_TEMP="$PWD/.git/runner"
            export GITHUB_ENV="$RUNNER_TEMP/.env" GITHUB_PATH="$RUNNER_TEMP/.path"
            export GITHUB_OUTPUT="$RUNNER_TEMP/.output" GITHUB_STEP_SUMMARY="$RUNNER_TEMP/.summary"
            [ -d "$RUNNER_TEMP" ] || { mkdir "$RUNNER_TEMP"; : > "$GITHUB_ENV"; : > "$GITHUB_PATH"; }
            while IFS= read -r line; do PATH="${line:+$line:}$PATH"; done < "$GITHUB_PATH"
            while IFS= read -r line; do
              case ${line%%=*} in
                *'<<'*)
                  name=${line%%<<*} end=${line#*<<} value= separator=
                  while IFS= read -r line && [ "$line" != "$end" ]; do value=$value$separator$line separator='
            '; done
                  export "$name=$value" ;;
                ''|[0-9]*|*[!A-Za-z0-9_]*) ;;
                *) export "$line" ;;
              esac
            done < "$GITHUB_ENV"
            """;

    private CommandScript() {}

    /** {@code changedFiles} are relative to the top of the repository. */
    static String of(ShellCommand command, List<String> changedFiles) {
        String folder = command.workingDirectory();
        String changeDirectory = folder.isEmpty() ? "" : "cd %s; ".formatted(quote("./" + folder));
        String arguments = argumentsOf(command, changedFiles);
        if (command.comesFromRepositoryFile()) {
            return changeDirectory + (arguments.isEmpty() ? "" : "set --%s; ".formatted(arguments)) + command.text();
        }
        String variables = command.env().entrySet().stream()
                .map(variable -> " " + expandRunnerFolders(quote(variable.getKey() + "=" + variable.getValue())))
                .collect(joining());
        String shell = "%s %s sh%s".formatted(interpreterOf(command), quote(command.text()), arguments);
        return "%s%sexec env --%s %s".formatted(RUNNER_PREAMBLE, changeDirectory, variables, shell);
    }

    private static String interpreterOf(ShellCommand command) {
        return switch (command.interpreter()) {
            case SH -> "sh -ec";
            case BASH -> "bash -ec";
            case BASH_PIPEFAIL -> "bash -o pipefail -ec";
        };
    }

    private static String argumentsOf(ShellCommand command, List<String> changedFiles) {
        String prefix = command.workingDirectory().isEmpty() ? "" : command.workingDirectory() + "/";
        return changedFiles.stream()
                .filter(file -> command.role() == ShellCommand.Role.FORMAT
                        && command.coverage().includes(file)
                        && file.startsWith(prefix))
                .map(file -> file.substring(prefix.length()))
                // A file name must not be mistaken for an option.
                .map(file -> " " + quote(file.startsWith("-") ? "./" + file : file))
                .collect(joining());
    }

    private static String expandRunnerFolders(String quoted) {
        return quoted.replaceAll("\\$(GITHUB_WORKSPACE|RUNNER_TEMP)\\b", "'\"\\$$1\"'");
    }
}
