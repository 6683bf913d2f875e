package io.reviewloop.rules.simulation;

import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Policy;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.Step;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Holds each step against what is true in the world. It uses none of the rules' own reasoning. */
final class Witness {
    private static final double PRICE = 1.5;
    private static final Set<Class<?>> WRITES = Set.of(
            Step.RequestReview.class,
            Step.Push.class,
            Step.Reply.class,
            Step.AnswerInStatus.class,
            Step.Resolve.class,
            Step.Reopen.class,
            Step.RerunCheck.class,
            Step.Reword.class);

    /** What a person agreed to, with the branch at that head. */
    private record Consent(CommitId head, Long change, List<String> findings) {}

    private final World world;
    private final Policy.Limits limits;
    private final List<Consent> consents = new ArrayList<>();
    /** The keys of the findings that a person was told no model could judge. */
    private final Set<String> leftToPerson = new HashSet<>();

    private int run;
    private int reviewsBeforeRun;
    private int bought;
    private boolean workerDown;
    private boolean nothingNewSinceOutage;

    Witness(World world, Policy.Limits limits) {
        this.world = world;
        this.limits = limits;
    }

    void bought() {
        bought++;
    }

    void workerIsDown() {
        workerDown = true;
        nothingNewSinceOutage = true;
    }

    /** Whether that ends an outage. */
    boolean workerAnswered() {
        boolean wasDown = workerDown;
        workerDown = false;
        nothingNewSinceOutage = false;
        return wasDown;
    }

    /** What people, Copilot or the checks do can give the loop work that needs no worker. */
    void somethingHappened() {
        nothingNewSinceOutage = false;
    }

    void approved(Step.AwaitApproval waiting) {
        consents.add(new Consent(
                world.head(),
                waiting.proposal().changeId(),
                waiting.findings().stream()
                        .map(finding -> finding.remark().key())
                        .toList()));
    }

    /** Consent to a push carries over to the head that it makes. */
    void pushed(long change, CommitId before, CommitId after) {
        List.copyOf(consents).stream()
                .filter(consent -> consent.head().equals(before) && Objects.equals(consent.change(), change))
                .forEach(consent -> consents.add(new Consent(after, null, consent.findings())));
    }

    /** Of the books it reads only what people and the judge have said. */
    void check(Step step, Books books) {
        if (run != books.run) {
            run = books.run;
            reviewsBeforeRun = world.reviews.size();
            bought = 0;
        }
        Mode mode = books.options.mode();
        never(step.reason().isBlank(), "a step with no reason");
        never(step instanceof Step.Wait wait && !wait.until().isAfter(world.now), "a wait that is over already");
        if (step instanceof Step.RequestReview) {
            never(workerDown && isAnyUnanswered(), "a review bought in an outage");
            never(world.isCopilotListed() && world.laggingRequest.stale().isPresent(), "a second request");
        }
        if (WRITES.contains(step.getClass())) {
            never(nothingNewSinceOutage, "a write in an outage");
            never(mode == Mode.DRY_RUN, "a write in a dry run");
            never(!books.status.state().isRunning(), "a write by a loop that is not running");
            never(world.state != PullRequest.State.OPEN, "a write to a closed pull request");
        }
        if (step instanceof Step.HandOff && step.reason().contains("has no model")) {
            books.findings.stream()
                    .filter(row -> row.read().isBy(Rail.NO_MODEL))
                    .forEach(row -> leftToPerson.add(row.remark.key()));
        }
        if (step instanceof Step.Converge converge) {
            never(
                    world.hidesChecks() && converge.proof().checks().state() != Checks.State.UNKNOWN,
                    "converged on checks that it could not read");
            checkProof(books.options.singleIteration());
            checkDoubts(books);
        } else if (step instanceof Step.RequestReview) {
            checkRequest(books.recaps);
            never(world.autoMerge && !hasConsent(consent -> true), "an unapproved request that could merge");
        } else if (step instanceof Step.Push push
                && world.commitOf(push.change().key()).isEmpty()) {
            // A change that is on the branch already is only recorded as pushed.
            never(world.lockedFork, "a push to a fork that is not ours");
            never(
                    (world.couldMerge() || mode == Mode.APPROVE)
                            && !hasConsent(consent -> Objects.equals(
                                    consent.change(), push.change().id())),
                    "an unapproved push");
        } else if (step instanceof Step.Resolve resolve) {
            resolve.findings()
                    .forEach(finding ->
                            checkResolve(world.threads.get(finding.remark().key())));
        } else if (step instanceof Step.Reply reply) {
            reply.findings()
                    .forEach(finding -> never(
                            world.threads
                                    .get(finding.remark().key())
                                    .answeredRevisions
                                    .contains(finding.revision()),
                            "a second reply"));
        }
    }

    private void checkProof(boolean singleIteration) {
        never(world.state != PullRequest.State.OPEN, "converged on a closed pull request");
        never(isAnyUnanswered(), "converged with a finding unanswered");
        never(
                world.threads.values().stream()
                        .anyMatch(thread -> thread.resolvedByUs && thread.cited != null && !world.holds(thread.cited)),
                "converged on a fix that is gone");
        if (singleIteration) {
            return;
        }
        World.Delivered latest =
                world.rounds().stream().reduce((earlier, later) -> later).orElse(null);
        never(latest == null || !latest.of().head().equals(world.head()), "converged with the head unreviewed");
        never(!latest.of().base().equals(world.base), "converged on a review against another base");
        never(!latest.clean(), "converged on a review that was not clean");
        never(world.isCopilotListed(), "converged with a review pending");
    }

    private void checkDoubts(Books books) {
        never(
                world.reviews.stream()
                        .filter(World.Delivered::doubtful)
                        .anyMatch(doubtful -> books.findings.stream()
                                .noneMatch(row -> row.ruled
                                        && row.remark
                                                .key()
                                                .equals(doubtful.review().id() + "/doubt"))),
                "converged with a doubt that no person has decided");
    }

    private boolean isAnyUnanswered() {
        return world.threads.values().stream()
                        .anyMatch(
                                thread -> !thread.resolved && !thread.personSpoke && thread.answeredRevisions.isEmpty())
                || world.reviews.stream()
                        .map(World.Delivered::review)
                        .anyMatch(review -> !review.bodyFindings().isEmpty()
                                && !world.statusAnswers.containsKey(review.id() + "/0")
                                && !leftToPerson.contains(review.id() + "/0"));
    }

    private void checkRequest(List<Recap> recaps) {
        Recap last = recaps.isEmpty() ? null : recaps.get(recaps.size() - 1);
        int interval = limits.recapInterval();
        never(
                world.rounds().size() / interval > (last == null ? 0 : last.round()) / interval,
                "a request past a due gate");
        never(
                last != null && last.verdict() != Recap.Verdict.CONTINUE && !last.shipped(),
                "a request against a verdict");
        never(world.mergeable == PullRequest.Mergeable.CONFLICTING, "a request during a conflict");

        List<Review> inRun = world.reviews.stream()
                .skip(reviewsBeforeRun)
                .map(World.Delivered::review)
                .toList();
        long outOfQuota = inRun.stream()
                .filter(review ->
                        review.report() instanceof Report.Failure failure && failure.cause() == Report.Cause.QUOTA)
                .count();
        never(bought - outOfQuota >= limits.maxRounds(), "a request past max-rounds");

        List<Review> paid = inRun.stream()
                .filter(review -> !(review.report() instanceof Report.Failure))
                .toList();
        never(PRICE * (paid.size() + 1) > limits.spend().perLoop(), "a request past the loop's spend cap");
        Instant midnight = world.now.truncatedTo(ChronoUnit.DAYS);
        long today = paid.stream()
                .filter(review -> !review.submittedAt().isBefore(midnight))
                .count();
        never(
                limits.spend().perDay() != null
                        && PRICE * (today + 1) > limits.spend().perDay(),
                "a request past the day's spend cap");
    }

    private void checkResolve(Talk thread) {
        never(thread.personSpoke || thread.personReopened, "a person's thread resolved");
        never(thread.resolved, "a second resolve");
        never(thread.ourLatest().isEmpty(), "a thread resolved with no reply in it");
        never(
                world.couldMerge() && !hasConsent(consent -> consent.findings().contains(thread.id)),
                "an unapproved resolve that could merge");
    }

    private boolean hasConsent(Predicate<Consent> covers) {
        return consents.stream().anyMatch(consent -> consent.head().equals(world.head()) && covers.test(consent));
    }

    static void never(boolean happened, String what) {
        if (happened) {
            throw new AssertionError(what);
        }
    }
}
