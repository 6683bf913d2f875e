package io.reviewloop.loop.simulation;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.worker.Recap;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Simulates everything that the author, teammates and CI may do to a pull request, or tell its loop to do. */
final class SimulatedPeople {
    /** {@code act} returns whether the action was possible. */
    private record WeightedAction(String name, int weight, Predicate<SimulatedPeople> act) {}

    private static final List<WeightedAction> ACTIONS = List.of(
            new WeightedAction("the author pushes", 5, SimulatedPeople::push),
            new WeightedAction("the author rebases", 1, people -> people.forcePush(false)),
            new WeightedAction("a force-push drops our commit", 3, people -> people.forcePush(true)),
            new WeightedAction("a person opens a thread", 2, people -> people.commentIn(people.github.openThread())),
            new WeightedAction(
                    "a person speaks in a thread", 4, people -> people.inThread(any -> true, people::commentIn)),
            new WeightedAction(
                    "a person resolves a thread",
                    3,
                    people -> people.inThread(thread -> !thread.resolved, SimulatedPeople::resolve)),
            new WeightedAction(
                    "a person reopens a thread",
                    4,
                    people -> people.inThread(thread -> thread.resolved, people::reopen)),
            new WeightedAction(
                    "a person deletes our reply",
                    2,
                    people -> people.inThread(thread -> !thread.resolved, people::deleteReply)),
            new WeightedAction("a teammate approves", 2, people -> people.review(true)),
            new WeightedAction("a teammate requests changes", 1, people -> people.review(false)),
            new WeightedAction("auto-merge is switched", 2, SimulatedPeople::switchAutoMerge),
            new WeightedAction("the token loses or regains access to checks", 1, SimulatedPeople::switchAccessToChecks),
            new WeightedAction("a team is asked to review", 1, SimulatedPeople::requestTeam),
            new WeightedAction("draft is switched", 1, SimulatedPeople::switchDraft),
            new WeightedAction("mergeability changes", 2, SimulatedPeople::changeMergeability),
            new WeightedAction("the base changes", 2, SimulatedPeople::changeBase),
            new WeightedAction("it is closed, merged or reopened", 1, SimulatedPeople::closeOrReopen),
            new WeightedAction("a person asks Copilot", 2, SimulatedPeople::askCopilot),
            new WeightedAction("a command in the conversation", 2, SimulatedPeople::command),
            new WeightedAction("a command in a thread", 3, people -> people.inThread(any -> true, people::commandIn)),
            new WeightedAction("a person decides a finding", 4, SimulatedPeople::decide),
            new WeightedAction("a person gives a verdict", 4, SimulatedPeople::giveVerdict),
            new WeightedAction("a person has our commit reverted", 1, people -> people.controls.revertLatest()),
            new WeightedAction("a person pauses", 1, people -> people.controls.interrupt(LoopState.PAUSED)),
            new WeightedAction("a person resumes", 4, people -> people.controls.resume(people.github.now)));
    private static final List<WeightedAction> BY_WEIGHT = ACTIONS.stream()
            .flatMap(chosen -> Collections.nCopies(chosen.weight(), chosen).stream())
            .toList();

    private final SimulatedGitHub github;
    private final InMemoryLoopStore store;
    private final SimulatedLoopControls controls;
    private final SeededRandom random;

    SimulatedPeople(SimulatedGitHub github, InMemoryLoopStore store, SeededRandom random) {
        this.github = github;
        this.store = store;
        this.controls = new SimulatedLoopControls(github, store);
        this.random = random;
    }

    Optional<String> actRandomly() {
        WeightedAction chosen = random.oneOf(BY_WEIGHT);
        return chosen.act().test(this) ? Optional.of(chosen.name()) : Optional.empty();
    }

    private boolean push() {
        github.push(null);
        random.any(github.threads.values().stream()).ifPresent(thread -> thread.outdated = true);
        return true;
    }

    private boolean forcePush(boolean drops) {
        if (drops
                && !random.any(github.branch.stream().filter(commit -> commit.change() != null))
                        .map(github.branch::remove)
                        .orElse(false)) {
            return false;
        }
        github.branch.replaceAll(commit -> new SimulatedGitHub.Commit(new CommitId(github.newId()), commit.change()));
        github.push(null);
        // After a force-push, GitHub reports old reviews as being of the new head.
        github.reviews.replaceAll(review -> review.pointedAt(github.head()));
        github.bots.forEach(SimulatedBot::onForcePush);
        github.lastForcePush = github.now;
        return true;
    }

    private boolean inThread(Predicate<SimulatedThread> filter, Predicate<SimulatedThread> act) {
        return random.any(github.threads.values().stream().filter(filter))
                .filter(act)
                .isPresent();
    }

    private String randomAuthor() {
        return random.percent(80) ? "teammate" : "stranger";
    }

    private boolean commentIn(SimulatedThread thread) {
        thread.add(
                random.percent(80) ? ReviewComment.AuthorKind.OTHER : ReviewComment.AuthorKind.TOKEN_OWNER,
                randomAuthor(),
                "Hm.",
                null);
        thread.personCommented = true;
        return true;
    }

    private static boolean resolve(SimulatedThread thread) {
        thread.resolved = true;
        thread.laggingResolved.catchUp();
        return true;
    }

    /** Reopening makes the thread a person's if ReviewLoop had resolved it, and was not about to reopen it itself. */
    private boolean reopen(SimulatedThread thread) {
        thread.personReopened |=
                thread.resolvedByUs && (thread.citedChange == null || github.containsFix(thread.citedChange));
        thread.resolved = false;
        thread.laggingResolved.catchUp();
        thread.resolvedByUs = false;
        return true;
    }

    private boolean deleteReply(SimulatedThread thread) {
        // Delete only a recorded reply. ReviewLoop cannot tell a reply that was deleted before it was seen from one
        // that was never posted.
        boolean known = store.read().findings().stream()
                .anyMatch(finding -> finding.remark().key().equals(thread.id) && finding.answer() != null);
        thread.laggingComments.catchUp();
        return known && thread.latestOwnReply().map(thread.comments::remove).orElse(false);
    }

    private boolean review(boolean approves) {
        github.opinions.clear();
        return github.opinions.add(
                new Snapshot.ReviewerVerdict(new NodeId(github.newId()), "url", "teammate", approves, "", false));
    }

    private boolean switchAutoMerge() {
        github.autoMerge = !github.autoMerge;
        return true;
    }

    private boolean switchAccessToChecks() {
        github.checksRefused = !github.checksRefused;
        return true;
    }

    private boolean requestTeam() {
        github.teamRequested = true;
        return true;
    }

    private boolean switchDraft() {
        github.draft = !github.draft;
        return true;
    }

    private boolean changeMergeability() {
        github.mergeable = random.oneOf(List.of(PullRequest.Mergeable.values()));
        return true;
    }

    private boolean changeBase() {
        github.base = github.newId();
        github.lastBaseChange = github.now;
        return true;
    }

    private boolean closeOrReopen() {
        github.state = switch (github.state) {
            case OPEN -> random.percent(70) ? PullRequest.State.CLOSED : PullRequest.State.MERGED;
            case CLOSED -> PullRequest.State.OPEN;
            case MERGED -> PullRequest.State.MERGED;
        };
        return true;
    }

    private boolean askCopilot() {
        if (!github.pending.isEmpty()) {
            return false;
        }
        github.startReview(true);
        return true;
    }

    private boolean command() {
        SlashCommand.Verb verb = random.oneOf(List.of(SlashCommand.Verb.values()));
        return github.commands.add(
                new SlashCommand(new NodeId(github.newId()), "url", randomAuthor(), github.now, verb, "", null, false));
    }

    private boolean commandIn(SimulatedThread thread) {
        SlashCommand.Verb verb = random.oneOf(List.of(SlashCommand.Verb.FIX, SlashCommand.Verb.DECLINE));
        ReviewComment comment = thread.add(ReviewComment.AuthorKind.OTHER, randomAuthor(), "/reviewloop " + verb, null);
        return github.commands.add(new SlashCommand(
                new NodeId(github.newId()),
                comment.url(),
                comment.author(),
                github.now,
                verb,
                "",
                new NodeId(thread.id),
                false));
    }

    private boolean decide() {
        return github.state == PullRequest.State.OPEN
                && random.any(store.read().findings().stream().filter(finding -> finding.isDecidable()))
                        .filter(finding -> controls.decide(finding, random.oneOf(List.of(Action.FIX, Action.DECLINE))))
                        .isPresent();
    }

    private boolean giveVerdict() {
        Recap.Verdict verdict = random.oneOf(List.of(Recap.Verdict.values()));
        return controls.giveVerdict(
                verdict,
                verdict == Recap.Verdict.REVERT_AND_SHIP
                        ? random.any(store.read().unrevertedFixes().stream().map(change -> change.round())).stream()
                                .toList()
                        : List.of());
    }
}
