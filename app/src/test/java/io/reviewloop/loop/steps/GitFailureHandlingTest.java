package io.reviewloop.loop.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.runtime.PassFailurePolicy;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitRemote;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitFailureHandlingTest {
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
        assertThat(PassFailurePolicy.needsMirrorCheck(new GitException(GitException.Kind.OTHER, error), faults))
                .isEqualTo(checked);
    }

    @ParameterizedTest
    @CsvSource({
        "Commits must have verified signatures., true",
        "Commits must have valid signatures., true",
        "Commits must be signed off., false",
        "Changes must be made through a pull request., false"
    })
    void onlyAPushRejectedOverSignaturesNamesTheSigningSettings(String refusal, boolean needsSignature) {
        assertThat(PushExecutor.needsSignature(new GitRemote.PushResult.Rejected(refusal)))
                .isEqualTo(needsSignature);
        assertThat(CauseText.forDashboard(new Cause.PushRejected("feature", refusal, needsSignature)))
                .contains(needsSignature ? "reviewloop.commit.signing.ssh-key" : "Lift the rule");
    }
}
