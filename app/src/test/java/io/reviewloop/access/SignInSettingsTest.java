package io.reviewloop.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.startup.SettingsTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignInSettingsTest {
    @Test
    void signInIsOffByDefaultAndCanBeSetFromTheEnvironment() throws IOException {
        SignInSettings on = SettingsTest.read(
                        "REVIEWLOOP_SIGN_IN_CLIENT_ID=id",
                        "REVIEWLOOP_SIGN_IN_CLIENT_SECRET=hush",
                        "REVIEWLOOP_SIGN_IN_USERS=ann, bo_acme:42")
                .signIn();

        assertThat(SettingsTest.read().signIn().isEnabled()).isFalse();
        assertThat(on)
                .isEqualTo(new SignInSettings(
                        "id", "hush", List.of("ann", "bo_acme:42"), List.of(), List.of(), Duration.ofMinutes(5)));
        assertThat(on.toString()).doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            users=ann                                          | sign-in.client-id is not set
            client-secret=s                                    | sign-in.client-id is not set
            client-id=i admins=ann                             | sign-in.client-secret is not set
            client-id=i client-secret=s                        | names nobody
            client-id=i client-secret=s users=                 | names nobody
            client-id=i client-secret=s users=@ann             | with no @
            client-id=i client-secret=s users=*                | is not a GitHub login
            client-id=i client-secret=s admins=ann:me          | numeric id
            client-id=i client-secret=s organisations=acme/ops | no team
            client-id=i client-secret=s organizations=acme     | Did you mean reviewloop.sign-in.organisations?
            recheck=0s                                         | sign-in.recheck must be longer than zero
            """)
    void incompleteOrInvalidSignInSettingsFailTheStart(String given, String message) {
        String[] settings = Stream.of(given.split(" ", -1))
                .map("reviewloop.sign-in."::concat)
                .toArray(String[]::new);

        assertThatThrownBy(() -> SettingsTest.read(settings))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(message);
    }
}
