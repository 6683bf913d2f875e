package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.NamedToken;
import io.reviewloop.sandbox.FakeUserDirectory;
import io.reviewloop.sandbox.ServiceRestClient;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jsoup.Jsoup;

/** A member of an allowed organisation, who has signed in to the dashboard with GitHub. */
public record SignedInMember(FakeUserDirectory.User user, DashboardClient browser, TestRig rig) {
    private static final AtomicInteger COUNTER = new AtomicInteger();

    /** Creates a member and signs them in. {@code grantPermissions} runs before the sign-in. */
    public static SignedInMember of(TestRig rig, Consumer<FakeUserDirectory.User> grantPermissions)
            throws IOException, InterruptedException {
        FakeUserDirectory.User user =
                rig.github.people().named("member-" + COUNTER.incrementAndGet()).joins("crew");
        grantPermissions.accept(user);
        return signedIn(rig, user);
    }

    public static SignedInMember signedIn(TestRig rig, FakeUserDirectory.User user)
            throws IOException, InterruptedException {
        var browser = new DashboardClient(rig.api().url());
        HttpResponse<String> home = browser.signInWithGitHub(user.login());
        assertThat(Jsoup.parse(home.body()).select("#who").text())
                .as(home.body())
                .isEqualTo("@" + user.login());
        return new SignedInMember(user, browser, rig);
    }

    /** Creates a named token on the dashboard, and returns its secret. */
    public String createToken(String name, NamedToken.Scope scope) throws IOException, InterruptedException {
        browser.open("/tokens");
        return Jsoup.parse(browser.submit("/tokens", "name=%s&scope=%s".formatted(name, scope))
                        .body())
                .select("#secret")
                .text();
    }

    /** Returns an API client with a new token, which is named "full" or "read" after its scope. */
    public ServiceRestClient api(NamedToken.Scope scope) throws IOException, InterruptedException {
        return new ServiceRestClient(rig.api().url(), createToken(scope.name().toLowerCase(Locale.ROOT), scope));
    }
}
