package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.Checks;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.CarriedState.PendingRequest;
import io.reviewloop.loop.CarriedState.Reviews;
import io.reviewloop.loop.CarriedState.UncheckedPush;
import io.reviewloop.loop.CarriedState.Used;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a loop passes on in its status comment, and how a run continues from that. */
public final class CarriedStateRules {

    // These keep the state within the 5,000 characters that the comment's text leaves free.
    private static final int MAX_RECAPS = 4;
    private static final int RATIONALE_LENGTH = 200;
    private static final int MAX_CHECKS = 10;
    private static final int MAX_HEADS = 3;
    private static final int CHECK_NAME_LENGTH = 30;

    private CarriedStateRules() {}

    /**
     * The state of a pull request whose comment carries none. If ReviewLoop has worked on it, the comment is an older
     * release's or was deleted, and every review so far counts.
     */
    public static CarriedState estimate(Snapshot snapshot, Instant now) {
        boolean workedOn = snapshot.statusComment() != null
                || snapshot.threads().stream()
                        .flatMap(thread -> thread.comments().stream())
                        .anyMatch(comment -> comment.authorKind() == ReviewComment.AuthorKind.REVIEWLOOP);
        List<Review> rounds = snapshot.reviews().stream()
                .filter(review -> workedOn && review.isRound())
                .toList();
        double dollars = rounds.stream()
                .mapToDouble(review -> snapshot.reviewer().priceOf(review.effort()))
                .sum();
        List<String> heads = headsWithBots(snapshot);
        var used = new Used(Math.max(rounds.size(), heads.size()), 0, dollars, 0, 0, heads.size(), 0);
        return CarriedState.initial(snapshot.head(), used, now)
                .withReviews(new Reviews(latest(heads), null, List.of()));
    }

    /** The repository's file is not read yet, so only our own comments show which bots were reviewers. */
    private static List<String> headsWithBots(Snapshot snapshot) {
        Map<NodeId, List<ReviewThread>> threads = snapshot.threadsByReview();
        Stream<CommitId> answered = snapshot.botPosts().reviews().stream()
                .filter(review -> threads.getOrDefault(review.id(), List.of()).stream()
                        .anyMatch(thread -> thread.ourReply().isPresent()))
                .flatMap(review -> Stream.ofNullable(review.commit()));
        Stream<CommitId> asked = snapshot.botPosts().requests().stream().map(BotPosts.Request::head);
        return Stream.concat(answered, asked).map(CommitId::value).distinct().toList();
    }

    /**
     * Returns the state to write with this status.
     *
     * @param earlier what this run started from, whose spend and recaps are in the stored loop. Null in a service
     */
    public static CarriedState current(
            LoopStatus status,
            Snapshot snapshot,
            StoredLoop stored,
            @Nullable CarriedState earlier,
            LoopPolicy.Limits limits,
            Instant now) {
        var policy = new LoopPolicy(limits, RepositorySettings.DEFAULTS, LoopPolicy.Builds.LOCAL);
        var input = new RuleInput(snapshot, stored, policy.withEarlier(earlier), now);
        Used before = earlier == null ? Used.NONE : earlier.used();
        long pushes = input.countFixPushesInRun();
        StoredLoop.EstimatedSpend spent = stored.spent();
        return new CarriedState(
                earlier != null,
                status.state(),
                status.cause().wireName(),
                snapshot.head(),
                status.needsYou(),
                seenUntil(input),
                new Used(
                        before.requests()
                                + (int) Math.max(
                                        ReviewRequestRules.countInThisRun(input),
                                        headsAskedOfBots(snapshot, stored).size()),
                        before.pushes() + (int) pushes,
                        spent.inRun().reviews(),
                        spent.inRun().model(),
                        spent.unpricedTokensInRun(),
                        countHeads(before, stored),
                        AuthorCheckRules.countPushes(input)),
                spent.modelTotal(),
                latestRecaps(stored.recaps()),
                Lists.last(input.unansweredRequests())
                        .filter(request -> request.isAccepted() || request.mayBePaidByUs())
                        .map(request -> new PendingRequest(request.headOid(), request.at()))
                        .or(() -> unanswered(earlier, input))
                        .orElse(null),
                status.state() == LoopState.CONVERGED
                        ? null
                        : uncheckedPush(earlier, input).orElse(null),
                reviews(input));
    }

    private static int countHeads(Used before, StoredLoop stored) {
        return before.heads()
                + stored.countedHeads().map(CountedHeads::countInRun).orElse(0);
    }

    private static Reviews reviews(RuleInput input) {
        Reviews before = input.earlier().map(CarriedState::reviews).orElse(Reviews.NONE);
        List<String> counted =
                input.stored().countedHeads().map(CountedHeads::heads).orElse(List.of());
        // A late review of an old head must not displace the current head, which is the likeliest to be read again.
        List<String> heads = Stream.concat(before.countedHeads().stream(), counted.stream())
                .distinct()
                .sorted(Comparator.comparing(input.head().value()::equals))
                .toList();
        boolean asked =
                input.requestsForHead(input.reviewerName()).stream().anyMatch(request -> request.run() == input.run());
        List<String> readBy = input.storedReviewersOnHead().stream()
                .filter(reviewer -> reviewer.read() && reviewer.role().isAwaited())
                .map(ReviewerStatus::name)
                .toList();
        return new Reviews(latest(heads), asked ? input.head() : before.askedOfCopilot(), readBy);
    }

    private static List<String> latest(List<String> heads) {
        return heads.stream().skip(Math.max(0, heads.size() - MAX_HEADS)).toList();
    }

    /** All the bots that are asked about one head make one round. */
    private static Set<CommitId> headsAskedOfBots(Snapshot snapshot, StoredLoop stored) {
        return stored.requests().stream()
                .filter(request -> request.run() == stored.loop().run()
                        && request.mayBePaidByUs()
                        && !request.reviewer().equals(snapshot.reviewer().name()))
                .map(ReviewRequest::headOid)
                .collect(Collectors.toSet());
    }

    /** Counts the request that a step is about to send. Its price counts once a run sees the review. */
    public static CarriedState before(
            Step step, CarriedState state, Snapshot snapshot, StoredLoop stored, Instant now) {
        if (step instanceof Step.RequestReview) {
            return state.plusRequest(new PendingRequest(state.head(), now))
                    .withReviews(state.reviews().withAskedOfCopilot(state.head()));
        }
        // A bot's request is a comment, so the next run sees for itself that it is pending.
        return step instanceof Step.RequestByComment
                        && !headsAskedOfBots(snapshot, stored).contains(state.head())
                ? state.plusRequest(state.request())
                : state;
    }

    /** Whether a run that was killed now would forget something that GitHub does not show. */
    public static boolean needsSaving(CarriedState state, CarriedState saved) {
        return state.used().requests() > saved.used().requests()
                || state.used().pushes() > saved.used().pushes()
                || state.used().heads() > saved.used().heads()
                || state.used().modelDollars() > saved.used().modelDollars()
                || state.used().unpricedTokens() > saved.used().unpricedTokens()
                || !state.recaps().equals(saved.recaps())
                || (state.uncheckedPush() != null && !state.uncheckedPush().equals(saved.uncheckedPush()));
    }

    private static Instant seenUntil(RuleInput input) {
        Set<NodeId> handled = input.stored().handledCommands();
        Instant latest = Stream.of(
                        Stream.of(input.loop().runStartedAt()),
                        input.stored().reviews().stream().map(StoredReview::submittedAt),
                        input.snapshot().commands().stream()
                                .filter(command -> handled.contains(command.id()))
                                // A run takes the commands of the second in which it starts.
                                .map(command -> command.at().plusSeconds(1)))
                .flatMap(times -> times)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        // A run can end between seeing a review and carrying out an older command. A decision is found in its thread.
        return SlashCommandRules.unhandled(input)
                .filter(command -> !command.decidesFinding())
                .map(SlashCommand::at)
                .filter(latest::isAfter)
                .min(Comparator.naturalOrder())
                .orElse(latest);
    }

    /** The rules read only the recaps since the last scheduled one, and only the latest rationale. */
    private static List<Recap> latestRecaps(List<Recap> recaps) {
        return recaps.stream()
                .skip(Math.max(0, recaps.size() - MAX_RECAPS))
                .map(recap -> new Recap(
                        recap.round(),
                        recap.verdict(),
                        recap.byPerson(),
                        recap.byAgent(),
                        recap.judgeVerdict(),
                        recap.equals(recaps.get(recaps.size() - 1))
                                ? TextFormat.truncate(TextFormat.oneLine(recap.rationale()), RATIONALE_LENGTH)
                                : "",
                        List.of(),
                        List.of(),
                        recap.shipped(),
                        recap.createdAt(),
                        null))
                .toList();
    }

    static Optional<PendingRequest> unanswered(@Nullable CarriedState earlier, RuleInput input) {
        boolean answered = earlier == null
                || input.snapshot().reviews().stream()
                        .anyMatch(review -> review.submittedAt().isAfter(earlier.seenUntil()));
        return earlier == null || answered ? Optional.empty() : Optional.ofNullable(earlier.request());
    }

    private static Optional<UncheckedPush> uncheckedPush(@Nullable CarriedState earlier, RuleInput input) {
        Change push = input.stored().lastPush().orElse(null);
        if (push == null) {
            return Optional.ofNullable(earlier).map(CarriedState::uncheckedPush);
        }
        return Optional.ofNullable(push.baseline())
                .map(before -> new UncheckedPush(
                        requireNonNull(push.commit()),
                        requireNonNull(push.pushedAt()),
                        before.verifies() || !before.expected().isEmpty(),
                        before.failed().stream()
                                .map(CarriedStateRules::shorten)
                                .distinct()
                                .limit(MAX_CHECKS)
                                .toList()));
    }

    private static String shorten(String checkName) {
        return TextFormat.truncate(checkName, CHECK_NAME_LENGTH);
    }

    /** The limits of a run whose database knows nothing of the earlier rounds. */
    public static LoopPolicy.Limits remaining(LoopPolicy.Limits limits, CarriedState earlier) {
        return limits.withMaxRounds(
                Math.max(0, limits.maxRounds() - earlier.used().rounds()));
    }

    /** Returns the step to take instead of the rules' own, given what an earlier run has left unfinished. */
    public static Step insteadOf(
            Step step, CarriedState earlier, Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        var input = new RuleInput(snapshot, stored, policy, now);
        int maxRounds = policy.limits().maxRounds();
        boolean outOfRounds = step instanceof Step.Triage
                && Math.max(earlier.used().pushes(), countHeads(earlier.used(), stored)) > maxRounds;
        if (outOfRounds || step.cause() instanceof Cause.RoundLimit) {
            return new Step.HandOff(new Cause.RoundLimit(maxRounds));
        }
        if (step.phase() != Phase.REQUESTING && !(step instanceof Step.Converge)) {
            return step;
        }
        return awaitChecks(earlier, input)
                .or(() -> unanswered(earlier, input)
                        .filter(request -> step instanceof Step.RequestReview)
                        .flatMap(request -> ReviewRequestRules.awaitReview(input, request.head(), request.at())))
                .orElse(step);
    }

    /** The earlier run's patch is gone with its database, so a check that the push broke is left to a person. */
    private static Optional<Step> awaitChecks(CarriedState earlier, RuleInput input) {
        UncheckedPush push = earlier.uncheckedPush();
        Checks all = input.snapshot().codeChecks();
        if (push == null || !push.commit().equals(input.head()) || all.state() == Checks.State.UNKNOWN) {
            return Optional.empty();
        }
        var checks = new Checks(
                all.state(),
                all.items().stream()
                        .filter(check -> !push.failedBefore().contains(shorten(check.name())))
                        .toList());
        List<String> failed = checks.namesInState(Checks.State.FAILED);
        List<String> pending =
                Lists.concat(checks.namesInState(Checks.State.PENDING), checks.namesInState(Checks.State.CANCELLED));
        if (!failed.isEmpty()) {
            return RuleInput.handOff(new Cause.ChecksFailAfterEarlierRun(input.head(), failed));
        }
        if (pending.isEmpty() && !(push.expectsChecks() && checks.items().isEmpty())) {
            return Optional.empty();
        }
        Duration timeout = input.limits().checksTimeout();
        return input.now().isBefore(push.at().plus(timeout))
                ? Optional.of(
                        PostPushCheckRules.keepWaiting(input, new Cause.ChecksPending(input.head(), timeout, pending)))
                : RuleInput.handOff(new Cause.ChecksTimedOut(input.head(), timeout, pending, List.of()));
    }

    /** Whether the loop ends as the comment says already, so that a run has nothing to write. */
    public static boolean isConvergedAlready(CarriedState earlier, Step step, Snapshot snapshot, StoredLoop stored) {
        return step instanceof Step.Converge
                && earlier.state() == LoopState.CONVERGED
                && earlier.head().equals(snapshot.head())
                && earlier.needsYou() == stored.findings(Finding::needsYou).size();
    }
}
