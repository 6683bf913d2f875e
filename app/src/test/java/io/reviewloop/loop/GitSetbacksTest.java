package io.reviewloop.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Remote;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitSetbacksTest {
    @ParameterizedTest
    @CsvSource({
        "fatal: loose object 1d is corrupt, 1, true",
        "fatal: bad config line 1 in file config, 1, true",
        "it took longer than 10 minutes, 1, false",
        "error: gpg failed to sign the data, 2, false",
        "error: gpg failed to sign the data, 3, true",
        "error: gpg failed to sign the data, 4, false"
    })
    void theMirrorIsCheckedOnSignsOfDamageOrOnceForAnErrorThatKeepsComing(String error, int faults, boolean checked) {
        assertThat(Setbacks.callsForMirrorCheck(new GitException(GitException.Kind.OTHER, error), faults))
                .isEqualTo(checked);
    }

    @ParameterizedTest
    @CsvSource({
        "Commits must have verified signatures., reviewloop.commit.signing.ssh-key",
        "Commits must have valid signatures., reviewloop.commit.signing.openpgp-key",
        "Commits must be signed off., Lift the rule",
        "Changes must be made through a pull request., Lift the rule"
    })
    void onlyARefusalOverSignaturesNamesTheSigningSettings(String refusal, String remedy) {
        assertThat(Pushing.remedyFor(new Remote.Push.Refused(refusal))).contains(remedy);
    }
}
