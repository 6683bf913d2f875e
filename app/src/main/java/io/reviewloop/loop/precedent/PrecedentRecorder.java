package io.reviewloop.loop.precedent;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.repository.WriteAccessCheck;
import io.reviewloop.loop.rules.PrecedentRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Precedent.Kind;
import io.reviewloop.workspace.git.GitLog;
import java.time.Clock;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Records the precedents that people with write access set. Recording one twice changes nothing, so a pass does it
 * before it stores what it saw, and a crash in between loses nothing.
 */
@Component
public record PrecedentRecorder(
        PrecedentStore precedents,
        LoopDatabase database,
        GitHubClientRegistry githubs,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    private static final int MAX_REASON_LENGTH = 1500;

    /** {@code finding} is as it was before the decision. The caller has checked the access, and locked the loop. */
    public void recordDecision(Loop loop, Snapshot snapshot, Finding finding, Decision decision, Actor actor) {
        boolean toFix = decision.action() == Action.FIX;
        // A decision also voids an earlier precedent that says the opposite, even if it sets none itself.
        precedents.removeOtherKinds(finding.id(), toFix ? Kind.REOPENED : Kind.DECLINED);
        if (actor.agent()
                || !PrecedentRules.setsPrecedents(loop, snapshot, limits.get().privacy())) {
            return;
        }
        if (!toFix) {
            add(finding, Kind.DECLINED, actor.name(), decision.rationale());
        } else if (PrecedentRules.wasDeclined(finding, snapshot)) {
            add(finding, Kind.REOPENED, actor.name(), decision.rationale());
        }
    }

    /** The caller has checked the access, and locked the loop. */
    public void recordRevertRequest(StoredLoop stored, Predicate<Change> toRevert, Actor actor) {
        if (actor.agent() || !PrecedentRules.setsPrecedents(stored.loop())) {
            return;
        }
        stored.unrevertedFixes().stream()
                .filter(toRevert)
                .flatMap(change -> stored.findings(change::includes).stream())
                .forEach(finding -> add(finding, Kind.REVERTED, actor.name(), ""));
    }

    /** Only writers can push to the repository's own branches, but a fork belongs to the pull request's author. */
    public void recordPushedRevert(Loop claimed, Snapshot snapshot, Finding finding, GitLog.AuthoredCommit commit) {
        PullRequest pullRequest = snapshot.pullRequest();
        if (PrecedentRules.setsPrecedents(claimed, snapshot, limits.get().privacy())
                && !commit.isByBot()
                && (!pullRequest.fork() || authorCanWrite(pullRequest))) {
            database.runFenced(claimed, () -> add(finding, Kind.REVERTED, commit.author(), commit.message()));
        }
    }

    /** {@code stored} is the loop before the observations are applied. */
    public void recordThreadActions(StoredLoop stored, Snapshot snapshot, List<LoopEvent> observations) {
        Loop claimed = stored.loop();
        if (!PrecedentRules.setsPrecedents(claimed, snapshot, limits.get().privacy())) {
            return;
        }
        for (PrecedentRules.ThreadAction action : PrecedentRules.threadActions(stored, snapshot, observations)) {
            if (action instanceof PrecedentRules.Reopened reopened) {
                recordReopening(claimed, snapshot.pullRequest(), reopened);
            } else if (action instanceof PrecedentRules.Declined declined) {
                ReviewComment reply = declined.comment();
                database.runFenced(
                        claimed, () -> add(declined.finding(), Kind.DECLINED, "@" + reply.author(), reply.body()));
            } else if (action instanceof PrecedentRules.DeclineWithdrawn) {
                database.runFenced(
                        claimed,
                        () -> precedents.removeOtherKinds(action.finding().id(), Kind.REOPENED));
            } else if (action instanceof PrecedentRules.Explained explained) {
                ReviewComment comment = explained.comment();
                database.runFenced(
                        claimed,
                        () -> precedents.setReason(
                                explained.finding().id(), "@" + comment.author(), asReason(comment.body())));
            }
        }
    }

    /** GitHub does not say who reopened a thread, but only writers and the pull request's author can. */
    private void recordReopening(Loop claimed, PullRequest pullRequest, PrecedentRules.Reopened reopened) {
        ReviewComment comment = reopened.comment();
        if (comment != null) {
            database.runFenced(
                    claimed, () -> add(reopened.finding(), Kind.REOPENED, "@" + comment.author(), comment.body()));
        } else if (authorCanWrite(pullRequest)) {
            database.runFenced(claimed, () -> add(reopened.finding(), Kind.REOPENED, "", ""));
        }
    }

    private boolean authorCanWrite(PullRequest pullRequest) {
        return WriteAccessCheck.hasWriteAccess(
                githubs.clientFor(pullRequest.ref()), pullRequest.ref(), pullRequest.author());
    }

    private void add(Finding finding, Kind kind, String person, String reason) {
        if (PrecedentRules.canBePrecedent(finding)) {
            precedents.add(finding.id(), kind, person, asReason(reason), clock.instant());
        }
    }

    private static String asReason(String text) {
        return TextFormat.truncate(text.strip(), MAX_REASON_LENGTH);
    }
}
