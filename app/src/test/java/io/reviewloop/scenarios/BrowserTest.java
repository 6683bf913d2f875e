package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.testing.HeadlessBrowser;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestRig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.Keys;

/** Tests the dashboard in real Chromium. */
@Tag("browser")
@ResourceLock(HeadlessBrowser.LOCK)
class BrowserTest extends ScenarioTestBase {
    private static final String MARKUP = "<script>document.title='run'</script><img src=x onerror=alert(1)>";
    private static final String PATH = "<b>a.txt";

    @Test
    void aPersonSignsInRegistersWatchesDecidesAndApproves() {
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Fares " + MARKUP, Map.of(PATH, SampleData.numberedLines(9)));
        pr.copilot().will(new CopilotScript.Silence(true));
        pr.worker().judges("Redesign", "escalate.design", "Yours. " + MARKUP);

        try (var browser = HeadlessBrowser.open()) {
            browser.driver.get(rig.api().url());
            browser.find("#token").sendKeys(TestRig.API_TOKEN, Keys.ENTER);
            browser.find("#pull-request").sendKeys(pr.url(), Keys.TAB, "Approval");
            browser.press("Start");
            browser.assertShows("#standing", "Waiting for review");
            browser.driver.executeScript("""
                    window.notices = [];
                    window.Notification = class { static permission = 'granted'; constructor(title, {body}) { notices.push(title + ": " + body); } };""");

            pr.copilot()
                    .submit(CopilotScript.findings(
                            on(
                                    PATH,
                                    2,
                                    "Off by **one**. " + MARKUP
                                            + " [link](javascript:alert(1)) ![](https://example.invalid/x.png)"),
                            on(PATH, 7, "Redesign this.")));

            browser.assertShows("#round-1", "2 findings", PATH + ":2");
            browser.assertShows("h1", MARKUP);
            browser.assertShows(".escalation", "Yours. " + MARKUP, "line 7");
            browser.find("#round-1 summary").sendKeys(Keys.ENTER);
            browser.assertShows(
                    "#round-1 .finding[open]",
                    "Off by one. <script>document.title='run'</script>[image]",
                    "A real defect");
            assertThat(browser.count("main script, main img, main a[href^=javascript], code b"))
                    .isZero();

            browser.find(".escalation textarea").sendKeys("Not in this ");

            pr.review(teammate(), "", on(PATH, 9, "Looks odd."));
            browser.assertShows("#asks", "Looks odd.", "3 replies");
            assertThat(browser.driver.switchTo().activeElement().getDomProperty("value"))
                    .as("an update keeps the focus and the text")
                    .isEqualTo("Not in this ");
            browser.driver.switchTo().activeElement().sendKeys("pull request.");
            String before = browser.find(".proposal:not([data-gone])").getDomAttribute("id");
            browser.press("Decline");
            browser.assertShows("#flash", "Decided: decline it");

            browser.find(".proposal:not(#%s, [open], [data-gone]) summary".formatted(before))
                    .sendKeys(Keys.ENTER);
            browser.assertShows(".proposal:not([data-gone])", "+line 2 (fixed)", "Not in this pull request.");
            assertThat(pr.commits()).hasSize(1);
            browser.press("Approve");
            browser.confirm(pr.repository().name() + "#1", "pushes the commit and posts 3 replies");

            browser.assertShows("#standing", "Converged, 1 finding needs you");
            browser.assertShows("#proof", "raised nothing new", "still the head");
            assertThat(browser.count(".chart rect.fixed")).isEqualTo(1);
            assertThat(onlyReplyTo(pr, "Redesign")).contains("Not in this pull request.");
            assertThat(pr.file(PATH)).contains("line 2 (fixed)");
            assertThat((List<?>) browser.driver.executeScript("return window.notices"))
                    .as("the page was never reloaded, and the browser was told")
                    .anyMatch(notice -> notice.toString()
                            .startsWith(pr.repository().name() + "#1 needs you: Awaiting approval. Round 1"));
            assertThat(browser.consoleProblems()).isEmpty();
        }
    }
}
