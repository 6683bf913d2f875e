package io.reviewloop.ui.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.platform.messages.ConnectionFailureText;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import org.junit.jupiter.api.Test;

/** Tests that the reasons on a loop's page name no exception and no REST path. */
class FailureWordingTest {
    @Test
    void aFailedConnectionToGitHubIsDescribed() {
        assertThat(ConnectionFailureText.describe(new IOException(new ClosedChannelException())))
                .isEqualTo("the connection was refused or closed");
        assertThat(ConnectionFailureText.describe(new UnknownHostException("github.invalid")))
                .isEqualTo("the host's name was not found");
        assertThat(ConnectionFailureText.describe(new IOException("Tunnel failed, got: 407")))
                .isEqualTo("Tunnel failed, got: 407");
    }

    @Test
    void anUnexpectedErrorPointsToTheLog() {
        var cause = new Cause.Retrying(new Cause.Fault("IllegalStateException", true, false));

        assertThat(CauseText.forDashboard(cause))
                .contains("an unexpected error; the service's log")
                .doesNotContain("Exception");
        assertThat(CauseText.forOperator(cause)).contains("IllegalStateException");
    }

    @Test
    void aRemedyIsOnThePageAndNotInTheApi() {
        assertThat(CauseText.forDashboard(new Cause.PushRejected("main", "It is protected.", false)))
                .contains("Lift the rule", "the loop's page has them")
                .doesNotContain("GET");
    }

    @Test
    void aPersonsOwnAgentIsNotCalledAWorker() {
        assertThat(PlainWords.nameOwnAgents("Quarantined the worker cli:ann.b. Why."))
                .isEqualTo("Quarantined ann.b's own agent. Why.");
        assertThat(PlainWords.nameOwnAgents("The worker \"cli:ann\" is not in quarantine."))
                .isEqualTo("ann's own agent is not in quarantine.");
    }
}
