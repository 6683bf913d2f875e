package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Drives a headless Chromium that is found on the PATH. */
public final class HeadlessBrowser implements AutoCloseable {
    public final ChromeDriver driver;

    public HeadlessBrowser() {
        Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
        Optional<File> chromedriver = onPath("chromedriver");
        assumeTrue(
                (chromium.isPresent() && chromedriver.isPresent()) || System.getenv("CI") != null,
                "This test needs chromium and chromedriver on the PATH.");
        var options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,1000");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root with its sandbox on.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.orElseThrow())
                        .build(),
                options);
    }

    private static Optional<File> onPath(String... names) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
    }

    /** Waits until the element is displayed, and returns it. */
    public WebElement find(String selector) {
        return awaitIgnoringDriverErrors()
                .until(() -> driver.findElement(By.cssSelector(selector)), WebElement::isDisplayed);
    }

    public void assertShows(String selector, String... words) {
        awaitIgnoringDriverErrors()
                .untilAsserted(() -> assertThat(
                                driver.findElement(By.cssSelector(selector)).getText())
                        .contains(words));
    }

    /** Presses a button with the keyboard. A click targets a position, which a live update of the page can change. */
    public void press(String label) {
        awaitIgnoringDriverErrors()
                .until(
                        () -> driver.findElement(
                                By.xpath("//button[not(@disabled)][normalize-space()='%s']".formatted(label))),
                        WebElement::isDisplayed)
                .sendKeys(Keys.ENTER);
    }

    public int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Returns the script errors, blocked content and failed loads since the last call. */
    public List<String> consoleProblems() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    private static ConditionFactory awaitIgnoringDriverErrors() {
        return LoopHandle.awaitWithTimeout().ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
