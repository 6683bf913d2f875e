package io.reviewloop.workspace.build;

import static java.util.stream.Collectors.joining;

import io.reviewloop.workspace.testreport.TestResults;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of running some commands on one tree.
 *
 * @param missingContent a sentence for each submodule or set of Git LFS files that could not be fetched
 */
public record BuildResult(List<CommandResult> commands, List<String> missingContent) {

    public enum Status {
        PASSED,
        FAILED,
        /** Not started, because its job's setup failed or the build's time ran out. */
        SKIPPED
    }

    /**
     * The result of one command.
     *
     * @param output has secrets masked; after a failure, its last line says how the command ended
     * @param tests set if test results could be read
     */
    public record CommandResult(
            ShellCommand command,
            Status status,
            String output,
            @Nullable TestResults tests) {

        public String log() {
            return "$ %s\n%s".formatted(command.label(), output).strip();
        }

        /** The missing tool that made the command fail. Failing tests show that no tool is missing. */
        public Optional<String> missingTool() {
            return status == Status.FAILED && (tests == null || tests.failed() == 0)
                    ? MissingToolDetector.findIn(output)
                    : Optional.empty();
        }
    }

    public List<CommandResult> withStatus(Status status) {
        return commands.stream().filter(result -> result.status() == status).toList();
    }

    public boolean passed() {
        return withStatus(Status.PASSED).size() == commands.size();
    }

    Optional<CommandResult> findResult(ShellCommand command) {
        return commands.stream()
                .filter(result -> result.command().equals(command))
                .findFirst();
    }

    public String log() {
        String all = Stream.concat(missingContent.stream(), commands.stream().map(CommandResult::log))
                .collect(joining("\n"));
        return LogExcerpt.of(all, BuildLog.MAX_CHARACTERS);
    }
}
