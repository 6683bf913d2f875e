package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.NamedToken;
import io.reviewloop.sandbox.FakePeople;
import io.reviewloop.sandbox.ServiceClient;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jsoup.Jsoup;

/** Somebody of an allowed organisation, who has signed in with GitHub. */
public record Member(FakePeople.User user, Visitor browser, Rig rig) {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    /** {@code standing} gives them their permissions first. */
    public static Member of(Rig rig, Consumer<FakePeople.User> standing) throws IOException, InterruptedException {
        FakePeople.User user =
                rig.github.people().named("member-" + NUMBERS.incrementAndGet()).joins("crew");
        standing.accept(user);
        return signedIn(rig, user);
    }

    public static Member signedIn(Rig rig, FakePeople.User user) throws IOException, InterruptedException {
        var browser = new Visitor(rig.api().url());
        HttpResponse<String> home = browser.signInWithGitHub(user.login());
        assertThat(Jsoup.parse(home.body()).select("#who").text())
                .as(home.body())
                .isEqualTo("@" + user.login());
        return new Member(user, browser, rig);
    }

    /** From the dashboard. */
    public String secret(String name, NamedToken.Scope scope) throws IOException, InterruptedException {
        browser.open("/tokens");
        return Jsoup.parse(browser.submit("/tokens", "name=%s&scope=%s".formatted(name, scope))
                        .body())
                .select("#secret")
                .text();
    }

    /** With a new token, which is named "full" or "read". */
    public ServiceClient api(NamedToken.Scope scope) throws IOException, InterruptedException {
        return new ServiceClient(rig.api().url(), secret(scope.name().toLowerCase(Locale.ROOT), scope));
    }
}
