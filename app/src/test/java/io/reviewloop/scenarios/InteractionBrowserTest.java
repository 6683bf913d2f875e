package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Mode;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.testing.HeadlessBrowser;
import io.reviewloop.testing.TestRig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;

/** Uses the dashboard with a real pointer while it updates itself. */
@Tag("browser")
@ResourceLock(HeadlessBrowser.LOCK)
class InteractionBrowserTest extends ScenarioTestBase {
    private HeadlessBrowser browser;

    @BeforeEach
    void openTab() {
        browser = HeadlessBrowser.open();
    }

    @AfterEach
    void closeTab() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void aLoopsControlsKeepTheirPlacesAndItsModeAndARevertAsksFirst() {
        var pr = pullRequest();
        pr.copilot().will(new CopilotScript.Silence(true), new CopilotScript.Silence(true));
        var loop = register(pr);
        loop.awaitsReview(0);
        signInAt("/loops/" + loop.id());

        browser.restPointerOn("#pause button");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        loop.awaitsReview(1);
        browser.find("#revert");
        browser.click();
        browser.assertShows("#standing", "Paused");

        String commit = pr.head().substring(0, 7);
        browser.press("Revert " + commit);
        browser.assertShows("#confirm", commit, pr.repository().name() + "#1");
        browser.press("Cancel");
        browser.doubleClick("#stop button", 450);
        browser.find("#stop[data-gone]");
        assertThat(loop.current().cause()).isEqualTo("stopped");

        browser.find("#restart select").sendKeys("Dry run");
        browser.press("Resume");
        browser.assertShows("#flash", "dry-run mode");
        assertThat(pr.commits()).hasSize(2);

        browser.driver.get(rig.api().url());
        browser.find("#pull-request").sendKeys(pr.url(), Keys.ENTER);
        browser.assertShows("#flash", "stays in dry-run mode", "To change that");
        assertThat(loop.current().mode()).isEqualTo(Mode.DRY_RUN);
    }

    @Test
    void aHeldCallStaysUnderThePointerAndAQuarantineWithdrawsTheOfferToGrant() {
        String first = hold("gh pr merge 1");
        signInAt("/guard");
        browser.assertShows("#" + first, "ann's own agent");

        browser.restPointerOn("#" + first + " button");
        String second = hold("gh pr merge 2");
        browser.find("#" + first + " + #" + second);
        browser.click();
        browser.assertShows("#" + first + " output", "Granted for an hour");
        browser.click();
        assertThat(stateOf(first)).isEqualTo("GRANTED");
        assertThat(stateOf(second)).isEqualTo("HELD");

        // What is above the pointer grows, and the page scrolls by as much.
        browser.find("#subject").sendKeys("harbour/pier", Keys.TAB, "Under review");
        browser.restPointerOn("#restrict button");
        browser.find("#" + hold("gh pr merge 3"));
        browser.click();
        browser.assertShows("#flash", "No loop has the repository harbour/pier");
        browser.assertShows("#" + second, "no effect while harbour/pier is in quarantine");
        assertThat(browser.count("#" + second + " button.primary")).isZero();
        assertThat(rig.api()
                        .post("/api/v1/guard/decisions/" + second + "/grant", Map.of())
                        .detail())
                .contains("Release it first");

        browser.find("#subject").sendKeys("harbour/pier", Keys.TAB, "A key leaked", Keys.ENTER);
        browser.assertShows("[id^=quarantine-]", "Under review. A key leaked.");

        browser.find("#restrict select").sendKeys("A person", Keys.TAB, "ann", Keys.ENTER);
        browser.assertShows("#flash", "ann's own agent is in quarantine");
        browser.assertShows("#record", "Quarantined ann's own agent.");
        assertThat(browser.find("main").getText()).doesNotContain("cli:");
        assertThat(browser.consoleProblems()).isEmpty();
    }

    @Test
    void aDoubleClickActsOnceAndADismissedLoopCanBeBroughtBack() {
        rig.addLoops("twice/clicked", 20);
        signInAt("/");

        browser.press("Fix it");
        browser.assertShows("#confirm", "Fix the finding on", "twice/clicked#", "pushes the fix");
        browser.press("Cancel");

        browser.doubleClick("#needs-you article header button", 300);
        browser.assertShows("#needs-you article > output", "Dismissed.");
        assertThat(rig.count("loop WHERE dismissed")).isEqualTo(1);
        browser.restPointerOn("h1");
        browser.assertCount("[data-gone]", 0);

        browser.find("[name=attention]").sendKeys("Dismissed");
        browser.press("Bring back");
        browser.assertShows("h1", "4 pull requests need you");

        browser.driver.get(rig.api().url() + "/tokens");
        browser.find("#token-name").sendKeys("not valid", Keys.ENTER);
        browser.assertShows("#flash", "not a valid token name");
        browser.assertValue("#token-name", "not valid");
        browser.find("#token-name").sendKeys(Keys.chord(Keys.CONTROL, "a"), "laptop");
        browser.doubleClick("#make button", 200);
        assertThat(browser.find("#secret").getText()).isNotBlank();

        browser.driver.get(rig.api().url() + "/tokens");
        browser.assertValue("#token-name", "");
        browser.doubleClick("#tokens button", 200);
        browser.assertShows("#confirm", "laptop");
        assertThat(rig.count("named_token")).isEqualTo(1);
        browser.find("#confirm .danger").sendKeys(Keys.ENTER);
        browser.assertShows("#tokens output", "is revoked");
    }

    @Test
    void filtersAndTypedTextSurvivePagingBackAndSigningIn() {
        rig.addLoops("kept/text", 60);
        signInAt("/?q=kept%2Ftext");
        browser.assertValue("#search", "kept/text");

        browser.find(".escalation textarea").sendKeys("Half a thought");
        browser.find("#all [rel=next]").sendKeys(Keys.ENTER);
        browser.assertShows("#all nav", "Page 2 of 3");
        assertThat(isInView("#all-title")).isTrue();
        browser.assertValue(".escalation textarea", "Half a thought");

        browser.find("[name=attention]").sendKeys("Dismissed");
        browser.assertShows("#all .empty", "No loop matches");
        browser.driver.navigate().back();
        browser.assertShows("#all nav", "Page 2 of 3");
        browser.assertValue("[name=attention]", "");

        browser.restPointerOn("#all li");
        browser.find("#search").sendKeys(Keys.END, "#5");
        browser.assertCount("#all li", 11);
        browser.assertShows("#all li", "kept/text#5 by author");
        browser.driver.manage().deleteAllCookies();
        browser.find("#token").sendKeys(TestRig.API_TOKEN, Keys.ENTER);
        browser.assertValue("#search", "kept/text#5");
        browser.assertValue(".escalation textarea", "Half a thought");
    }

    @Test
    void aRejectedTokenNeedsYouAndAnOutageStaysInView() {
        rig.addLoops("long/page", 4);
        signInAt("/");
        browser.assertShows("h1", "Nothing needs you");

        github.faults().always("node", FaultInjector.Fault.UNAUTHORIZED);
        var loop = register(pullRequest());
        browser.assertShows("#attention-" + loop.id(), "Blocked", "rejected the token");
        browser.assertShows("h1", "1 pull request needs you");

        browser.driver.executeScript("""
                scrollTo(0, document.body.scrollHeight);
                const timeout = AbortSignal.timeout.bind(AbortSignal);
                AbortSignal.timeout = (millis) => timeout(millis / 40);""");
        var hanging = new ChromiumNetworkConditions();
        hanging.setLatency(Duration.ofMinutes(5));
        browser.driver.setNetworkConditions(hanging);
        try {
            browser.assertShows("#offline", "does not answer");
            assertThat(isInView("#offline")).isTrue();
            browser.find("#pull-request").sendKeys("a/b#1", Keys.ENTER);
            browser.assertShows("#flash", "may not have been done");
        } finally {
            browser.driver.deleteNetworkConditions();
        }
    }

    private void signInAt(String path) {
        browser.signInAt(rig.api().url() + path);
    }

    private boolean isInView(String selector) {
        return (Boolean) browser.driver.executeScript(
                "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight;",
                browser.find(selector));
    }

    private String hold(String line) {
        var call = Map.of(
                "tool",
                "bash",
                "arguments",
                line,
                "identity",
                line,
                "commands",
                List.of(List.of(line.split(" ", -1))),
                "pushes",
                List.of(),
                "paths",
                List.of(),
                "writes",
                List.of());
        return rig.api()
                .post(
                        "/api/v1/guard/calls",
                        Map.of("user", "ann", "workspace", "/w", "repository", "harbour/pier", "call", call))
                .json()
                .at("/refusal/id")
                .asString();
    }

    private String stateOf(String decision) {
        return rig.api()
                .get("/api/v1/guard/decisions/" + decision)
                .json()
                .path("state")
                .asString();
    }
}
