package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkerRecoveryRulesTest {
    private static final String KEY = "PRR_1/0";

    private enum Stored {
        UNTRIAGED,
        TO_FIX,
        PREPARED,
        PUSHED,
        DECLINED,
        ANSWERED;

        Finding finding() {
            Decision decision = switch (this) {
                case UNTRIAGED -> null;
                case TO_FIX, PREPARED, PUSHED -> new Decision(Action.FIX, "fix.defect", "It is wrong.");
                case DECLINED, ANSWERED -> new Decision(Action.DECLINE, "decline.style", "It is taste.");
            };
            return new Finding(
                    1,
                    new Finding.Remark(
                            Finding.Source.BODY, KEY, new NodeId("PRR_1"), 1, "a.txt", 1, "Off.", "url", "Copilot", ""),
                    Finding.ThreadState.OPEN,
                    Finding.PriorState.NONE,
                    decision,
                    this == PREPARED || this == PUSHED
                            ? new Finding.Fix(7L, true, "Fixed.", this == PUSHED ? new CommitId("abc") : null, null)
                            : null,
                    this == ANSWERED ? new Finding.Answer(Instant.EPOCH, "url", null, false) : null);
        }
    }

    /** The markers are in the format that release 0.1.0 wrote. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UNTRIAGED | action=FIX rule=fix.defect commit=abc               | FIX abc
            UNTRIAGED | action=DECLINE rule=decline.style                   | DECLINE
            TO_FIX    | action=FIX rule=fix.defect commit=abc partial       | FIX abc partial
            TO_FIX    | action=FIX rule=fix.defect                          | FIX
            TO_FIX    | action=ESCALATE rule=rail.oversized                 | ESCALATE
            PREPARED  | action=FIX rule=fix.defect commit=abc               | FIX abc in change 7
            PREPARED  | action=DECLINE rule=rail.person revision=1          | DECLINE in change 7
            PUSHED    | action=FIX rule=fix.defect commit=abc               | nothing
            PUSHED    | action=ESCALATE rule=rail.fix-reverted revision=1   | ESCALATE
            DECLINED  | action=DECLINE rule=decline.style                   | nothing
            ANSWERED  | action=DECLINE rule=decline.style                   | nothing
            ANSWERED  | action=FIX rule=rail.person commit=abc revision=2   | FIX abc
            """)
    void aMarkerIsAdoptedWhenItSaysMoreThanTheDatabase(Stored stored, String fields, String adopted) {
        CommentMarkers.Reply marker = CommentMarkers.answers(
                        "<!-- reviewloop:answer %s key=%s -->".formatted(fields, KEY))
                .get(KEY);

        assertThat(MarkerRecoveryRules.ofKnownFinding(stored.finding(), marker, "url", Instant.EPOCH)
                        .map(MarkerRecoveryRulesTest::describe)
                        .orElse("nothing"))
                .isEqualTo(adopted);
    }

    private static String describe(FindingEvent.AnswerFound found) {
        Finding.Fix fix = found.fix();
        return found.decision().action()
                + (fix == null || fix.commit() == null ? "" : " " + fix.commit())
                + (fix == null || fix.complete() ? "" : " partial")
                + (fix == null || fix.changeId() == null ? "" : " in change " + fix.changeId());
    }
}
