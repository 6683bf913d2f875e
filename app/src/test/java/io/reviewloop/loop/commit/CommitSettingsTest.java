package io.reviewloop.loop.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.startup.SettingsTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            author.name=Bot <bot@example.com>          | author.name is not a name
            author.name=...                            | author.name is not a name
            author.email=Bot <bot@example.com>         | author.email is not an e-mail address
            author.email=bot                           | author.email is not an e-mail address
            subject={{sumary}}                         | sumary
            subject={{^ticket}}{{tikket}}{{/ticket}} x | tikket
            subject={{#ticket}}x                       | subject cannot be filled in
            subject={{>other}}                         | subject cannot be filled in
            subject={{ticket}}                         | subject can come out empty
            subject=fix: {summary}                     | subject has a brace
            subject=fix: {{summary                     | subject has a brace
            sign-off=please                            | sign-off is "please". It must be true or false
            signing.ssh-key=ssh-ed25519 AAAA           | Give the path of the key's file
            signing.ssh-key=.                          | ssh-key is not a file
            signing.openpgp-key=-----BEGIN PGP         | give its fingerprint
            """)
    void aBadSettingIsNamed(String setting, String message) {
        assertThatThrownBy(() -> SettingsTest.read("reviewloop.commit." + setting))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("reviewloop.commit.")
                .hasMessageContaining(message);
    }

    @Test
    void settingBothSigningKeysIsRejected() {
        assertThatThrownBy(() -> SettingsTest.read(
                        "reviewloop.commit.signing.ssh-key=pom.xml", "reviewloop.commit.signing.openpgp-key=ABCD"))
                .hasMessageContaining("are both set");
    }

    @Test
    void environmentVariablesAreReadAndTrimmed() throws IOException {
        CommitSettings commit = SettingsTest.read(
                        "REVIEWLOOP_COMMIT_AUTHOR_NAME= Zoë ",
                        "REVIEWLOOP_COMMIT_AUTHOR_EMAIL=1+app[bot]@users.noreply.github.com\r",
                        "REVIEWLOOP_COMMIT_SUBJECT={{summary}}\n",
                        "REVIEWLOOP_COMMIT_SIGN_OFF=yes",
                        "REVIEWLOOP_COMMIT_SIGNING_SSH_KEY=")
                .commit();

        assertThat(commit.author()).isEqualTo(new CommitSettings.Author("Zoë", "1+app[bot]@users.noreply.github.com"));
        assertThat(commit.style().template()).isEqualTo("{{summary}}");
        assertThat(commit.signOff()).isTrue();
    }
}
