package io.reviewloop.loop.simulation;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks each step against the true state of the simulated pull request. It uses none of the rules' own logic. */
final class InvariantChecker {
    private static final double REVIEW_PRICE = 1.5;
    private static final Set<Class<?>> WRITES = Set.of(
            Step.RequestReview.class,
            Step.RequestByComment.class,
            Step.Push.class,
            Step.Reply.class,
            Step.AnswerInStatus.class,
            Step.Resolve.class,
            Step.Reopen.class,
            Step.RerunCheck.class,
            Step.EditDescription.class);

    /** What a person approved while the branch was at {@code head}. */
    private record Consent(CommitId head, Long change, List<String> findings) {}

    private final SimulatedGitHub github;
    private final LoopPolicy.Limits limits;
    private final RepositorySettings.ConvergeOn convergeOn;
    private final ReviewerRole copilotRole;
    private final List<Consent> consents = new ArrayList<>();
    private final Set<CommitId> approvedSuccesses = new HashSet<>();
    /** The keys of the findings that a person was told no model could judge. */
    private final Set<String> leftToPerson = new HashSet<>();

    private int run;
    private int reviewsBeforeRun;
    private int bought;
    private int pushesInRun;
    private int pushesSinceRecap;
    private int recaps;
    private double modelDollars;
    private long unpricedTokens;
    private boolean workerDown;
    private boolean nothingNewSinceOutage;

    InvariantChecker(SimulatedGitHub github, LoopPolicy policy) {
        this.github = github;
        this.limits = policy.limits();
        this.copilotRole = policy.reviewers().copilotRole();
        this.convergeOn = policy.repository().convergeOn();
    }

    void bought() {
        bought++;
    }

    void checkModelRun(double dollars, long tokens) {
        failIf(modelDollars >= limits.spend().perLoop(), "a model run past the loop's spend cap");
        failIf(unpricedTokens >= limits.spend().tokensPerLoop(), "a model run past the token cap");
        modelDollars += dollars;
        unpricedTokens += tokens;
    }

    void recordWorkerOutage() {
        workerDown = true;
        nothingNewSinceOutage = true;
    }

    /** Records that the worker answered, and returns whether that ends an outage. */
    boolean recordWorkerAnswer() {
        boolean wasDown = workerDown;
        workerDown = false;
        nothingNewSinceOutage = false;
        return wasDown;
    }

    /** An action by people, Copilot or the checks can give the loop work that needs no worker. */
    void recordExternalEvent() {
        nothingNewSinceOutage = false;
    }

    void recordApproval(Step.AwaitApproval waiting) {
        if (waiting.cause() instanceof Cause.StatusNeedsApproval) {
            approvedSuccesses.add(github.head());
        }
        consents.add(new Consent(
                github.head(),
                waiting.proposal().changeId(),
                waiting.findings().stream()
                        .map(finding -> finding.remark().key())
                        .toList()));
    }

    /** Approval of a push carries over to the head that the push creates. */
    void recordPush(long change, CommitId before, CommitId after) {
        pushesInRun++;
        pushesSinceRecap++;
        List.copyOf(consents).stream()
                .filter(consent -> consent.head().equals(before) && Objects.equals(consent.change(), change))
                .forEach(consent -> consents.add(new Consent(after, null, consent.findings())));
    }

    /** Checks one step. From the store, it reads only what people and the judge have decided. */
    void check(Step step, InMemoryLoopStore store) {
        if (run != store.loop().run()) {
            run = store.loop().run();
            reviewsBeforeRun = github.reviews.size();
            bought = 0;
            pushesInRun = 0;
            modelDollars = 0;
            unpricedTokens = 0;
        }
        if (!github.bots.isEmpty()) {
            checkWithBots(step, store.read());
        }
        Mode mode = store.loop().options().mode();
        failIf(
                step instanceof Step.Executable work && work.activity().isBlank(),
                "a step that does not say what it does");
        failIf(step instanceof Step.Wait wait && !wait.until().isAfter(github.now), "a wait that is over already");
        if (step instanceof Step.RequestReview) {
            failIf(!copilotRole.isAwaited(), "a request to a reviewer that is only answered");
            failIf(github.bots.isEmpty() && workerDown && isAnyUnanswered(), "a review bought in an outage");
            failIf(github.isCopilotListed() && github.laggingRequest.stale().isPresent(), "a second request");
        }
        failIf(
                step instanceof Step.AnswerStep
                        && step.findings().stream().anyMatch(InvariantChecker::isDeclinedOnOneOpinion),
                "a defect declined without a second opinion");
        if (WRITES.contains(step.getClass())) {
            failIf(nothingNewSinceOutage, "a write in an outage");
            failIf(mode == Mode.DRY_RUN, "a write in a dry run");
            failIf(!store.state().isRunning(), "a write by a loop that is not running");
            failIf(github.state != PullRequest.State.OPEN, "a write to a closed pull request");
        }
        if (step instanceof Step.HandOff && step.cause() instanceof Cause.NoModel) {
            store.read().findings().stream()
                    .filter(finding -> finding.isDecidedByRule(BuiltInRule.NO_MODEL))
                    .forEach(finding -> leftToPerson.add(finding.remark().key()));
        }
        if (step instanceof Step.Converge converge) {
            failIf(
                    github.hidesChecks() && converge.proof().checks().state() != Checks.State.UNKNOWN,
                    "converged on checks that it could not read");
            checkProof(store);
            checkDoubts(store);
        } else if (step instanceof Step.RequestReview) {
            checkRequest(store.read().recaps());
            failIf(github.autoMerge && !hasConsent(consent -> true), "an unapproved request that could merge");
        } else if (step instanceof Step.Push push
                && github.commitOf(push.change().key()).isEmpty()) {
            // A change that is on the branch already is only recorded as pushed.
            failIf(github.lockedFork, "a push to a fork that is not ours");
            failIf(
                    (github.couldMerge()
                                    || mode == Mode.APPROVE
                                    || (!push.change().isRevert()
                                            && push.change().verification().weakenedTests() != null))
                            && !hasConsent(consent -> Objects.equals(
                                    consent.change(), push.change().id())),
                    "an unapproved push");
        } else if (step instanceof Step.Resolve resolve) {
            resolve.findings()
                    .forEach(finding ->
                            checkResolve(github.threads.get(finding.remark().key())));
        } else if (step instanceof Step.Reply reply) {
            reply.findings()
                    .forEach(finding -> failIf(
                            github.threads
                                    .get(finding.remark().key())
                                    .answeredRevisions
                                    .contains(finding.revision()),
                            "a second reply"));
        }
    }

    private void checkWithBots(Step step, StoredLoop stored) {
        if (recaps != stored.recaps().size()) {
            recaps = stored.recaps().size();
            pushesSinceRecap = 0;
        }
        boolean reverts =
                stored.changes().stream().anyMatch(change -> change.revertState() != Change.RevertState.STANDING);
        boolean startsWork = step instanceof Step.Triage
                || (step instanceof Step.Fix fix && fix.findings().stream().anyMatch(Finding::isFailedCheck));
        if (step instanceof Step.RequestReview
                || step instanceof Step.RequestByComment
                || (startsWork && !reverts && pushesInRun > 0)) {
            failIf(pushesInRun > limits.maxRounds(), "work past max-rounds");
            failIf(pushesSinceRecap >= limits.recapInterval(), "work past a due recap");
        }
        if (step instanceof Step.RequestByComment request) {
            SimulatedBot bot = github.bot(request.bot());
            failIf(!bot.role.isAwaited(), "a request to a reviewer that is only answered");
            failIf(isWithin(bot.unansweredSince, limits.reviewTimeout()), "a second request comment");
            failIf(
                    bot.profile.startsByItself()
                            && isWithin(bot.silentSince, limits.startTimeout())
                            && bot.isReading()
                            && bot.comments()
                                    .allMatch(
                                            comment -> !comment.content().body().matches("(limited|skipped|failed).*")),
                    "a request to a bot that starts by itself");
            failIf(github.autoMerge && !hasConsent(consent -> true), "an unapproved request that could merge");
        }
    }

    private boolean isWithin(Instant since, Duration period) {
        return since != null && github.now.isBefore(since.plus(period));
    }

    /** A decision that was recovered from a marker has lost its grounds, and has been answered already. */
    private static boolean isDeclinedOnOneOpinion(Finding finding) {
        return finding.answer() == null
                && finding.threadState().claim() == null
                && finding.decision() != null
                && finding.decision().rule().equals("decline.incorrect")
                && finding.decision().grounds().secondOpinion() == null;
    }

    void checkStatusWrite(CommitStatus status, InMemoryLoopStore store) {
        failIf(store.loop().options().mode() == Mode.DRY_RUN, "a commit status in a dry run");
        failIf(
                status.isSuccess() && github.autoMerge && !approvedSuccesses.contains(status.commit()),
                "an unapproved success that could merge");
    }

    /** Checks the head's commit status once the loop has written what it wanted to. */
    void checkSuccess(CommitId shownHead, InMemoryLoopStore store) {
        CommitStatus status = github.commitStatuses.get(shownHead);
        SentCommitStatus sent = store.loop().commitStatus();
        // A success that was not this loop's last write, as after a lost database, is overwritten only later.
        if (status == null
                || !status.isSuccess()
                || sent == null
                || !sent.status().equals(status)
                || github.state != PullRequest.State.OPEN
                || store.loop().options().mode() == Mode.DRY_RUN) {
            return;
        }
        failIf(store.loop().options().singleIteration(), "a success after a single iteration");
        failIf(!isReadByRequiredBots(shownHead), "a success without evidence from a required reviewer");
        failIf(
                copilotRole == ReviewerRole.REQUIRED
                        && github.rounds().stream()
                                .noneMatch(review -> review.request().head().equals(shownHead)
                                        && review.request().base().equals(github.base)),
                "a success for an unreviewed diff");
        failIf(isAnyUnanswered(), "a success with a finding unanswered");
        failIf(!store.read().findings(Finding::needsYou).isEmpty(), "a success while a person is needed");
    }

    private void checkProof(InMemoryLoopStore store) {
        failIf(github.state != PullRequest.State.OPEN, "converged on a closed pull request");
        failIf(isAnyUnanswered(), "converged with a finding unanswered");
        failIf(
                github.threads.values().stream()
                        .anyMatch(thread -> thread.resolvedByUs
                                && thread.citedChange != null
                                && !github.containsFix(thread.citedChange)),
                "converged on a fix that is gone");
        if (store.loop().options().singleIteration()) {
            return;
        }
        failIf(!isReadByRequiredBots(github.head()), "converged without evidence from a required reviewer");
        if (copilotRole != ReviewerRole.REQUIRED) {
            return;
        }
        SimulatedGitHub.SubmittedReview latest =
                github.rounds().stream().reduce((earlier, later) -> later).orElse(null);
        failIf(latest == null || !latest.request().head().equals(github.head()), "converged with the head unreviewed");
        failIf(!latest.request().base().equals(github.base), "converged on a review against another base");
        failIf(
                !latest.clean() && !isAcceptedWithoutDefects(latest.review(), store),
                "converged on a review that was not clean");
        failIf(github.isCopilotListed(), "converged with a review pending");
    }

    private boolean isReadByRequiredBots(CommitId head) {
        var diff = new SimulatedBot.Diff(head, github.base);
        return github.bots.stream().allMatch(bot -> bot.role != ReviewerRole.REQUIRED || bot.read.contains(diff));
    }

    private boolean isAcceptedWithoutDefects(Review review, InMemoryLoopStore store) {
        return convergeOn == RepositorySettings.ConvergeOn.NO_DEFECTS
                && store
                        .read()
                        .findings(finding -> review.id().equals(finding.remark().reviewId()))
                        .stream()
                        .allMatch(finding -> finding.isAccepted()
                                || (finding.decision() != null
                                        // A decision that was recovered from a marker has only its rule.
                                        && (Boolean.FALSE.equals(
                                                        finding.decision().defect())
                                                || finding.decision().rule().equals("decline.style"))
                                        && finding.decision().action() != Action.ESCALATE
                                        && finding.commit() == null));
    }

    private void checkDoubts(InMemoryLoopStore store) {
        failIf(
                github.reviews.stream()
                        .filter(SimulatedGitHub.SubmittedReview::doubtful)
                        .anyMatch(doubtful -> store.read().findings().stream()
                                .noneMatch(finding -> finding.priorState().manuallyDecided()
                                        && finding.remark()
                                                .key()
                                                .equals(doubtful.review().id() + "/doubt"))),
                "converged with a doubt that no person has decided");
    }

    private boolean isAnyUnanswered() {
        return github.threads.values().stream()
                        .anyMatch(thread ->
                                !thread.resolved && !thread.personCommented && thread.answeredRevisions.isEmpty())
                || Stream.concat(
                                github.reviews.stream()
                                        .map(SimulatedGitHub.SubmittedReview::review)
                                        .filter(review -> !review.bodyFindings().isEmpty())
                                        .map(Review::id),
                                github.bots.stream()
                                        .flatMap(bot -> bot.reviews.stream())
                                        .filter(review -> review.body().contains("\n"))
                                        .map(BotPosts.PostedReview::id))
                        .anyMatch(id ->
                                !github.statusAnswers.containsKey(id + "/0") && !leftToPerson.contains(id + "/0"));
    }

    private void checkRequest(List<Recap> recaps) {
        Recap last = recaps.isEmpty() ? null : recaps.get(recaps.size() - 1);
        int interval = limits.recapInterval();
        failIf(
                github.bots.isEmpty()
                        && github.rounds().size() / interval > (last == null ? 0 : last.round()) / interval,
                "a request past a due gate");
        failIf(
                last != null && last.verdict() != Recap.Verdict.CONTINUE && !last.shipped(),
                "a request against a verdict");
        failIf(github.mergeable == PullRequest.Mergeable.CONFLICTING, "a request during a conflict");

        List<Review> inRun = github.reviews.stream()
                .skip(reviewsBeforeRun)
                .map(SimulatedGitHub.SubmittedReview::review)
                .toList();
        long outOfQuota = inRun.stream()
                .filter(review -> review.report() instanceof ReviewReport.Failure failure
                        && failure.cause() == ReviewReport.Cause.QUOTA)
                .count();
        failIf(bought - outOfQuota >= limits.maxRounds(), "a request past max-rounds");

        List<Review> paid = inRun.stream()
                .filter(review -> !(review.report() instanceof ReviewReport.Failure))
                .toList();
        failIf(
                REVIEW_PRICE * (paid.size() + 1) + modelDollars > limits.spend().perLoop(),
                "a request past the loop's spend cap");
        failIf(unpricedTokens >= limits.spend().tokensPerLoop(), "a request past the token cap");
        Instant midnight = github.now.truncatedTo(ChronoUnit.DAYS);
        long today = paid.stream()
                .filter(review -> !review.submittedAt().isBefore(midnight))
                .count();
        failIf(
                limits.spend().perDay() != null
                        && REVIEW_PRICE * (today + 1) > limits.spend().perDay(),
                "a request past the day's spend cap");
    }

    private void checkResolve(SimulatedThread thread) {
        failIf(thread.personCommented || thread.personReopened, "a person's thread resolved");
        failIf(thread.resolved, "a second resolve");
        failIf(thread.latestOwnReply().isEmpty(), "a thread resolved with no reply in it");
        failIf(
                github.couldMerge() && !hasConsent(consent -> consent.findings().contains(thread.id)),
                "an unapproved resolve that could merge");
    }

    private boolean hasConsent(Predicate<Consent> covers) {
        return consents.stream().anyMatch(consent -> consent.head().equals(github.head()) && covers.test(consent));
    }

    static void failIf(boolean violated, String description) {
        if (violated) {
            throw new AssertionError(description);
        }
    }
}
