package io.reviewloop.rules.simulation;

import io.reviewloop.model.Action;
import io.reviewloop.model.Command;
import io.reviewloop.model.Comment;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Everything that the author, teammates and CI may do to a pull request, or tell its loop. */
final class People {
    /** {@code act} says whether it was possible. */
    private record Deed(String name, int weight, Predicate<People> act) {}

    private static final List<Deed> DEEDS = List.of(
            new Deed("the author pushes", 5, People::push),
            new Deed("the author rebases", 1, people -> people.forcePush(false)),
            new Deed("a force-push drops our commit", 3, people -> people.forcePush(true)),
            new Deed("a person opens a thread", 2, people -> people.speakIn(people.world.openThread())),
            new Deed("a person speaks in a thread", 4, people -> people.inThread(any -> true, people::speakIn)),
            new Deed(
                    "a person resolves a thread",
                    3,
                    people -> people.inThread(thread -> !thread.resolved, People::resolve)),
            new Deed(
                    "a person reopens a thread",
                    4,
                    people -> people.inThread(thread -> thread.resolved, people::reopen)),
            new Deed(
                    "a person deletes our reply",
                    2,
                    people -> people.inThread(thread -> !thread.resolved, people::deleteReply)),
            new Deed("a teammate approves", 2, people -> people.review(true)),
            new Deed("a teammate requests changes", 1, people -> people.review(false)),
            new Deed("auto-merge is switched", 2, People::switchAutoMerge),
            new Deed("the token loses or regains access to checks", 1, People::switchAccessToChecks),
            new Deed("a team is asked to review", 1, People::requestTeam),
            new Deed("draft is switched", 1, People::switchDraft),
            new Deed("mergeability changes", 2, People::changeMergeability),
            new Deed("the base changes", 2, People::changeBase),
            new Deed("it is closed, merged or reopened", 1, People::closeOrReopen),
            new Deed("a person asks Copilot", 2, People::askCopilot),
            new Deed("a command in the conversation", 2, People::command),
            new Deed("a command in a thread", 3, people -> people.inThread(any -> true, people::commandIn)),
            new Deed("a person decides a finding", 4, People::decide),
            new Deed("a person gives a verdict", 4, People::giveVerdict),
            new Deed("a person has our commit reverted", 1, people -> people.controls.revertLatest()),
            new Deed("a person pauses", 1, people -> people.controls.interrupt(LoopState.PAUSED)),
            new Deed("a person resumes", 4, people -> people.controls.resume()));
    private static final List<Deed> BY_WEIGHT = DEEDS.stream()
            .flatMap(deed -> Collections.nCopies(deed.weight(), deed).stream())
            .toList();

    private final World world;
    private final Books books;
    private final Controls controls;
    private final Dice dice;

    People(World world, Books books, Dice dice) {
        this.world = world;
        this.books = books;
        this.controls = new Controls(world, books);
        this.dice = dice;
    }

    Optional<String> doSomething() {
        Deed deed = dice.oneOf(BY_WEIGHT);
        return deed.act().test(this) ? Optional.of(deed.name()) : Optional.empty();
    }

    private boolean push() {
        world.push(null);
        dice.any(world.threads.values().stream()).ifPresent(thread -> thread.outdated = true);
        return true;
    }

    private boolean forcePush(boolean drops) {
        if (drops
                && !dice.any(world.branch.stream().filter(commit -> commit.change() != null))
                        .map(world.branch::remove)
                        .orElse(false)) {
            return false;
        }
        world.branch.replaceAll(commit -> new World.Commit(new CommitId(world.newId()), commit.change()));
        world.push(null);
        // GitHub then points old reviews at the new head.
        world.reviews.replaceAll(review -> review.pointedAt(world.head()));
        world.lastForcePush = world.now;
        return true;
    }

    private boolean inThread(Predicate<Talk> which, Predicate<Talk> act) {
        return dice.any(world.threads.values().stream().filter(which))
                .filter(act)
                .isPresent();
    }

    private String somebody() {
        return dice.percent(80) ? "teammate" : "stranger";
    }

    private boolean speakIn(Talk thread) {
        thread.add(dice.percent(80) ? Comment.Speaker.OTHER : Comment.Speaker.TOKEN_OWNER, somebody(), "Hm.", null);
        thread.personSpoke = true;
        return true;
    }

    private static boolean resolve(Talk thread) {
        thread.resolved = true;
        thread.laggingResolved.catchUp();
        return true;
    }

    /** It makes the thread theirs if we had resolved it, and were not about to reopen it ourselves. */
    private boolean reopen(Talk thread) {
        thread.personReopened |= thread.resolvedByUs && (thread.cited == null || world.holds(thread.cited));
        thread.resolved = false;
        thread.laggingResolved.catchUp();
        thread.resolvedByUs = false;
        return true;
    }

    private boolean deleteReply(Talk thread) {
        // One that is deleted before we learn of it was, for all we can tell, never posted.
        boolean known = books.findings.stream()
                .anyMatch(finding -> finding.remark.key().equals(thread.id) && finding.answer != null);
        thread.laggingComments.catchUp();
        return known && thread.ourLatest().map(thread.comments::remove).orElse(false);
    }

    private boolean review(boolean approves) {
        world.opinions.clear();
        return world.opinions.add(new Snapshot.Opinion(new NodeId(world.newId()), "url", "teammate", approves, ""));
    }

    private boolean switchAutoMerge() {
        world.autoMerge = !world.autoMerge;
        return true;
    }

    private boolean switchAccessToChecks() {
        world.checksRefused = !world.checksRefused;
        return true;
    }

    private boolean requestTeam() {
        world.teamRequested = true;
        return true;
    }

    private boolean switchDraft() {
        world.draft = !world.draft;
        return true;
    }

    private boolean changeMergeability() {
        world.mergeable = dice.oneOf(List.of(PullRequest.Mergeable.values()));
        return true;
    }

    private boolean changeBase() {
        world.base = world.newId();
        world.lastBaseChange = world.now;
        return true;
    }

    private boolean closeOrReopen() {
        world.state = switch (world.state) {
            case OPEN -> dice.percent(70) ? PullRequest.State.CLOSED : PullRequest.State.MERGED;
            case CLOSED -> PullRequest.State.OPEN;
            case MERGED -> PullRequest.State.MERGED;
        };
        return true;
    }

    private boolean askCopilot() {
        if (!world.pending.isEmpty()) {
            return false;
        }
        world.startReview(true);
        return true;
    }

    private boolean command() {
        Command.Verb verb = dice.oneOf(List.of(Command.Verb.values()));
        return world.commands.add(
                new Command(new NodeId(world.newId()), "url", somebody(), world.now, verb, "", null, false));
    }

    private boolean commandIn(Talk thread) {
        Command.Verb verb = dice.oneOf(List.of(Command.Verb.FIX, Command.Verb.DECLINE));
        Comment comment = thread.add(Comment.Speaker.OTHER, somebody(), "/reviewloop " + verb, null);
        return world.commands.add(new Command(
                new NodeId(world.newId()),
                comment.url(),
                comment.author(),
                world.now,
                verb,
                "",
                new NodeId(thread.id),
                false));
    }

    private boolean decide() {
        return world.state == PullRequest.State.OPEN
                && dice.any(books.findings.stream()
                                .filter(finding -> finding.read().isDecidable()))
                        .filter(finding -> controls.decide(finding, dice.oneOf(List.of(Action.FIX, Action.DECLINE))))
                        .isPresent();
    }

    private boolean giveVerdict() {
        Recap.Verdict verdict = dice.oneOf(List.of(Recap.Verdict.values()));
        return controls.giveVerdict(
                verdict,
                verdict == Recap.Verdict.REVERT_AND_SHIP
                        ? dice.any(books.standingFixes().stream().map(change -> change.round)).stream()
                                .toList()
                        : List.of());
    }
}
