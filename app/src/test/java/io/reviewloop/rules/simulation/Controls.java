package io.reviewloop.rules.simulation;

import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Phase;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.function.Predicate;

/** What a person can tell the service, as {@code Runs}, {@code Rulings} and {@code DecisionService} have it. False is a refusal. */
record Controls(World world, Books books) {
    private LoopState state() {
        return books.status.state();
    }

    boolean interrupt(LoopState state) {
        return books.read().loop().isLive() && halt(state);
    }

    boolean resume() {
        if (!state().canResume()) {
            return false;
        }
        if (isHandedOver()) {
            if (!cancelReverts()) {
                return false;
            }
            if (books.status.reason().contains("resume to go on with")) {
                books.changes.stream()
                        .filter(change -> change.state == Change.State.PUSHED)
                        .forEach(change -> change.baseline = null);
            }
            if (books.recaps.stream().anyMatch(recap -> !recap.letsLoopGoOn())) {
                books.setVerdict(Recap.Verdict.CONTINUE, true, List.of(), false);
            }
        }
        return start();
    }

    boolean register(Loop.Options options) {
        if (!state().hasEnded() || world.state != PullRequest.State.OPEN || !start()) {
            return false;
        }
        books.options = options;
        return true;
    }

    boolean decide(FindingRow finding, Action action) {
        boolean beingPushed = books.read().isPushUnconfirmed() && finding.fix != null && finding.fix.awaitsPush();
        Talk thread = world.threads.get(finding.remark.key());
        if (!finding.read().isDecidable() || beingPushed || (thread != null && thread.resolved)) {
            return false;
        }
        books.prepared().filter(finding::isIn).ifPresent(books::discard);
        finding.rule(
                new Decision(action, Rail.PERSON.id(), "A person said so."),
                thread == null ? null : thread.shown().latestByOthers().orElse(null));
        return state() == LoopState.PAUSED || goOn();
    }

    boolean accept() {
        List<FindingRow> open = books.findings.stream()
                .filter(row -> row.read().isAboutWholeReview() && row.read().is(Action.ESCALATE))
                .toList();
        open.forEach(row -> decide(row, Action.DECLINE));
        return !open.isEmpty();
    }

    boolean approve(Step.AwaitApproval waiting) {
        if (state() != LoopState.AWAITING_APPROVAL
                || !waiting.proposal().headOid().equals(world.head())) {
            return false;
        }
        books.approved.add(waiting.proposal());
        return goOn();
    }

    boolean reject(Step.AwaitApproval waiting) {
        if (state() != LoopState.AWAITING_APPROVAL || !cancelReverts()) {
            return false;
        }
        books.prepared().ifPresent(books::discard);
        waiting.findings().forEach(finding -> books.finding(finding.id()).forgetJudgement());
        return halt(LoopState.PAUSED);
    }

    boolean giveVerdict(Recap.Verdict verdict, List<Integer> rounds) {
        boolean reverts = verdict == Recap.Verdict.REVERT_AND_SHIP;
        if (books.recaps.isEmpty()
                || !(state().isRunning() || state().canResume())
                || reverts == rounds.isEmpty()
                || !(reverts ? orderReverts(change -> rounds.contains(change.round)) : cancelReverts())) {
            return false;
        }
        books.setVerdict(verdict, true, rounds, false);
        if (verdict == Recap.Verdict.CONTINUE) {
            return !state().canResume() || start();
        }
        return (!reverts && state() == LoopState.HANDED_OFF) || carryOut();
    }

    boolean revertLatest() {
        List<Change> latest = books.read().latestFixes();
        return state() != LoopState.CLOSED
                && books.options.mode() != Mode.DRY_RUN
                && !latest.isEmpty()
                && orderReverts(change -> latest.contains(change.read()) || change.fate == Change.Fate.TO_REVERT)
                && carryOut();
    }

    boolean orderReverts(Predicate<ChangeRow> which) {
        if (books.read().isPushUnconfirmed()) {
            return false;
        }
        books.prepared().ifPresent(books::discard);
        books.standingFixes()
                .forEach(change -> change.fate = which.test(change) ? Change.Fate.TO_REVERT : Change.Fate.STANDING);
        return true;
    }

    private boolean cancelReverts() {
        return books.standingFixes().stream().noneMatch(change -> change.fate == Change.Fate.TO_REVERT)
                || orderReverts(change -> false);
    }

    private boolean isHandedOver() {
        return state() == LoopState.HANDED_OFF
                && books.prepared().filter(change -> !change.reverts.isEmpty()).isEmpty();
    }

    private boolean start() {
        if (state() == LoopState.SHIPPED) {
            Recap last = books.recaps.get(books.recaps.size() - 1);
            books.setVerdict(last.verdict(), last.byPerson(), last.revertRounds(), true);
        }
        books.run++;
        books.runStartedAt = world.now;
        // What happens next must be later than the start of the run.
        world.now = world.now.plusSeconds(1);
        books.findings.stream()
                .filter(finding -> finding.decision != null && finding.decision.isBy(Rail.NO_MODEL))
                .forEach(finding -> finding.decision = null);
        return goOn();
    }

    private boolean carryOut() {
        return state() == LoopState.PAUSED || state() == LoopState.STOPPED || goOn();
    }

    private boolean goOn() {
        books.obstacle = null;
        return halt(LoopState.ACTIVE);
    }

    private boolean halt(LoopState state) {
        books.status = books.status.with(state, Phase.IDLE, "A person said so.");
        return true;
    }
}
