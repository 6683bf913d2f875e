package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.workspace.CleanEnvironment;
import io.reviewloop.workspace.Program;
import io.reviewloop.workspace.Worktree;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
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

    /** With {@code promptOnly} it gets just the prompt, and may talk before it answers, as coding agents do. */
    public CommandWorker(List<String> command, boolean promptOnly, CleanEnvironment environment, Duration timeout) {
        this.command = command;
        this.promptOnly = promptOnly;
        this.environment = environment;
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return "command";
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return AnswerReader.decisions(run(Task.triage(brief, assignments), worktree));
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        return AnswerReader.results(run(Task.fix(brief, assignments, failed), worktree));
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return AnswerReader.advice(run(Task.recap(brief, rounds, signals), worktree));
    }

    private JsonNode run(Task task, Worktree worktree) throws Failure {
        Program.Result result;
        try {
            byte[] input = promptOnly
                    ? task.prompt().getBytes(UTF_8)
                    : JsonMapper.shared().writeValueAsBytes(task);
            result = new Program(command, worktree.folder(), environment.variables(), timeout, OUTPUT_CAP).run(input);
        } catch (IOException e) {
            log.warn("The worker cannot be started: {}", e.getMessage());
            throw new Failure("The worker cannot be started. Check reviewloop.worker.command.");
        }
        if (!result.succeeded()) {
            // Only for the operator: an agent's complaints can hold its keys.
            log.warn(
                    "The worker failed at {} for {}: {}",
                    task.task(),
                    task.pullRequest().url(),
                    Prose.tail(environment.redact(result.err().text()).strip(), 2000));
            throw new Failure(
                    result.timedOut()
                            ? "The worker took longer than %s (reviewloop.worker.timeout)."
                                    .formatted(Prose.duration(timeout))
                            : "The worker exited with code %d; the service's log has its output."
                                    .formatted(result.exitCode()));
        }
        if (result.out().overflowed() && !promptOnly) {
            throw new Failure("The worker printed more than 1 MiB.");
        }
        String output = environment.redact(result.out().text());
        return promptOnly ? AnswerReader.lastObjectIn(output) : AnswerReader.onlyObjectIn(output);
    }
}
