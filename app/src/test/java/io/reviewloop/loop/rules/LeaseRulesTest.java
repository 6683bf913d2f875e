package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.Given.HEAD;
import static io.reviewloop.loop.rules.Given.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.StatusCommentSource;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseRulesTest {
    private static final String MARKER = CommentMarkers.status("0");

    private static CarriedState state(boolean byRun, LoopState state, String cause) {
        return new CarriedState(
                byRun,
                state,
                cause,
                HEAD,
                0,
                NOON,
                CarriedState.Used.NONE,
                ModelUsage.NONE,
                List.of(),
                null,
                null,
                null);
    }

    private static StatusCommentSource comment(StatusTrailer trailer, String editedBy) {
        return new StatusCommentSource(trailer.applyTo("Text.\n\n" + MARKER), NOON, editedBy, Map.of());
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # The lease's minutes, minutes since the edit, editor, a holder known to be dead, whether a run stays out
            5,    4, ,    ,      true
            5,    5, ,    ,      false
            9000, 7, ,    ,      false
            5,    1, eve, ,      false
            5,    1, ,    other, false
            5,    1, ,    third, true
            """)
    void aLeaseKeepsOthersOutUntilItExpires(int minutes, int age, String editor, String dead, boolean staysOut) {
        var lease = new StatusTrailer.Lease("other", NOON.plusSeconds(60L * minutes), false);

        var refusal = LeaseRules.findOtherWorker(
                comment(new StatusTrailer(null, lease), editor),
                null,
                dead == null ? Set.of() : Set.of(dead),
                NOON.plusSeconds(60L * age));

        assertThat(refusal.isPresent()).isEqualTo(staysOut);
    }

    @ParameterizedTest
    @CsvSource({
        "false, ACTIVE, 119, true",
        "false, BLOCKED, 1, true",
        "false, ACTIVE, 120, false",
        "false, CONVERGED, 1, false",
        "true, ACTIVE, 1, false"
    })
    void aServiceKeepsARunOutWhileItsLoopRuns(boolean byRun, LoopState state, int age, boolean staysOut) {
        var refusal = LeaseRules.findOtherWorker(
                comment(StatusTrailer.NONE, null), state(byRun, state, ""), Set.of(), NOON.plusSeconds(60L * age));

        assertThat(refusal.isPresent()).isEqualTo(staysOut);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # State, cause, whether somebody has pushed since, refusal
            HANDED_OFF, worker_failed,     false, HANDED_OFF
            HANDED_OFF, worker_failed,     true,
            HANDED_OFF, round_limit,       true,  HANDED_OFF
            HANDED_OFF, model_token_cap,   true,  HANDED_OFF
            STOPPED,    stopped,           true,  STOPPED
            PAUSED,     paused,            true,  STOPPED
            STOPPED,    run_ended,         false,
            PAUSED,     proposal_rejected, false,
            CONVERGED,  converged,         false,
            """)
    void someEndingsNeedRenewal(LoopState state, String cause, boolean pushed, LeaseRules.Refusal.Kind expected) {
        CommitId head = pushed ? new CommitId("c".repeat(40)) : HEAD;

        var refusal = LeaseRules.findEarlierStop(
                comment(StatusTrailer.NONE, null), state(true, state, cause), head, List.of());

        assertThat(refusal.map(LeaseRules.Refusal::kind).orElse(null)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "open_doubt, ACCEPT, 0, false",
        "open_doubt, ACCEPT, -1, true",
        "open_doubt, RESUME, 0, true",
        "round_limit, ACCEPT, 0, true"
    })
    void acceptingADoubtNeedsNoRenewal(String cause, SlashCommand.Verb verb, int seconds, boolean refused) {
        var command =
                new SlashCommand(new NodeId("id"), "url", "teammate", NOON.plusSeconds(seconds), verb, "", null, false);

        var refusal = LeaseRules.findEarlierStop(
                comment(StatusTrailer.NONE, null), state(true, LoopState.HANDED_OFF, cause), HEAD, List.of(command));

        assertThat(refusal.isPresent()).isEqualTo(refused);
    }

    @Test
    void aReleasedCommentOpensButAnEditedOrDamagedOneNeedsRenewal() {
        var damaged = new StatusTrailer("e30=", null);

        assertThat(LeaseRules.findEarlierStop(comment(StatusTrailer.NONE, null), null, HEAD, List.of()))
                .isEmpty();
        assertThat(LeaseRules.findEarlierStop(comment(StatusTrailer.NONE, "eve"), null, HEAD, List.of())
                        .orElseThrow()
                        .message())
                .contains("edited by eve", "--renew");
        assertThat(CarriedStateCodec.decode(damaged)).isEmpty();
        assertThat(LeaseRules.findEarlierStop(comment(damaged, null), null, HEAD, List.of())
                        .orElseThrow()
                        .message())
                .contains("cannot be read");
    }

    @Test
    void aTrailerCountsOnlyAtTheEndOfTheComment() {
        var forged = new StatusTrailer("AAAA", new StatusTrailer.Lease("forged", NOON, false));
        var real = new StatusTrailer("BBBB", new StatusTrailer.Lease("real", NOON, true));
        String body = "```\n" + forged.applyTo(MARKER) + "\n```\n\n" + MARKER;

        assertThat(StatusTrailer.of(body)).isEqualTo(StatusTrailer.NONE);
        assertThat(StatusTrailer.of(real.applyTo(body).replace("\n", "\r\n"))).isEqualTo(real);
        assertThat(StatusTrailer.NONE.applyTo(real.applyTo(body))).isEqualTo(body);
    }

    /** Later releases must read this. */
    @Test
    void theFormatStaysReadable() {
        String json = """
                {"byRun": true, "state": "HANDED_OFF", "cause": "round_limit", "head": "%s", "needsYou": 1, "seenUntil": "2026-12-01T12:00:00Z",
                 "used": {"requests": 3, "pushes": 2, "reviewDollars": 4.5, "modelDollars": 1.25, "unpricedTokens": 7},
                 "modelTotal": {"runs": 1, "unreportedRuns": 0, "inputTokens": 5, "cachedInputTokens": 0, "outputTokens": 2, "unpricedTokens": 7},
                 "recaps": [], "fromALaterRelease": 1}""".formatted(HEAD);
        String body = "<!-- reviewloop:state %s -->\n<!-- reviewloop:lease holder=a until=60 -->\n%s"
                .formatted(Base64.getEncoder().encodeToString(json.getBytes(UTF_8)), MARKER);

        assertThat(StatusTrailer.of(body).lease())
                .isEqualTo(new StatusTrailer.Lease("a", Instant.ofEpochSecond(60), false));
        assertThat(CarriedStateCodec.decode(StatusTrailer.of(body))
                        .orElseThrow()
                        .used())
                .isEqualTo(new CarriedState.Used(3, 2, 4.5, 1.25, 7));
    }
}
