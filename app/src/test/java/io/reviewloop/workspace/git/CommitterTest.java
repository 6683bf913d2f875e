package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.testing.TestSigningKeys;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These tests use real git, ssh-keygen and gpg. */
class CommitterTest {
    private static final Committer.Author AUTHOR = new Committer.Author("Zoë \"Bot\" #1 \\ Inc.", "bot@example.com");

    @TempDir
    Path folder;

    private GitMirror mirror;
    private CommitId parent;

    @BeforeEach
    void startARepository() throws IOException {
        mirror = new GitMirrorManager(folder, URI.create("http://127.0.0.1"), (upstream, owner) -> "unused")
                .of(new PullRequestRef("harbour", "ferry", 1));
        parent = commitAs("Author", "Start");
    }

    private CommitId commitAs(String name, String message, CommitId... parents) {
        Git git = mirror.git().withConfig(Map.of("user.name", name, "user.email", "someone@example.com"));
        List<String> command = new ArrayList<>(List.of("commit-tree", git.run("mktree")));
        Stream.of(parents).forEach(each -> command.addAll(List.of("-p", each.value())));
        return new CommitId(git.runWithInput(message.getBytes(UTF_8), command.toArray(String[]::new)));
    }

    private CommitId commit(Committer committer) {
        return committer.commit(mirror, parent, new TreeId(parent + "^{tree}"), "Subject\n\nReviewLoop-Round: 1\n");
    }

    private static Committer signingWith(SigningKey.Format format, Object key, Map<String, String> environment) {
        return new Committer(owner -> AUTHOR, false, new SigningKey(format, key.toString(), environment));
    }

    @Test
    void theSignOffIsATrailerThatNamesTheAuthorAsGitWroteIt() {
        CommitId commit = commit(new Committer(owner -> AUTHOR, true, null));

        String author = mirror.git().run("log", "-1", "--format=%an <%ae>", commit.value());
        assertThat(author).startsWith("Zoë \"Bot\" #1 \\ Inc").endsWith(" <bot@example.com>");
        assertThat(mirror.git()
                        .run("log", "-1", "--format=%cn <%ce>%n%(trailers)", commit.value())
                        .lines())
                .containsExactly(author, "ReviewLoop-Round: 1", "Signed-off-by: " + author);
    }

    @Test
    void anSshKeyThatWantsAPassphraseStopsTheStart() throws IOException {
        Committer committer =
                signingWith(SigningKey.Format.SSH, TestSigningKeys.generateSshKey(folder, "a passphrase"), Map.of());

        assertThatThrownBy(committer::verifySigningKey)
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("reviewloop.commit.signing.ssh-key", "load it into ssh-agent");
    }

    @Test
    void anOpenPgpKeySignsAndAnUnknownOneStopsTheStart(@TempDir Path home) throws IOException {
        Map<String, String> keyring = Map.of("GNUPGHOME", home.toString());
        try {
            TestSigningKeys.run(
                    home, "gpg", "--batch", "--passphrase", "", "--quick-generate-key", "bot@example.com", "ed25519");

            CommitId commit = commit(signingWith(SigningKey.Format.OPENPGP, "bot@example.com", keyring));

            assertThat(mirror.git().withEnvironment(keyring).run("log", "-1", "--format=%G? %GS", commit.value()))
                    .isEqualTo("G bot@example.com");
            assertThatThrownBy(signingWith(SigningKey.Format.OPENPGP, "nobody@example.com", keyring)::verifySigningKey)
                    .isInstanceOf(Problem.class)
                    .hasMessageContainingAll("reviewloop.commit.signing.openpgp-key", "gpg --list-secret-keys");
        } finally {
            TestSigningKeys.run(home, "gpgconf", "--kill", "gpg-agent");
        }
    }

    @Test
    void subjectsOfBotAndReviewLoopCommitsAreIgnored() {
        CommitId tip = commitAs("Author", "feat: add fares\n\nA body.", parent);
        tip = commitAs("dependabot[bot]", "Bump left-pad", tip);
        tip = commitAs("token-owner", "Address review round 1\n\nReviewLoop-Change: 1", tip);
        var subjects = new CommitSubjectReader(mirror, "ReviewLoop-Change: ");

        assertThat(subjects.upTo(tip)).containsExactly("feat: add fares", "Start");
        assertThat(subjects.between(parent, tip)).containsExactly("feat: add fares");
        assertThat(subjects.between(tip, tip)).isEmpty();
    }
}
