package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.Given.HEAD;
import static io.reviewloop.loop.rules.Given.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.SlashCommand.Verb;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.ids.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TakeoverRulesTest {

    private static SlashCommand command(Verb verb, Instant at, boolean answered) {
        return new SlashCommand(new NodeId("command"), "url", "teammate", at, verb, "", null, answered);
    }

    private static CarriedState stateOf(RuleInput input) {
        return CarriedStateRules.current(
                input.loop().status(), input.snapshot(), input.stored(), null, input.limits(), input.now());
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # Command, seconds after the run's last look, has a reply, the service's loop runs, the service leaves it
            RESUME,  -1, false, false, true
            RESUME,  0,  false, false, false
            ACCEPT,  -1, false, true,  true
            DECLINE, -1, true,  true,  true
            DECLINE, -1, false, true,  false
            STOP,    -1, false, true,  false
            STOP,    -1, false, false, true
            """)
    void aServiceLeavesTheCommandsThatARunHandled(
            Verb verb, int seconds, boolean answered, boolean running, boolean leaves) {
        Given given = new Given().command(command(verb, NOON.plusSeconds(seconds), answered));
        RuleInput input = (running ? given : given.statusAfter(new Step.HandOff(new Cause.RoundLimit(1))))
                .inputAfter(Duration.ZERO);
        CarriedState ofRun = CarriedState.initial(HEAD, CarriedState.Used.NONE, NOON);

        assertThat(TakeoverRules.forService(ofRun, input.snapshot(), input.stored()))
                .hasSize(leaves ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"STOP, true, true", "PAUSE, true, true", "STOP, false, false", "ACCEPT, true, false"})
    void renewingOverrulesOnlyAnEarlierStop(Verb verb, boolean earlier, boolean overruled) {
        SlashCommand command = command(verb, NOON, false);
        RuleInput input = new Given().command(command).inputAfter(Duration.ZERO);

        assertThat(TakeoverRules.forRun(earlier ? List.of(command) : List.of(), input.snapshot(), input.stored()))
                .hasSize(overruled ? 1 : 0);
    }

    @Test
    void aCommandThatARunDidNotReachIsLeftForTheNextOne() {
        Instant stoppedAt = NOON.plusSeconds(10);
        Given given = new Given()
                .command(command(Verb.STOP, stoppedAt, false))
                .unseenReview("Text.", NOON.plusSeconds(20))
                .observedAfter(Duration.ofSeconds(30));

        assertThat(stateOf(given.inputAfter(Duration.ofSeconds(30))).seenUntil())
                .isEqualTo(stoppedAt);
    }
}
