package io.reviewloop.workspace;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.BuildLog;
import io.reviewloop.model.LogExcerpt;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.testreport.TestResults;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of running some commands on one tree.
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
     * What came of one command.
     *
     * @param output with secrets masked, and for a failure a last line that says how it ended
     * @param tests set only for a failure whose test results could be read
     */
    public record CommandResult(
            ShellCommand command,
            Status status,
            String output,
            @Nullable TestResults tests) {

        public String log() {
            return "$ %s\n%s".formatted(command.label(), output).strip();
        }

        /** The tool whose absence made the command fail. Failing tests show that the tools were there. */
        public Optional<String> missingTool() {
            return status == Status.FAILED && (tests == null || tests.failed() == 0)
                    ? MissingTool.in(output)
                    : Optional.empty();
        }
    }

    public List<CommandResult> with(Status status) {
        return commands.stream().filter(result -> result.status() == status).toList();
    }

    public boolean passed() {
        return with(Status.PASSED).size() == commands.size();
    }

    Optional<CommandResult> of(ShellCommand command) {
        return commands.stream()
                .filter(result -> result.command().equals(command))
                .findFirst();
    }

    public String log() {
        String all = Stream.concat(missingContent.stream(), commands.stream().map(CommandResult::log))
                .collect(joining("\n"));
        return LogExcerpt.of(all, BuildLog.MOST_CHARACTERS);
    }
}
