package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.testing.HeadlessBrowser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.Keys;

/** Tests the parts of a loop's history that need a browser: colours, layout and scrolling. */
@Tag("browser")
@ResourceLock(HeadlessBrowser.LOCK)
class HistoryBrowserTest extends ScenarioTestBase {
    private static final String PATH =
            "services/ticketing/src/main/java/com/example/harbour/timetable/pricing/Fare.java";
    private static final String SOURCE = """
            /* A fare,
               in cents. */
            class Fare {
                String label = "<b>adult</b>";
                int cents = 250;
            }
            """;
    private static final String COMMENT = """
            <!-- id: 7 -->
            The fare is **too low**.

            | Ticket | Cents |
            |---|---|
            | Adult | 300 |

            <details><summary>Why</summary>It rose in May.</details>

            ```suggestion
                int cents = 300;
            ```""";

    @Test
    void aPersonReadsAProposalOnAPhoneAndFindsWhyABuildFailed() {
        var pr = repository(Map.of(
                        ".github/reviewloop.yml",
                        "verify: sh check.sh",
                        "check.sh",
                        "seq 300; if [ -f broken.txt ]; then echo 'FAIL fares'; seq 300; exit 1; fi"))
                .openPullRequest("Add fares", Map.of(PATH, SOURCE));
        pr.copilot().submit(CopilotScript.findings(on(PATH, 5, COMMENT), on(PATH, 1, "Explain the unit.")));
        pr.worker().fixes("too low", "Raised it.", task -> {
            task.replace(PATH, "250", "300");
            task.write("fares.scala", "val cents = 300\n");
        });
        pr.worker().fixes("the unit", "Explained it.", task -> task.write("broken.txt", "x\n"));
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.reaches(LoopState.AWAITING_APPROVAL);

        try (var browser = HeadlessBrowser.open()) {
            browser.signInAt(rig.api().url() + "/loops/" + loop.id());
            browser.assertShows(".proposal .added .hljs-number", "300");
            browser.assertShows("[data-path='fares.scala'] .hljs-keyword", "val");
            browser.assertShows("[data-path$='.java'] .context .hljs-string", "\"<b>adult</b>\"");
            browser.assertShows(".comment", "Adult 300", "Why", "Suggested change");
            assertThat(browser.find(".comment").getDomProperty("innerText")).doesNotContain("id: 7", "It rose in May");
            assertThat(browser.find(".answer").getRect().getY())
                    .as("a reply is beside its comment")
                    .isEqualTo(browser.find(".comment").getRect().getY());

            browser.press("Approve");
            browser.confirm("pushes the commit");
            browser.assertShows("#standing", "Converged");
            browser.assertShows(".commit [data-path$='.java'] .removed .hljs-number", "250");
            loop.act("revert", Map.of());
            browser.assertShows("#round-1 .commit h4", "To be reverted");
            assertThat(browser.count("#round-1 .removed .hljs-number"))
                    .as("an update keeps the colours")
                    .isOne();

            browser.driver.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", false));
            assertThat(
                            isInView(
                                    browser,
                                    "document.querySelector('.finding .path').scrollIntoView({block: 'center'}); range.selectNode(document.querySelector('.finding .path').lastChild)"))
                    .as("the file name of a long path")
                    .isTrue();
            assertThat((List<?>) browser.driver.executeScript("""
                    return [...document.querySelectorAll('main *')]
                      .filter((each) => !each.closest('pre, .prose table') && each.getBoundingClientRect().right > innerWidth)
                      .map((each) => each.cloneNode().outerHTML);"""))
                    .as("what is wider than the screen")
                    .isEmpty();
            browser.find(".builds a[href$='#failure']").sendKeys(Keys.ENTER);
            browser.assertShows("#failure", "FAIL fares");
            assertThat(isInView(browser, "range.selectNode(document.getElementById('failure'))"))
                    .isTrue();
            assertThat(browser.find("#log").getDomProperty("innerText").lines()).hasSize(603);
            assertThat(browser.consoleProblems()).isEmpty();
        }
    }

    private static Boolean isInView(HeadlessBrowser browser, String selectRange) {
        return (Boolean) browser.driver.executeScript("""
                const range = new Range();
                %s;
                const box = range.getBoundingClientRect();
                return box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;""".formatted(selectRange));
    }
}
