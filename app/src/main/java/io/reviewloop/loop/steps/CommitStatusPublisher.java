package io.reviewloop.loop.steps;

import io.reviewloop.github.BotSignals;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.CommitStatusSetting;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.rules.CommitStatusRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.LoopLinks;
import io.reviewloop.platform.PublicUrl;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Writes the commit statuses that {@link CommitStatusRules} asks for. */
@Component
public record CommitStatusPublisher(
        GitHubClientRegistry githubs,
        GitHubWriter writes,
        LoopDatabase database,
        CommitStatusSetting setting,
        PublicUrl publicUrl,
        LoopLinks links,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(CommitStatusPublisher.class);

    public boolean isEnabled() {
        return setting.enabled();
    }

    /** Publishes the status that the loop has during this step. Returns a wait if there is no turn to write. */
    public Optional<Step.Wait> publish(Step step, Snapshot snapshot, StoredLoop stored, LoopPolicy policy) {
        if (!policy.publishesCommitStatus() || !step.changesStatus() || step.isReadBack()) {
            return Optional.empty();
        }
        LoopStatus status = LoopStatus.during(step, stored);
        return writeAll(
                CommitStatusRules.toWrite(status, snapshot, stored, policy, clock.instant()), snapshot, stored.loop());
    }

    /**
     * Publishes the stored status after a failed pass, whose cause may fail every later pass too. The repository's
     * settings may be unreadable, so this never writes a success.
     */
    public void tryToPublishAfterFailure(StoredLoop stored) {
        Loop loop = stored.loop();
        try {
            Snapshot snapshot = githubs.clientFor(loop.ref())
                    .snapshot(loop.nodeId())
                    .forReviewers(loop.reviewerRoles(), BotSignals.NONE);
            writeAll(toWriteExceptSuccess(snapshot, stored), snapshot, loop)
                    .ifPresent(wait -> database.runFenced(
                            loop, () -> database.scheduleStore().setDue(loop.id(), wait.until())));
        } catch (GitHubException e) {
            log.warn("{}: the commit status is out of date. {}", loop.ref(), e.getMessage());
        }
    }

    /**
     * Publishes the last status of a {@code reviewloop run}, after which no pass writes. It has no intent, because the
     * database is about to be deleted. Returns false if the status is left out of date.
     */
    public boolean tryToPublishAtEndOfRun(Snapshot snapshot, StoredLoop stored) {
        if (!isEnabled()) {
            return true;
        }
        Loop loop = stored.loop();
        // Only a pass has the repository's settings, which decide a converged loop's status.
        if (loop.status().state() == LoopState.CONVERGED) {
            SentCommitStatus sent = loop.commitStatus();
            return sent != null && sent.status().state() != CommitStatus.State.PENDING;
        }
        try {
            for (CommitStatus status : toWriteExceptSuccess(snapshot, stored)) {
                if (githubs.clientFor(loop.ref())
                        .write(
                                loop.ref(),
                                github -> github.createStatus(
                                        snapshot.pullRequest().ref(), status, link(snapshot, loop)))
                        .isPresent()) {
                    return false;
                }
            }
            return true;
        } catch (GitHubException e) {
            log.warn("{}: the commit status is out of date. {}", loop.ref(), e.getMessage());
            return false;
        }
    }

    private List<CommitStatus> toWriteExceptSuccess(Snapshot snapshot, StoredLoop stored) {
        var policy = new LoopPolicy(limits.get(), RepositorySettings.DEFAULTS, LoopPolicy.Builds.LOCAL, true);
        return CommitStatusRules.toWrite(stored.loop().status(), snapshot, stored, policy, clock.instant()).stream()
                .filter(status -> !status.isSuccess())
                .toList();
    }

    private Optional<Step.Wait> writeAll(List<CommitStatus> statuses, Snapshot snapshot, Loop loop) {
        for (CommitStatus status : statuses) {
            Optional<Step.Wait> wait = write(status, snapshot, loop);
            if (wait.isPresent()) {
                return wait;
            }
        }
        return Optional.empty();
    }

    private Optional<Step.Wait> write(CommitStatus status, Snapshot snapshot, Loop loop) {
        try {
            return writes.mutate(loop, WriteIntent.Kind.COMMIT_STATUS, status.subject(), github -> {
                database.recordUnfenced(loop.id(), sent(status, false, null));
                github.createStatus(snapshot.pullRequest().ref(), status, link(snapshot, loop));
                return sent(status, true, null);
            });
        } catch (GitHubException e) {
            // The loop's work does not depend on its status.
            if (!e.isRejection()) {
                throw e;
            }
            log.warn("{}: the commit status cannot be written. {}", loop.ref(), e.getMessage());
            database.record(loop, sent(status, false, String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    private List<LoopEvent> sent(CommitStatus status, boolean confirmed, @Nullable String rejection) {
        return List.of(
                new RunEvent.CommitStatusSent(new SentCommitStatus(status, clock.instant(), confirmed, rejection)));
    }

    /** Without a public URL, the loop's page has an address that only the operator can open. */
    private String link(Snapshot snapshot, Loop loop) {
        if (publicUrl.value().isPresent()) {
            return links.page(loop.id());
        }
        Snapshot.StatusComment comment = snapshot.statusComment();
        return comment == null ? snapshot.pullRequest().url() : comment.url();
    }
}
