package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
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
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Drives a headless Chromium that is found on the PATH. All tests share it, because its start is expensive. */
public final class HeadlessBrowser implements AutoCloseable {
    /** A test class that opens the browser must hold this JUnit resource lock. */
    public static final String LOCK = "browser";

    /** Longer than the time for which the dashboard ignores a click after a change. */
    private static final Duration SETTLE_TIME = Duration.ofMillis(700);

    private static HeadlessBrowser shared;

    public final ChromeDriver driver;
    private final String firstTab;

    /** Returns the browser with a new tab and no cookies. Closing it closes that tab. */
    public static synchronized HeadlessBrowser open() {
        if (shared == null) {
            shared = new HeadlessBrowser();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
        }
        shared.driver.switchTo().newWindow(WindowType.TAB);
        shared.driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        shared.consoleProblems();
        return shared;
    }

    private HeadlessBrowser() {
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
        firstTab = driver.getWindowHandle();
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

    /** Agrees to the question that the last button asked, which must have these words. */
    public void confirm(String... words) {
        assertShows("#confirm", words);
        find("#confirm [value=yes]").sendKeys(Keys.ENTER);
    }

    /** Opens a page, by way of the sign-in page. */
    public void signInAt(String url) {
        driver.get(url);
        find("#token").sendKeys(TestRig.API_TOKEN, Keys.ENTER);
        find("body[data-live]");
    }

    public void restPointerOn(String selector) {
        WebElement element = find(selector);
        driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", element);
        new Actions(driver).moveToElement(element).perform();
    }

    /** Clicks wherever the pointer is. */
    public void click() {
        new Actions(driver).pause(SETTLE_TIME).click().perform();
    }

    public void doubleClick(String selector, int millisApart) {
        restPointerOn(selector);
        new Actions(driver)
                .pause(SETTLE_TIME)
                .click()
                .pause(millisApart)
                .click()
                .perform();
    }

    public void assertValue(String selector, String value) {
        awaitIgnoringDriverErrors()
                .untilAsserted(() -> assertThat(
                                driver.findElement(By.cssSelector(selector)).getDomProperty("value"))
                        .isEqualTo(value));
    }

    public void assertCount(String selector, int expected) {
        awaitIgnoringDriverErrors()
                .untilAsserted(() -> assertThat(count(selector)).as(selector).isEqualTo(expected));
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
        driver.close();
        driver.switchTo().window(firstTab);
    }
}
