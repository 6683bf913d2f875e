package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.DescriptionEdit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadLagRulesTest {
    private static UnseenWrite write(long id, WriteIntent.Kind kind, String subject, boolean confirmed) {
        return new UnseenWrite(id, kind, subject, Given.NOON, confirmed);
    }

    private static String outcome(Given given, WriteIntent.Kind kind, String subject, boolean confirmed) {
        RuleInput input = given.inputAfter(Duration.ofSeconds(15));
        ReadLagRules.Result result = ReadLagRules.check(
                List.of(write(1, kind, subject, confirmed)),
                input.snapshot(),
                input.stored(),
                input.policy(),
                input.now());
        if (result.pause().isPresent()) {
            return "wait";
        }
        return result.seen().isEmpty() ? "go on" : "seen";
    }

    @ParameterizedTest
    @CsvSource({
        "RESOLVE, true,  false, wait",
        "RESOLVE, true,  true,  go on",
        "RESOLVE, false, false, wait",
        "REOPEN,  false, true,  wait",
        "REOPEN,  true,  true,  wait",
        "REOPEN,  true,  false, seen",
        "REPLY,   false, false, wait",
        "REPLY,   true,  false, go on",
        "REFUSE,  false, false, wait",
        "STATUS,  false, false, wait",
        "STATUS,  true,  false, go on"
    })
    void aSnapshotThatLacksOurWriteIsWaitedOutWhereThatMatters(
            WriteIntent.Kind kind, boolean confirmed, boolean showsResolved, String expected) {
        assertThat(outcome(new Given().thread("a.txt", 1, showsResolved), kind, "thread at 0", confirmed))
                .isEqualTo(expected);
    }

    @Test
    void aWriteWhoseResponseWasLostIsNotWaitedForOnceItShows() {
        var replied = new Given().declinedThread(0, 0);
        assertThat(outcome(
                        replied,
                        WriteIntent.Kind.REPLY,
                        replied.findings().get(0).remark().key(),
                        false))
                .isEqualTo("seen");

        var requested = new Given().requestUnanswered();
        assertThat(outcome(requested, WriteIntent.Kind.REQUEST, Given.HEAD.value(), false))
                .isEqualTo("wait");
        assertThat(outcome(requested.reviewPending(), WriteIntent.Kind.REQUEST, Given.HEAD.value(), false))
                .isEqualTo("seen");
    }

    @ParameterizedTest
    @CsvSource({"It is old., wait", "It is new., seen", "A person rewrote it., seen"})
    void theDescriptionIsNotEditedAgainFromAStaleRead(String shown, String expected) {
        var given = new Given().threadOpenAfterOurResolve().reworded(new DescriptionEdit("old", "new", true), shown);

        assertThat(outcome(given, WriteIntent.Kind.REWORD, "thread", true)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"new, true, true", "old, true, false", "new, false, false", "old, false, false"})
    void ourLatestEditOfTheStatusCommentOutranksTheSnapshot(String wanted, boolean confirmed, boolean has) {
        Snapshot stale =
                new Given().statusComment("old").inputAfter(Duration.ZERO).snapshot();

        assertThat(ReadLagRules.statusCommentHas(
                        wanted, stale, List.of(write(1, WriteIntent.Kind.STATUS, "new", confirmed))))
                .isEqualTo(has);
    }

    @ParameterizedTest
    @CsvSource({"true, false, wait", "true, true, seen", "false, true, wait"})
    void anOpenThreadSoonAfterOurResolveIsLagUnlessItHasANewComment(
            boolean seenResolved, boolean commented, String expected) {
        var given = new Given().declinedThread(0, 0);
        if (seenResolved) {
            given.seenResolved();
        }
        if (commented) {
            given.personCommentsIn(new NodeId("thread 0"));
        }

        assertThat(outcome(given, WriteIntent.Kind.RESOLVE, "thread 0", true)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"thread at 0, false", "thread at 1, true"})
    void aResolveIsNotWaitedForOnceWeHaveReopenedItsThread(String reopened, boolean waits) {
        RuleInput input =
                new Given().thread("a.txt", 1, false).thread("a.txt", 2, false).inputAfter(Duration.ofSeconds(15));
        List<UnseenWrite> writes = List.of(
                write(1, WriteIntent.Kind.RESOLVE, "thread at 0", true),
                write(2, WriteIntent.Kind.REOPEN, reopened, true));

        assertThat(ReadLagRules.check(writes, input.snapshot(), input.stored(), input.policy(), input.now())
                        .pause()
                        .isPresent())
                .isEqualTo(waits);
    }
}
