package io.reviewloop.rules;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import java.util.Objects;
import java.util.Optional;

/** Recognises a finding that was declined or escalated and has come back. When unsure, a finding is new. */
final class Repeats {
    private Repeats() {}

    static Optional<Decision> decision(Finding.Remark remark, Ledger ledger) {
        return ledger.findings().stream()
                .filter(earlier -> isSame(earlier.remark(), remark))
                .reduce((earlier, later) -> later.isRepeat() ? earlier : later)
                .flatMap(Repeats::pointTo);
    }

    private static boolean isSame(Finding.Remark one, Finding.Remark other) {
        return one.path().equals(other.path())
                && Objects.equals(one.line(), other.line())
                && Prose.oneLine(one.body()).equals(Prose.oneLine(other.body()));
    }

    private static Optional<Decision> pointTo(Finding earlier) {
        Finding.Answer answer = earlier.answer();
        // An escalation that somebody has since resolved was meant to be dealt with, so its return is news.
        boolean stands = earlier.commit() == null && (earlier.is(Action.DECLINE) || earlier.needsYou());
        if (answer == null || !stands) {
            return Optional.empty();
        }
        Action action = earlier.is(Action.DECLINE) ? Action.DECLINE : Action.ESCALATE;
        return Optional.of(new Decision(
                action,
                Rail.REPEAT.id(),
                "This was raised in round %d too, and %s then: %s"
                        .formatted(
                                earlier.remark().round(),
                                action == Action.DECLINE ? "declined" : "escalated",
                                answer.url())));
    }
}
