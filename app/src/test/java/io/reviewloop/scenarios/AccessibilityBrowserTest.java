package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.testing.AccessibilityAudit;
import io.reviewloop.testing.HeadlessBrowser;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestRig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Audits every page with something on it, and uses a new token in the API reference by keyboard. */
@Tag("browser")
@ResourceLock(HeadlessBrowser.LOCK)
class AccessibilityBrowserTest extends ScenarioTestBase {
    private static final String LONG_WORD = "timetable".repeat(12);

    private final List<String> problems = new ArrayList<>();
    private HeadlessBrowser browser;

    @BeforeEach
    void openBrowser() {
        browser = HeadlessBrowser.open();
    }

    @AfterEach
    void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void everyPageWorksInBothThemesAndAtPhoneWidth() {
        long loop = addSomethingToEveryPage();
        open("/sign-in");
        audit();
        browser.find("#token").sendKeys(TestRig.API_TOKEN, Keys.ENTER);
        browser.find("#all");

        // The links make sure that a new page is audited too.
        List<String> pages = new ArrayList<>(List.of("/loops/" + loop, buildLogPage(loop)));
        browser.driver.findElements(By.cssSelector("#top nav a, #foot a")).stream()
                .map(link -> link.getDomAttribute("href"))
                .filter(page -> !Set.of("/api-reference", "/tokens").contains(page))
                .forEach(pages::add);
        assertThat(pages).contains("/", "/insights", "/setup");
        for (String page : pages) {
            open(page);
            browser.driver.executeScript("document.querySelectorAll('details').forEach((each) => each.open = true)");
            audit();
        }
        sendARequestFromTheApiReference(makeAndCopyAToken());
        assertThat(browser.consoleProblems()).isEmpty();
        for (String page : List.of("/tokens", "/loops/0")) {
            open(page);
            audit();
        }

        assertThat(problems).isEmpty();
    }

    /** Returns a loop that has a pushed round, an escalation and a proposal. */
    private long addSomethingToEveryPage() {
        rig.addLoops("harbour/" + LONG_WORD.substring(0, 60), 3);
        rig.addHistoryToLoops();
        var pr = pullRequestWithRules("verify: test -e a.txt");
        pr.copilot()
                .will(
                        CopilotScript.findings(
                                on(
                                        "a.txt",
                                        3,
                                        "A wrong `fare` in " + LONG_WORD + "\n\n```\n" + LONG_WORD
                                                + "\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |"),
                                on("b.txt", 3, "Redesign it.")),
                        CopilotScript.findings(on("c.txt", 3, "A leak.")));
        pr.worker().judges("Redesign", "escalate.design", "Yours.");
        LoopHandle loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.reaches(LoopState.AWAITING_APPROVAL);
        loop.approve().until(view -> view.round() == 2 && view.proposalId() != null);
        rig.sql("""
                INSERT INTO precedent (finding_id, kind, person, reason, created_at)
                SELECT min(id), 'DECLINED', '@bo', 'It is intended.', now() FROM finding""");
        rig.sql(
                "INSERT INTO refusal VALUES ('held', %d, 'command', NULL, '/w', 'bash', '%s', 'rule', 'Why.', 'held', 'HELD', false, now())"
                        .formatted(loop.id(), LONG_WORD));
        return loop.id();
    }

    private String buildLogPage(long loop) {
        String builds = "/loops/%d/verifications".formatted(loop);
        return builds + "/"
                + rig.api().get("/api/v1" + builds).json().at("/items/0/id").asLong();
    }

    private String makeAndCopyAToken() {
        open("/tokens");
        browser.find("#token-name").sendKeys("laptop", Keys.ENTER);
        String secret = browser.find("#secret").getText();
        assertThat(browser.find("#curl").getText())
                .isEqualTo(
                        "curl -H 'Authorization: Bearer %s' '%s/api/v1/loops'",
                        secret, rig.api().url());
        browser.press("Copy the token");
        browser.assertShows("main", "Copied.");
        audit();
        return secret;
    }

    private void sendARequestFromTheApiReference(String secret) {
        open("/api-reference");
        browser.press("Authorize");
        browser.find(".modal-ux input").sendKeys(Keys.chord(Keys.CONTROL, "v"));
        assertThat(browser.find(".modal-ux input").getDomProperty("value")).isEqualTo(secret);
        audit(".modal-ux");
        browser.find(".modal-ux input").sendKeys(Keys.ENTER);
        browser.press("Close");
        browser.find("#operations-insights-getInsights .opblock-summary-control")
                .sendKeys(Keys.ENTER);
        browser.press("Execute");
        browser.assertShows(".live-responses-table", "200", "\"pullRequests\": 4");
        browser.find("#operations-decisions-revert .opblock-summary-control").sendKeys(Keys.ENTER);
        browser.find("#operations-decisions-revert textarea");
        // The dozens of closed calls are alike, and slow to check.
        audit("#content > :is(h1, p), .scheme-container, .opblock-tag, .opblock.is-open");
    }

    private void open(String path) {
        browser.driver.get(rig.api().url() + path);
    }

    private void audit() {
        audit("html");
    }

    private void audit(String selector) {
        problems.addAll(AccessibilityAudit.findProblems(browser.driver, selector));
    }
}
