package io.reviewloop.testing;

import io.reviewloop.platform.messages.BundledResources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.chrome.ChromeDriver;

/** Checks the open page with axe-core, and for sideways scrolling: wide in the light theme, and narrow in the dark one. */
public final class AccessibilityAudit {
    private static final String AXE = BundledResources.read("axe.min.js");

    private static final String CHECK = """
            const [selector, rules, done] = arguments;
            const page = document.documentElement;
            // Wait for a frame, in which scripts see the new theme.
            new Promise(requestAnimationFrame)
              .then(() => axe.run(selector, { runOnly: rules.length ? rules : undefined, resultTypes: ['violations'], preload: false }))
              .then(({ violations }) => done([
                ...violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
                  .flatMap(({ id, nodes }) => nodes.slice(0, 5).map((node) => `${id} at ${node.target}: ${node.failureSummary}`)),
                ...page.scrollWidth > page.clientWidth ? [`scrolls sideways, to ${page.scrollWidth} pixels`] : [],
              ]), (error) => done([`axe-core failed: ${error}`]));""";

    /** Without {@code rules}, all are checked. */
    private record Screen(int width, String theme, List<String> rules) {}

    /** The colours do not depend on the width, so two runs cover both themes and both widths. The second repeats only the rules that depend on them. */
    private static final List<Screen> SCREENS = List.of(
            new Screen(1280, "light", List.of()),
            new Screen(360, "dark", List.of("color-contrast", "link-in-text-block", "scrollable-region-focusable")));

    private AccessibilityAudit() {}

    /** Returns the serious and critical findings in the part of the page that the selector names. */
    public static List<String> findProblems(ChromeDriver driver, String selector) {
        List<String> problems = new ArrayList<>();
        driver.executeCdpCommand("Runtime.evaluate", Map.of("expression", AXE + ";0"));
        try {
            for (Screen screen : SCREENS) {
                emulate(driver, screen);
                for (Object problem : (List<?>) driver.executeAsyncScript(CHECK, selector, screen.rules())) {
                    problems.add("%s, %d pixels, %s: %s"
                            .formatted(driver.getTitle(), screen.width(), screen.theme(), problem));
                }
            }
        } finally {
            driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
            driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
        }
        return problems;
    }

    private static void emulate(ChromeDriver driver, Screen screen) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", screen.width(), "height", 800, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", screen.theme()))));
    }
}
