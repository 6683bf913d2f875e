package io.reviewloop.worker;

import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Recap;
import io.reviewloop.model.WorkerFailure.Kind;
import io.reviewloop.workspace.CleanEnvironment;
import io.reviewloop.workspace.Program;
import io.reviewloop.workspace.WorkerLauncher;
import io.reviewloop.workspace.Worktree;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the operator's program once for each task. docs/workers.md gives the protocol. */
public final class CommandWorker implements Worker {
    private static final Logger log = LoggerFactory.getLogger(CommandWorker.class);
    private static final int OUTPUT_CAP = 1024 * 1024;

    private final List<String> command;
    private final boolean promptOnly;
    private final CleanEnvironment environment;
    private final Duration timeout;
    private final WorkerLauncher launcher;

    /** With {@code promptOnly} it gets just the prompt, and may talk before it answers, as coding agents do. */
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
                ? launcher.refusal(false).stream().toList()
                : List.of(
                        "The command worker runs unconfined on the repository's own branches, and can load their agent configuration, since reviewloop.worker.confined is false.");
    }

    @Override
    public Optional<String> refusal(PullRequest pullRequest) {
        return launcher.refusal(pullRequest.fork());
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return run(Task.triage(brief, assignments), brief, worktree, AnswerReader::decisions);
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        return run(Task.fix(brief, assignments, failed), brief, worktree, AnswerReader::results);
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return run(Task.recap(brief, rounds, signals), brief, worktree, AnswerReader::advice);
    }

    private <T> T run(Task task, Brief brief, Worktree worktree, AnswerReader.Reader<T> reader) throws Failure {
        WorkerLauncher.Outcome outcome = launch(task, brief.pullRequest(), worktree);
        String notes = environment.redact(String.join(" ", outcome.report().notes()));
        if (!notes.isEmpty()) {
            log.warn(
                    "The worker's {} task for {}: {}",
                    task.task(),
                    task.pullRequest().url(),
                    notes);
        }
        try {
            return reader.read(answerIn(outcome, task));
        } catch (Failure e) {
            Program.Result result = outcome.report().result();
            String output = environment
                    .redact(result.out().text() + "\n" + result.err().text())
                    .strip();
            if (!result.succeeded()) {
                log.warn(
                        "The worker failed at {} for {}: {}",
                        task.task(),
                        task.pullRequest().url(),
                        Prose.tail(output, 2000));
            }
            throw new Failure(e.details().kind(), (e.reason() + " " + notes).strip(), output);
        }
    }

    private JsonNode answerIn(WorkerLauncher.Outcome outcome, Task task) throws Failure {
        Program.Result result = outcome.report().result();
        if (!result.succeeded()) {
            String ending = result.timedOut()
                    ? "The worker took longer than %s (reviewloop.worker.timeout).".formatted(Prose.duration(timeout))
                    : "The worker exited with code %d.".formatted(result.exitCode());
            // Some agents print their prompt, which holds an example of an answer.
            boolean paid = result.timedOut()
                    || outcome.report().exceededLimit() != null
                    || AnswerReader.showsAnswer(
                            result.out().text().replace(task.prompt().strip(), ""));
            throw new Failure(paid ? Kind.UNUSABLE : Kind.OUTAGE, ending, "");
        }
        if (!outcome.overwritten().isEmpty()) {
            throw new Failure("The worker wrote to %s, which is agent configuration that it may not see or change."
                    .formatted(outcome.overwritten().get(0)));
        }
        if (result.out().overflowed() && !promptOnly) {
            throw new Failure("The worker printed more than 1 MiB.");
        }
        String output = environment.redact(result.out().text());
        return promptOnly ? AnswerReader.lastObjectIn(output) : AnswerReader.onlyObjectIn(output);
    }

    private WorkerLauncher.Outcome launch(Task task, PullRequest pullRequest, Worktree worktree) throws Failure {
        Optional<String> refusal = refusal(pullRequest);
        if (refusal.isPresent()) {
            throw new Failure(Kind.NOT_SET_UP, refusal.get(), "");
        }
        String input = promptOnly ? task.prompt() : JsonMapper.shared().writeValueAsString(task);
        List<String> files = Stream.ofNullable(task.findings())
                .flatMap(List::stream)
                .map(Task.Item::path)
                .toList();
        try {
            return launcher.run(
                    new Program(command, worktree.folder(), environment.variables(), timeout, OUTPUT_CAP),
                    new WorkerLauncher.Task(pullRequest, worktree, task.task().equals("fix"), files, input));
        } catch (IOException e) {
            throw new Failure(
                    Kind.NOT_SET_UP,
                    "The worker cannot be started. Check reviewloop.worker.command.",
                    environment.redact(e.toString()));
        }
    }
}
