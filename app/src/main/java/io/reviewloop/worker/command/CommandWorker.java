package io.reviewloop.worker.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.ReportedUsageParser;
import io.reviewloop.worker.TaskServer;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerFailure.Kind;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.WorkerTaskInput;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import io.reviewloop.workspace.confinement.WorkerLauncher;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A worker that runs the operator's program once for each task. docs/workers.md describes the protocol. */
public final class CommandWorker implements Worker {
    private static final Logger log = LoggerFactory.getLogger(CommandWorker.class);
    private static final int MAX_OUTPUT_BYTES = 1024 * 1024;

    private final List<String> command;
    private final boolean promptOnly;
    private final CleanEnvironment environment;
    private final Duration timeout;
    private final WorkerLauncher launcher;

    /**
     * With {@code promptOnly}, the program receives only the prompt and may print other text before its answer, as
     * coding agents do.
     */
    public CommandWorker(
            List<String> command,
            boolean promptOnly,
            CleanEnvironment environment,
            Duration timeout,
            WorkerLauncher launcher) {
        this.command = command;
        this.promptOnly = promptOnly;
        this.environment = environment;
        this.timeout = timeout;
        this.launcher = launcher;
    }

    @Override
    public String name() {
        return "command";
    }

    @Override
    public List<String> warnings() {
        return launcher.confinesOwnBranches()
                ? launcher.rejectionReason(false).stream().toList()
                : List.of(
                        "The command worker runs unconfined on the repository's own branches, and can load their agent configuration, since reviewloop.worker.confined is false.");
    }

    @Override
    public Optional<String> rejectionReason(PullRequest pullRequest) {
        return launcher.rejectionReason(pullRequest.fork());
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return run(
                WorkerTaskInput.triage(taskContext, assignments),
                taskContext,
                worktree,
                WorkerAnswerParser::parseDecisions);
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        return run(
                WorkerTaskInput.fix(taskContext, assignments, failed),
                taskContext,
                worktree,
                WorkerAnswerParser::results);
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return run(
                WorkerTaskInput.secondOpinion(taskContext, assignments),
                taskContext,
                worktree,
                WorkerAnswerParser::parseSecondOpinions);
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        return run(
                WorkerTaskInput.recap(taskContext, rounds, signals),
                taskContext,
                worktree,
                WorkerAnswerParser::parseRecapAdvice);
    }

    private <T> WorkerResult<T> run(
            WorkerTaskInput task, TaskContext taskContext, Worktree worktree, WorkerAnswerParser.Reader<T> reader) {
        return WorkerResult.of(() -> {
                    taskContext.spend().requireAllowed();
                    return read(launch(task, taskContext, worktree), task, reader, taskContext.spend());
                })
                .attributedTo(name(), null);
    }

    private <T> T read(
            WorkerLauncher.Outcome outcome, WorkerTaskInput task, WorkerAnswerParser.Reader<T> reader, ModelSpend spend)
            throws TaskFailedException {

        String notes = environment.redact(String.join(" ", outcome.report().notes()));
        if (!notes.isEmpty()) {
            log.warn(
                    "The worker's {} task for {}: {}",
                    task.task(),
                    task.pullRequest().url(),
                    notes);
        }
        try {
            findUsage(outcome, task).ifPresent(spend::record);
            return reader.read(parseAnswer(outcome, task));
        } catch (TaskFailedException e) {
            ChildProcess.Result result = outcome.report().result();
            String output = environment
                    .redact(result.out().text() + "\n" + result.err().text())
                    .strip();
            if (!result.succeeded()) {
                log.warn(
                        "The worker failed at {} for {}: {}",
                        task.task(),
                        task.pullRequest().url(),
                        TextFormat.truncateStart(output, 2000));
            }
            throw new TaskFailedException(e.details().kind(), (e.reason() + " " + notes).strip(), output);
        }
    }

    /** A run that failed may have been paid for too, so this reads the last object of any output. */
    private Optional<ModelSpend.Usage> findUsage(WorkerLauncher.Outcome outcome, WorkerTaskInput task)
            throws TaskFailedException {
        // Some agents echo the prompt, which quotes the pull request.
        String output =
                outcome.report().result().out().text().replace(task.prompt().strip(), "");
        return WorkerResult.of(() -> WorkerAnswerParser.parseLastObject(environment.redact(output)))
                        instanceof WorkerResult.Answered<JsonNode> last
                ? ReportedUsageParser.parse(last.answer())
                : Optional.empty();
    }

    private JsonNode parseAnswer(WorkerLauncher.Outcome outcome, WorkerTaskInput task) throws TaskFailedException {
        ChildProcess.Result result = outcome.report().result();
        if (!result.succeeded()) {
            String exitReason = result.timedOut()
                    ? "The worker took longer than %s (reviewloop.worker.timeout)."
                            .formatted(TextFormat.duration(timeout))
                    : "The worker exited with code %d.".formatted(result.exitCode());
            // Remove the prompt first. Some agents echo it, and it contains an example answer.
            boolean wasBilled = result.timedOut()
                    || outcome.report().exceededLimit() != null
                    || WorkerAnswerParser.containsAnswer(
                            result.out().text().replace(task.prompt().strip(), ""));
            throw new TaskFailedException(wasBilled ? Kind.UNUSABLE : Kind.OUTAGE, exitReason, "");
        }
        if (!outcome.overwritten().isEmpty()) {
            throw TaskFailedException.wroteToHiddenFile(outcome.overwritten().get(0));
        }
        if (result.out().overflowed() && !promptOnly) {
            throw new TaskFailedException("The worker printed more than 1 MiB.");
        }
        String output = environment.redact(result.out().text());
        return promptOnly ? WorkerAnswerParser.parseLastObject(output) : WorkerAnswerParser.parseSingleObject(output);
    }

    private WorkerLauncher.Outcome launch(WorkerTaskInput task, TaskContext taskContext, Worktree worktree)
            throws TaskFailedException {
        PullRequest pullRequest = taskContext.pullRequest();
        Optional<String> refusal = rejectionReason(pullRequest);
        if (refusal.isPresent()) {
            throw new TaskFailedException(Kind.NOT_SET_UP, refusal.get(), "");
        }
        String input = promptOnly ? task.prompt() : JsonMapper.shared().writeValueAsString(task);
        List<String> files = Stream.ofNullable(task.findings())
                .flatMap(List::stream)
                .map(WorkerTaskInput.FindingItem::path)
                .toList();
        var launched =
                new WorkerLauncher.Task(pullRequest, worktree, task.task().equals("fix"), files);
        try {
            if (taskContext.verifyTool() == null) {
                return launcher.run(
                        process(worktree, environment.variables()),
                        launched,
                        (process, shouldKill) -> process.runWatched(input.getBytes(UTF_8), shouldKill));
            }
            try (var server = new TaskServer(taskContext.verifyTool(), null)) {
                Map<String, String> variables = new HashMap<>(TaskServer.withLoopbackAccess(environment.variables()));
                variables.put("REVIEWLOOP_VERIFY_URL", server.url() + "/verify");
                variables.put("REVIEWLOOP_VERIFY_MCP_URL", server.url() + "/mcp");
                return launcher.run(
                        process(worktree, variables),
                        launched,
                        server.launcher(promptOnly ? PromptRenderer.withVerifyUrl(input) : input, null));
            }
        } catch (IOException e) {
            throw new TaskFailedException(
                    Kind.NOT_SET_UP,
                    "The worker cannot be started. Check reviewloop.worker.command.",
                    environment.redact(e.toString()));
        }
    }

    private ChildProcess process(Worktree worktree, Map<String, String> variables) {
        return new ChildProcess(command, worktree.folder(), variables, timeout, MAX_OUTPUT_BYTES);
    }
}
