package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.api.Test;
import static io.reviewloop.sandbox.InlineComment.on;
import io.reviewloop.sandbox.CopilotScript;
import org.junit.jupiter.api.Tag;
import org.openqa.selenium.Keys;
import java.util.Map;
import io.reviewloop.testing.HeadlessBrowser;
import io.reviewloop.testing.TestRig;
import io.reviewloop.loop.LoopState;

/** Tests the parts of a loop's history that need a browser: colours, layout and scrolling. */
@Tag("browser")
class HistoryBrowserTest extends ScenarioTestBase {
    private static final String PATH = "services/ticketing/src/main/java/com/example/harbour/timetable/pricing/Fare.java";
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
        var pr = repository(Map.of(".github/reviewloop.yml", "verify: sh check.sh", "check.sh", "seq 300; if [ -f broken.txt ]; then echo 'FAIL fares'; seq 300; exit 1; fi"))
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
            assertThat(browser.find(".answer").getRect().getY()).as("a reply is beside its comment").isEqualTo(browser.find(".comment").getRect().getY());
shots(browser, "proposal"); // SHOT

            browser.press("Approve");
            browser.assertShows("#standing", "Converged");
            browser.assertShows(".commit [data-path$='.java'] .removed .hljs-number", "250");
            loop.act("revert", Map.of());
            browser.assertShows("#round-1 .commit h4", "To be reverted");
            assertThat(browser.count("#round-1 .removed .hljs-number")).as("an update keeps the colours").isOne();
            loop.reaches(LoopState.AWAITING_APPROVAL); loop.approve(); loop.until(v -> v.reason().contains("1 reply")); loop.approve().converges(); browser.driver.navigate().refresh(); browser.find(".finding summary").click(); shots(browser, "loop"); // SHOT

            browser.driver.executeCdpCommand("Emulation.setDeviceMetricsOverride", Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", false));
            assertThat(isInView(browser, "document.querySelector('.finding .path').scrollIntoView({block: 'center'}); range.selectNode(document.querySelector('.finding .path').lastChild)")).as("the file name of a long path").isTrue();
            browser.find(".builds a[href$='#failure']").sendKeys(Keys.ENTER);
            browser.assertShows("#failure", "FAIL fares");
            assertThat(isInView(browser, "range.selectNode(document.getElementById('failure'))")).isTrue();
            assertThat(browser.find("#log").getDomProperty("innerText").lines()).hasSize(603);
            try { java.nio.file.Files.write(java.nio.file.Path.of("/tmp/hist/log.png"), browser.driver.getScreenshotAs(org.openqa.selenium.OutputType.BYTES)); } catch (java.io.IOException e) { } // SHOT
            assertThat(browser.consoleProblems()).isEmpty();
        }
    }

    private static void shots(HeadlessBrowser b, String name) { for (int w : new int[] {1280, 380}) try { var d = b.driver; d.executeCdpCommand("Emulation.setDeviceMetricsOverride", Map.of("width", w, "height", 800, "deviceScaleFactor", 1, "mobile", false)); d.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", java.util.List.of(Map.of("name", "prefers-color-scheme", "value", w > 400 ? "light" : "dark")))); java.nio.file.Files.write(java.nio.file.Path.of("/tmp/hist/" + name + w + ".png"), java.util.Base64.getDecoder().decode((String) d.executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", Map.of("x", 0, "y", 0, "scale", 1, "width", w, "height", d.executeScript("return document.documentElement.scrollHeight")))).get("data"))); d.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of()); } catch (java.io.IOException e) { } } // SHOT
    private static Boolean isInView(HeadlessBrowser browser, String selectRange) {
        return (Boolean) browser.driver.executeScript("""
                const range = new Range();
                %s;
                const box = range.getBoundingClientRect();
                return box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;""".formatted(selectRange));
    }
}
