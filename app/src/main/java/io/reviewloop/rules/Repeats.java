package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Recognises a finding that has come back, in other words or another place. When unsure, a finding is new. */
public final class Repeats {
    private static final int NEAR = 6;

    /** The latest answers that a finding is compared with. All against all would grow with the square of the threads. */
    private static final int REMEMBERED = 500;

    /** For comments that name the same identifier, which may be used a little further on. */
    private static final int NEAR_WITH_NAME = 20;

    /** What became of the earlier finding's file between its review and the later one's. Empty if nothing, or unknown. */
    public interface Moves {
        Optional<FileDiff> between(Finding earlier, Finding later);
    }

    /** {@code note} tells the fixer what was tried. */
    public record Recollection(Decision decision, String note) {}

    private Repeats() {}

    public static Optional<Recollection> recall(Finding finding, Ledger ledger, Moves moves) {
        if (!finding.remark().isCopilots() || finding.standing().latest() != null || finding.revision() > 0) {
            return Optional.empty();
        }
        Gist gist = Gist.of(finding.remark().body());
        List<Finding> answered = ledger.findings(earlier -> earlier.answer() != null
                && earlier.remark().round() < finding.remark().round()
                && earlier.remark().isCopilots());
        return answered.stream()
                .skip(Math.max(0, answered.size() - REMEMBERED))
                .filter(earlier -> isSame(earlier, finding, gist, moves))
                .reduce((first, next) -> next.isRepeat() && !first.isRepeat() ? first : next)
                .flatMap(earlier -> earlier.isFixed() && !earlier.needsYou()
                        ? afterFix(earlier, finding, ledger)
                        : pointTo(earlier));
    }

    private static boolean isSame(Finding earlier, Finding later, Gist gist, Moves moves) {
        Finding.Remark one = earlier.remark();
        Finding.Remark other = later.remark();
        Gist before = Gist.of(one.body());
        if (!Prose.oneLine(one.body()).equals(Prose.oneLine(other.body())) && !gist.restates(before)) {
            return false;
        }
        Optional<FileDiff> move = moves.between(earlier, later);
        if (!move.map(FileDiff::path).orElse(one.path()).equals(other.path())) {
            return false;
        }
        Integer then = one.line();
        Integer now = other.line();
        if (then == null || now == null) {
            return Objects.equals(then, now) || gist.sharesNameWith(before);
        }
        int distance = Math.abs(move.map(file -> file.follow(then)).orElse(then) - now);
        // After a fix, the same words further off are more likely the next case of the same mistake.
        return distance <= (gist.sharesNameWith(before) && !earlier.isFixed() ? NEAR_WITH_NAME : NEAR);
    }

    private static Optional<Recollection> pointTo(Finding earlier) {
        // An escalation that somebody has since resolved was meant to be dealt with, so its return is news.
        if (!earlier.is(Action.DECLINE) && !earlier.needsYou()) {
            return Optional.empty();
        }
        Action action = earlier.is(Action.DECLINE) ? Action.DECLINE : Action.ESCALATE;
        return Optional.of(new Recollection(
                new Decision(
                        action,
                        Rail.REPEAT.id(),
                        "This was raised in round %d too, and %s then: %s"
                                .formatted(
                                        earlier.remark().round(),
                                        action == Action.DECLINE ? "declined" : "escalated",
                                        requireNonNull(earlier.answer()).url())),
                ""));
    }

    private static Optional<Recollection> afterFix(Finding earlier, Finding later, Ledger ledger) {
        boolean reviewedBeforeFix = ledger.changes().stream()
                .anyMatch(change ->
                        earlier.isIn(change) && change.round() >= later.remark().round());
        if (reviewedBeforeFix) {
            return Optional.empty();
        }
        String url = requireNonNull(earlier.answer()).url();
        if (earlier.isBy(Rail.FIX_FAILED)) {
            return Optional.of(new Recollection(
                    Rail.FIX_FAILED.escalate("This was fixed twice, and Copilot still raises it. The last try: " + url),
                    ""));
        }
        int round = earlier.remark().round();
        return Optional.of(new Recollection(
                new Decision(
                        Action.FIX,
                        Rail.FIX_FAILED.id(),
                        "The fix of round %d did not settle this: %s".formatted(round, url)),
                "In round %d the reviewer said: \"%s\" It was fixed like this: \"%s\" The reviewer has raised it again, so that fix failed. Find out why before you edit; this is the last try."
                        .formatted(
                                round,
                                Prose.clip(Prose.oneLine(earlier.remark().body()), 600),
                                requireNonNull(earlier.fix()).summary())));
    }
}
