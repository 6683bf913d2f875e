package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.config.Settings;
import io.reviewloop.ledger.OutsideTasks;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Runs;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.Deed;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.OutsideTask;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import io.reviewloop.text.Templates;
import io.reviewloop.worker.ExternalWorker;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.PatchTrial;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The part of the facade through which outside agents take the external worker's tasks. */
@Service
public class TaskService {
    /** Of an answer with its patch, in bytes. */
    public static final int LARGEST_ANSWER = 2 * 1024 * 1024;

    /** {@code head} is the commit that the task is about, and {@code claimedUntil} is null while nobody holds it. */
    public record TaskView(
            long id,
            long loopId,
            String pullRequest,
            OutsideTask.Kind kind,
            String head,
            @Nullable Instant claimedUntil,
            Instant createdAt) {}

    /** {@code input} is what the {@code command} worker would read. */
    public record ClaimedTask(TaskView task, String claim, String instructions, Map<String, Object> input) {}

    private final OutsideTasks tasks;
    private final Worker worker;
    private final Store store;
    private final Runs runs;
    private final Mirrors mirrors;
    private final Waker waker;
    private final Duration claimTimeout;
    private final Clock clock;
    private final Permits permits;

    TaskService(
            OutsideTasks tasks,
            Worker worker,
            Store store,
            Runs runs,
            Mirrors mirrors,
            Waker waker,
            Settings settings,
            Clock clock,
            Permits permits) {
        this.tasks = tasks;
        this.worker = worker;
        this.store = store;
        this.runs = runs;
        this.mirrors = mirrors;
        this.waker = waker;
        this.claimTimeout = settings.worker().claimTimeout();
        this.clock = clock;
        this.permits = permits;
    }

    /** What active loops wait for, claimed or not. */
    public List<TaskView> open(Requester who, long afterId, int limit) {
        return worker instanceof ExternalWorker
                ? tasks.open(who.readable(), afterId, limit).stream()
                        .map(this::view)
                        .toList()
                : List.of();
    }

    /** Takes this loop's task, or with no loop the one that has waited longest. Empty if none is free. */
    public Optional<ClaimedTask> claim(Requester who, @Nullable Long loopId) {
        if (loopId == null) {
            who.requireFullScope();
        } else {
            permits.write(who, loopId);
        }
        if (!(worker instanceof ExternalWorker)) {
            throw Problem.conflict(
                    "This service's worker is %s, which does its tasks itself. To leave them to an outside agent, start it with --reviewloop.worker.kind=external."
                            .formatted(worker.name()));
        }
        for (long candidate :
                loopId == null ? tasks.loopsUnattended(who.writable(), clock.instant()) : List.of(loopId)) {
            Optional<ClaimedTask> claimed = store.inTransaction(() -> claimIn(who, runs.lock(candidate)));
            if (claimed.isPresent()) {
                waker.wake(candidate);
                return claimed;
            }
        }
        return Optional.empty();
    }

    private Optional<ClaimedTask> claimIn(Requester who, Loop loop) {
        Instant now = clock.instant();
        OutsideTask task = tasks.openOf(loop.id()).orElse(null);
        if (task == null || task.claimAt(now).isPresent() || loop.status().state() != LoopState.ACTIVE) {
            return Optional.empty();
        }
        var claim = new OutsideTask.Claim(UUID.randomUUID().toString(), now.plus(claimTimeout));
        tasks.setClaim(task.id(), claim);
        note(who, task, "Claimed");
        String instructions = Templates.render(
                "prompts/external.md",
                Map.of(
                        "head",
                        task.question().head().value(),
                        "repository",
                        loop.ref().repository(),
                        "number",
                        loop.ref().number(),
                        "fix",
                        task.question().kind() == OutsideTask.Kind.FIX));
        return Optional.of(new ClaimedTask(
                view(find(task.id())),
                claim.token(),
                instructions,
                JsonMapper.shared()
                        .readerForMapOf(Object.class)
                        .readValue(task.question().input())));
    }

    /** An answer that is refused for what it says leaves the claim standing. The rails come later, as for any worker. */
    public TaskView answer(Requester who, long id, String claim, Map<String, Object> given, @Nullable String patch) {
        requireWrite(who, id);
        OutsideTask task = held(id, claim);
        JsonNode answer = JsonMapper.shared().valueToTree(given);
        try {
            ExternalWorker.check(task.question(), answer);
        } catch (Worker.Failure e) {
            throw Problem.invalid(
                    e.getMessage() + " Answer again, as the end of the task's prompt shows; your claim stands.");
        }
        var checked = new OutsideTask.Answer(answer.toString(), tried(task, patch));
        return change(who, task, claim, "Answered", () -> tasks.answer(id, checked));
    }

    public TaskView release(Requester who, long id, String claim) {
        requireWrite(who, id);
        return change(who, find(id), claim, "Gave back", () -> tasks.release(id));
    }

    private Patch tried(OutsideTask task, @Nullable String patch) {
        if (patch == null || patch.isBlank()) {
            return new Patch(new byte[0]);
        }
        if (task.question().kind() != OutsideTask.Kind.FIX) {
            throw Problem.invalid("A %s task takes no patch. Answer again without one; your claim stands."
                    .formatted(task.question().kind().label()));
        }
        try {
            return PatchTrial.on(
                    mirrors.of(runs.find(task.loopId()).ref()), task.question().head(), patch);
        } catch (GitException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM,
                    "The patch could not be tried. %s Answer again; your claim stands.".formatted(e.getMessage()));
        }
    }

    private TaskView change(Requester who, OutsideTask task, String claim, String verb, Runnable write) {
        store.inTransaction(() -> {
            runs.lock(task.loopId());
            held(task.id(), claim);
            write.run();
            note(who, task, verb);
            store.timers().setDue(task.loopId(), clock.instant());
            return task;
        });
        // The deadline alone would not do: a pass that is just coming to rest replaces it.
        waker.wake(task.loopId());
        return view(find(task.id()));
    }

    private void note(Requester who, OutsideTask task, String verb) {
        String summary = "%s %s task %d.".formatted(verb, task.question().kind().label(), task.id());
        store.journal()
                .add(
                        task.loopId(),
                        Deed.of(Deed.Kind.TASK, "an outside agent of " + who.actor(), summary)
                                .with("head", task.question().head()));
    }

    private OutsideTask held(long id, String claim) {
        OutsideTask task = find(id);
        task.refusalOf(claim, clock.instant()).ifPresent(refusal -> {
            throw Problem.conflict(refusal);
        });
        return task;
    }

    private void requireWrite(Requester who, long id) {
        permits.require(who, Permission.WRITE, find(id).loopId(), () -> unknown(id));
    }

    private OutsideTask find(long id) {
        return tasks.find(id).orElseThrow(() -> unknown(id));
    }

    private static Problem unknown(long id) {
        return Problem.notFound("There is no task %d. Use the id that came with your claim.".formatted(id));
    }

    private TaskView view(OutsideTask task) {
        return new TaskView(
                task.id(),
                task.loopId(),
                runs.find(task.loopId()).url(),
                task.question().kind(),
                task.question().head().value(),
                task.claimAt(clock.instant())
                        .filter(claim -> task.state() == OutsideTask.State.OPEN)
                        .map(OutsideTask.Claim::until)
                        .orElse(null),
                task.createdAt());
    }
}
