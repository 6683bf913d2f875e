package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.ModelRunMeterFactory;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.ReportedUsageParser;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.external.ExternalTask;
import io.reviewloop.worker.external.ExternalTaskStore;
import io.reviewloop.worker.external.ExternalWorker;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.git.ExternalPatchValidator;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Lets external agents list, claim, answer and release the tasks of the external worker. */
@Service
public record ExternalTaskService(
        ExternalTaskStore tasks,
        Worker worker,
        LoopDatabase database,
        LoopLifecycle lifecycle,
        GitMirrorManager mirrors,
        PassScheduler passScheduler,
        WorkerSettings settings,
        Clock clock,
        LoopAuthorizer authorizer,
        ModelRunMeterFactory meters) {
    /** The maximum size of an answer including its patch, in bytes. */
    public static final int MAX_ANSWER_BYTES = 2 * 1024 * 1024;

    /** {@code head} is the commit that the task is about. {@code claimedUntil} is null while the task is unclaimed. */
    public record TaskView(
            long id,
            long loopId,
            String pullRequest,
            ExternalTask.Kind kind,
            String head,
            @Nullable Instant claimedUntil,
            Instant createdAt) {}

    /** {@code input} is the same JSON that the {@code command} worker would receive. */
    public record ClaimedTask(TaskView task, String claim, String instructions, Map<String, Object> input) {}

    /** Lists the tasks that active loops wait for, whether claimed or not. */
    public List<TaskView> listOpen(Requester requester, long afterId, int limit) {
        return offersTasks()
                ? tasks.listOpen(requester.readable(), afterId, limit).stream()
                        .map(this::view)
                        .toList()
                : List.of();
    }

    /** Claims the loop's task or, if {@code loopId} is null, the unclaimed task that has waited longest. */
    public Optional<ClaimedTask> claim(Requester requester, @Nullable Long loopId) {
        if (loopId == null) {
            requester.requireFullScope();
        } else {
            authorizer.requireWrite(requester, loopId);
        }
        if (!offersTasks()) {
            throw Problem.conflict(
                    "This service's worker is %s, which does its tasks itself. To leave them to an external agent, start it with --reviewloop.worker.kind=external."
                            .formatted(worker.name()));
        }
        for (long candidate : loopId == null
                ? tasks.findLoopsWithUnclaimedTask(requester.writable(), clock.instant())
                : List.of(loopId)) {
            Optional<ClaimedTask> claimed =
                    database.inTransaction(() -> claimOpenTask(requester, lifecycle.lock(candidate)));
            if (claimed.isPresent()) {
                passScheduler.wake(candidate);
                return claimed;
            }
        }
        return Optional.empty();
    }

    private boolean offersTasks() {
        return settings.kind() == WorkerSettings.Kind.EXTERNAL;
    }

    private Optional<ClaimedTask> claimOpenTask(Requester requester, Loop loop) {
        Instant now = clock.instant();
        ExternalTask task = tasks.findOpenByLoop(loop.id()).orElse(null);
        if (task == null || task.activeClaimAt(now).isPresent() || loop.status().state() != LoopState.ACTIVE) {
            return Optional.empty();
        }
        var claim = new ExternalTask.Claim(UUID.randomUUID().toString(), now.plus(settings.claimTimeout()));
        tasks.setClaim(task.id(), claim);
        audit(requester, task, "Claimed");
        String instructions = TemplateRenderer.render(
                "prompts/external.md",
                Map.of(
                        "head",
                        task.question().head().value(),
                        "repository",
                        loop.ref().repository(),
                        "number",
                        loop.ref().number(),
                        "fix",
                        task.question().kind() == ExternalTask.Kind.FIX));
        return Optional.of(new ClaimedTask(
                view(find(task.id())),
                claim.token(),
                instructions,
                JsonMapper.shared()
                        .readerForMapOf(Object.class)
                        .readValue(task.question().input())));
    }

    /** If the answer is rejected, the claim stays valid. The built-in rules apply later, as for any worker. */
    public TaskView answer(
            Requester requester, long id, String claim, Map<String, Object> given, @Nullable String patch) {
        requireWrite(requester, id);
        ExternalTask task = requireClaimed(id, claim);
        JsonNode answer = JsonMapper.shared().valueToTree(given);
        Optional<ModelSpend.Usage> usage;
        try {
            ExternalWorker.validateAnswer(task.question(), answer);
            usage = ReportedUsageParser.parse(answer);
        } catch (Worker.TaskFailedException e) {
            throw Problem.invalid(
                    e.getMessage() + " Answer again, as the end of the task's prompt shows; your claim stands.");
        }
        var checked = new ExternalTask.Answer(answer.toString(), validatePatch(task, patch));
        return updateTask(requester, task, claim, "Answered", () -> {
            tasks.answer(id, checked);
            meters.create(lifecycle.find(task.loopId()), task.question().kind().label())
                    .recordFinishedRun(usage);
        });
    }

    public TaskView release(Requester requester, long id, String claim) {
        requireWrite(requester, id);
        return updateTask(requester, find(id), claim, "Gave back", () -> tasks.release(id));
    }

    private Patch validatePatch(ExternalTask task, @Nullable String patch) {
        if (patch == null || patch.isBlank()) {
            return new Patch(new byte[0]);
        }
        if (task.question().kind() != ExternalTask.Kind.FIX) {
            throw Problem.invalid("A %s task takes no patch. Answer again without one; your claim stands."
                    .formatted(task.question().kind().label()));
        }
        try {
            return ExternalPatchValidator.validate(
                    mirrors.of(lifecycle.find(task.loopId()).ref()),
                    task.question().head(),
                    patch);
        } catch (GitException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM,
                    "The patch could not be tried. %s Answer again; your claim stands.".formatted(e.getMessage()));
        }
    }

    private TaskView updateTask(Requester requester, ExternalTask task, String claim, String verb, Runnable write) {
        database.runInTransaction(() -> {
            lifecycle.lock(task.loopId());
            requireClaimed(task.id(), claim);
            write.run();
            audit(requester, task, verb);
            database.scheduleStore().setDue(task.loopId(), clock.instant());
        });
        // Setting the due time is not enough, because a pass that is just ending would overwrite it.
        passScheduler.wake(task.loopId());
        return view(find(task.id()));
    }

    private void audit(Requester requester, ExternalTask task, String verb) {
        String summary = "%s %s task %d.".formatted(verb, task.question().kind().label(), task.id());
        database.audit(
                task.loopId(),
                AuditEvent.of(AuditEvent.Kind.TASK, "an external agent of " + requester.actor(), summary)
                        .with("head", task.question().head()));
    }

    private ExternalTask requireClaimed(long id, String claim) {
        ExternalTask task = find(id);
        task.rejectionFor(claim, clock.instant()).ifPresent(rejection -> {
            throw Problem.conflict(rejection);
        });
        return task;
    }

    private void requireWrite(Requester requester, long id) {
        authorizer.require(requester, Permission.WRITE, find(id).loopId(), () -> notFoundProblem(id));
    }

    private ExternalTask find(long id) {
        return tasks.find(id).orElseThrow(() -> notFoundProblem(id));
    }

    private static Problem notFoundProblem(long id) {
        return Problem.notFound("There is no task %d. Use the id that came with your claim.".formatted(id));
    }

    private TaskView view(ExternalTask task) {
        return new TaskView(
                task.id(),
                task.loopId(),
                lifecycle.find(task.loopId()).url(),
                task.question().kind(),
                task.question().head().value(),
                task.activeClaimAt(clock.instant())
                        .filter(claim -> task.state() == ExternalTask.State.OPEN)
                        .map(ExternalTask.Claim::until)
                        .orElse(null),
                task.createdAt());
    }
}
