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
            new WeightedAction(
                    "a person opens a thread", 2, people -> people.commentIn(people.simulatedGitHub.openThread())),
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
            new WeightedAction("a person resumes", 4, people -> people.controls.resume()));
    private static final List<WeightedAction> BY_WEIGHT = ACTIONS.stream()
            .flatMap(chosen -> Collections.nCopies(chosen.weight(), chosen).stream())
            .toList();

    private final SimulatedGitHub simulatedGitHub;
    private final InMemoryLoopStore inMemoryLoopStore;
    private final SimulatedLoopControls controls;
    private final SeededRandom seededRandom;

    SimulatedPeople(SimulatedGitHub simulatedGitHub, InMemoryLoopStore inMemoryLoopStore, SeededRandom seededRandom) {
        this.simulatedGitHub = simulatedGitHub;
        this.inMemoryLoopStore = inMemoryLoopStore;
        this.controls = new SimulatedLoopControls(simulatedGitHub, inMemoryLoopStore);
        this.seededRandom = seededRandom;
    }

    Optional<String> actRandomly() {
        WeightedAction chosen = seededRandom.oneOf(BY_WEIGHT);
        return chosen.act().test(this) ? Optional.of(chosen.name()) : Optional.empty();
    }

    private boolean push() {
        simulatedGitHub.push(null);
        seededRandom.any(simulatedGitHub.threads.values().stream()).ifPresent(thread -> thread.outdated = true);
        return true;
    }

    private boolean forcePush(boolean drops) {
        if (drops
                && !seededRandom
                        .any(simulatedGitHub.branch.stream().filter(commit -> commit.change() != null))
                        .map(simulatedGitHub.branch::remove)
                        .orElse(false)) {
            return false;
        }
        simulatedGitHub.branch.replaceAll(
                commit -> new SimulatedGitHub.Commit(new CommitId(simulatedGitHub.newId()), commit.change()));
        simulatedGitHub.push(null);
        // After a force-push, GitHub reports old reviews as being of the new head.
        simulatedGitHub.reviews.replaceAll(review -> review.pointedAt(simulatedGitHub.head()));
        simulatedGitHub.lastForcePush = simulatedGitHub.now;
        return true;
    }

    private boolean inThread(Predicate<SimulatedThread> filter, Predicate<SimulatedThread> act) {
        return seededRandom
                .any(simulatedGitHub.threads.values().stream().filter(filter))
                .filter(act)
                .isPresent();
    }

    private String randomAuthor() {
        return seededRandom.percent(80) ? "teammate" : "stranger";
    }

    private boolean commentIn(SimulatedThread thread) {
        thread.add(
                seededRandom.percent(80) ? ReviewComment.AuthorKind.OTHER : ReviewComment.AuthorKind.TOKEN_OWNER,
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
                thread.resolvedByUs && (thread.citedChange == null || simulatedGitHub.containsFix(thread.citedChange));
        thread.resolved = false;
        thread.laggingResolved.catchUp();
        thread.resolvedByUs = false;
        return true;
    }

    private boolean deleteReply(SimulatedThread thread) {
        // Delete only a recorded reply. ReviewLoop cannot tell a reply that was deleted before it was seen from one
        // that was never posted.
        boolean known = inMemoryLoopStore.findings.stream()
                .anyMatch(finding -> finding.remark.key().equals(thread.id) && finding.answer != null);
        thread.laggingComments.catchUp();
        return known && thread.latestOwnReply().map(thread.comments::remove).orElse(false);
    }

    private boolean review(boolean approves) {
        simulatedGitHub.opinions.clear();
        return simulatedGitHub.opinions.add(
                new Snapshot.ReviewerVerdict(new NodeId(simulatedGitHub.newId()), "url", "teammate", approves, ""));
    }

    private boolean switchAutoMerge() {
        simulatedGitHub.autoMerge = !simulatedGitHub.autoMerge;
        return true;
    }

    private boolean switchAccessToChecks() {
        simulatedGitHub.checksRefused = !simulatedGitHub.checksRefused;
        return true;
    }

    private boolean requestTeam() {
        simulatedGitHub.teamRequested = true;
        return true;
    }

    private boolean switchDraft() {
        simulatedGitHub.draft = !simulatedGitHub.draft;
        return true;
    }

    private boolean changeMergeability() {
        simulatedGitHub.mergeable = seededRandom.oneOf(List.of(PullRequest.Mergeable.values()));
        return true;
    }

    private boolean changeBase() {
        simulatedGitHub.base = simulatedGitHub.newId();
        simulatedGitHub.lastBaseChange = simulatedGitHub.now;
        return true;
    }

    private boolean closeOrReopen() {
        simulatedGitHub.state = switch (simulatedGitHub.state) {
            case OPEN -> seededRandom.percent(70) ? PullRequest.State.CLOSED : PullRequest.State.MERGED;
            case CLOSED -> PullRequest.State.OPEN;
            case MERGED -> PullRequest.State.MERGED;
        };
        return true;
    }

    private boolean askCopilot() {
        if (!simulatedGitHub.pending.isEmpty()) {
            return false;
        }
        simulatedGitHub.startReview(true);
        return true;
    }

    private boolean command() {
        SlashCommand.Verb verb = seededRandom.oneOf(List.of(SlashCommand.Verb.values()));
        return simulatedGitHub.commands.add(new SlashCommand(
                new NodeId(simulatedGitHub.newId()),
                "url",
                randomAuthor(),
                simulatedGitHub.now,
                verb,
                "",
                null,
                false));
    }

    private boolean commandIn(SimulatedThread thread) {
        SlashCommand.Verb verb = seededRandom.oneOf(List.of(SlashCommand.Verb.FIX, SlashCommand.Verb.DECLINE));
        ReviewComment comment = thread.add(ReviewComment.AuthorKind.OTHER, randomAuthor(), "/reviewloop " + verb, null);
        return simulatedGitHub.commands.add(new SlashCommand(
                new NodeId(simulatedGitHub.newId()),
                comment.url(),
                comment.author(),
                simulatedGitHub.now,
                verb,
                "",
                new NodeId(thread.id),
                false));
    }

    private boolean decide() {
        return simulatedGitHub.state == PullRequest.State.OPEN
                && seededRandom
                        .any(inMemoryLoopStore.findings.stream()
                                .filter(finding -> finding.read().isDecidable()))
                        .filter(finding ->
                                controls.decide(finding, seededRandom.oneOf(List.of(Action.FIX, Action.DECLINE))))
                        .isPresent();
    }

    private boolean giveVerdict() {
        Recap.Verdict verdict = seededRandom.oneOf(List.of(Recap.Verdict.values()));
        return controls.giveVerdict(
                verdict,
                verdict == Recap.Verdict.REVERT_AND_SHIP
                        ? seededRandom
                                .any(inMemoryLoopStore.activeFixes().stream().map(change -> change.round))
                                .stream()
                                .toList()
                        : List.of());
    }
}
