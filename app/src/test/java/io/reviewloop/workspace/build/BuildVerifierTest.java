package io.reviewloop.workspace.build;

import static io.reviewloop.workspace.build.BuildFixture.CONFINED;
import static io.reviewloop.workspace.build.BuildFixture.TOKEN;
import static io.reviewloop.workspace.build.BuildFixture.fork;
import static io.reviewloop.workspace.build.BuildFixture.ownBranch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.build.ChangeVerifier.Outcome;
import io.reviewloop.workspace.build.VerificationPlan.Confinement;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildPolicy.Mode;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests where a build runs when it does not use bubblewrap, and the diff check on real trees. */
class BuildVerifierTest extends BuildTestBase {

    private void assertRefused(BuildVerifier verifier, BuildTarget pullRequest, String words) {
        assertThat(verifier.buildLauncher().placementOf(pullRequest).rejectionReason())
                .get()
                .asString()
                .contains(words);
        assertThatThrownBy(() -> fixture.run(verifier, pullRequest, "touch '%s/ran'".formatted(fixture.folder)))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(words);
        assertThat(fixture.folder.resolve("ran")).doesNotExist();
    }

    @Test
    void withDefaultSettingsAndNoWayToConfineNothingRunsAndTheLoopIsWarned() throws IOException {
        fixture.withoutConfinement();
        BuildLauncher builds = fixture.builds(CONFINED);

        assertThat(builds.confinementProblems())
                .containsExactly("bubblewrap does not work here: No permissions to create a new namespace.");
        assertThat(builds.warningFor("harbour/ferry").orElseThrow())
                .contains("install bubblewrap", "reviewloop.verify.mode=host");
        for (BuildTarget target : List.of(ownBranch(), fork(7))) {
            assertThat(builds.placementOf(target).confinement()).isEqualTo(Confinement.UNAVAILABLE);
            assertThat(builds.placementOf(target).defersToChecks()).isTrue();
            assertThatThrownBy(() ->
                            fixture.run(fixture.verifier(builds), target, "touch '%s/ran'".formatted(fixture.data)))
                    .isInstanceOf(Problem.class);
        }
        assertThat(fixture.data.resolve("ran")).doesNotExist();
    }

    @Test
    void onTheHostABuildHasACleanEnvironmentAndTheLoopIsWarned() {
        BuildLauncher builds = fixture.builds(BuildFixture.policy(Mode.HOST));

        assertThat(fixture.output(fixture.verifier(builds), ownBranch(), "env; git rev-parse HEAD"))
                .contains("PATH=", fixture.head.value())
                .doesNotContain("GITHUB_TOKEN");
        assertThat(builds.warningFor("harbour/ferry").orElseThrow()).contains("run unconfined");
    }

    @Test
    void aForkNeverRunsOnTheHost() {
        assertRefused(fixture.verifier(BuildFixture.policy(Mode.HOST)), fork(7), "reviewloop.verify.mode is host");
    }

    @Test
    void inCiModeNothingRunsAndNothingIsClaimedAsVerified() throws IOException {
        var rules = RepositorySettings.DEFAULTS.with(new BuildCommands(List.of(BuildFixture.command("false")), null));

        assertThat(verify(Mode.CI, rules, "touch b"))
                .isInstanceOfSatisfying(
                        Outcome.Acceptable.class,
                        outcome -> assertThat(outcome.verification())
                                .isEqualTo(Verification.withoutBuild(
                                        Verification.Result.INCOMPLETE,
                                        new Verification.Gap(Verification.Gap.Cause.NOT_BUILT, List.of()))));
    }

    @Test
    void aLogShowsNoneOfTheServicesSecrets() {
        assertThat(fixture.output(fixture.verifier(BuildFixture.policy(Mode.HOST)), ownBranch(), "echo " + TOKEN))
                .isEqualTo("***");
    }

    /** No container engine runs here. A script replaces podman, and records the commands that it receives. */
    @Test
    void aContainerIsUsedWhereThereIsNoBubblewrap() throws IOException {
        Path calls = fixture.folder.resolve("calls");
        fixture.writeScript(fixture.withoutConfinement().resolve("podman"), """
                echo "$*" >> '%s'
                case $1 in
                  info) echo '  rootless: true' ;;
                  ps) echo left-by-a-crash ;;
                  run) env; case $* in *hang) exec sleep 600 ;; *grow) exit 137 ;; *spawn) echo 'sh: 1: Cannot fork'; exit 2 ;; esac ;;
                  inspect) tail -n 2 '%1$s' | grep -q 'grow$' && echo true ;;
                esac""".formatted(calls));
        fixture.environment.put("REGISTRY_KEY", "a-registry-key");
        BuildVerifier verifier =
                fixture.verifier(BuildFixture.policy("network=false", "fork-env=REGISTRY_KEY", "image=builder:1"));

        assertThat(fixture.output(verifier, fork(7), "make test"))
                .contains("REGISTRY_KEY=***")
                .doesNotContain("GITHUB_TOKEN");

        List<String> asked = Files.readAllLines(calls);
        assertThat(asked).hasSize(5).contains("rm --force --volumes left-by-a-crash");
        assertThat(asked.get(3))
                .contains(
                        "--user 0:0",
                        "--cap-drop ALL",
                        "--read-only",
                        "--network none",
                        "--memory 17179869184",
                        "--pids-limit 8192",
                        "--env REGISTRY_KEY ",
                        ":/worktree ",
                        "/caches/harbour/ferry/fork-7.1/.npm:")
                .endsWith("--entrypoint sh builder:1 -ec make test")
                .doesNotContain(
                        "a-registry-key",
                        "--env PATH",
                        "--volume " + fixture.home + ":",
                        "--volume " + fixture.data + ":");
        String name = asked.get(3).replaceFirst(".* --name (\\S+) .*", "$1");
        assertThat(asked.get(4)).isEqualTo("rm --force --volumes " + name);

        BuildVerifier shortTimeout = fixture.verifier(BuildFixture.policy("timeout=200ms", "image=builder:1"));
        assertThat(fixture.run(shortTimeout, fork(7), "hang")).asString().contains("Stopped after");
        assertThat(Files.readAllLines(calls)).last().asString().startsWith("rm --force --volumes reviewloop-");
        assertThat(Files.readString(calls).split("\nrun ", -1)[2])
                .as("with the network on, the filter's socket is its only way out")
                .contains("--network none", ":/run/reviewloop:ro", "--env https_proxy", "Forwarder");

        assertThat(fixture.run(verifier, fork(7), "grow").log())
                .contains("of memory (reviewloop.verify.limits.memory)");
        assertThat(fixture.run(verifier, fork(7), "spawn").log())
                .contains("8192 processes and threads (reviewloop.verify.limits.processes)");
    }

    private Outcome verify(Mode mode, RepositorySettings rules, String edit) throws IOException {
        return fixture.verifier(BuildFixture.policy(mode))
                .forChangesTo(fixture.source(ownBranch(), rules), (subject, commit, result) -> {})
                .verify(fixture.treeAfter(fixture.head, edit));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            rm a.txt; ln -s b.txt a.txt; printf '\\0\\1%s' the-services-own-token > 'z é.bin' | rail.secret
            echo '++ the-services-own-token' >> a.txt; echo '* -diff' > .gitattributes       | rail.secret
            mkdir d; ln -s .. d/up; ln -s d/up/.. out                                        | rail.escaping-link
            git init -q d; git -C d -c user.name=a -c user.email=a@a commit -qm a --allow-empty | rail.submodule
            head -c 17000000 /dev/zero > large                                               | rail.oversized
            """)
    void realTreesAreCheckedEvenWhereNothingIsBuilt(String edit, String ruleId) throws IOException {
        Outcome result = verify(Mode.CI, RepositorySettings.DEFAULTS, edit);

        assertThat(result)
                .isInstanceOfSatisfying(
                        Outcome.Stopped.class,
                        stopped -> assertThat(stopped.why().rule()).isEqualTo(ruleId));
    }

    @Test
    void gitInABuildSeesTheFixAsAnUncommittedChangeToAShallowHead() throws IOException {
        CommitId head = fixture.commit(fixture.head, "echo b > b.txt");

        BuildResult result = fixture.verifier(BuildFixture.policy(Mode.HOST))
                .build(
                        fixture.source(ownBranch(), RepositorySettings.DEFAULTS),
                        head,
                        fixture.treeAfter(head, "echo c > b.txt"),
                        List.of(BuildFixture.command("git log --format=%s; git diff HEAD --shortstat")));

        assertThat(result.log().lines().skip(1))
                .containsExactly("Second", " 1 file changed, 1 insertion(+), 1 deletion(-)");
    }

    @Test
    void aNestedRepositoryIsDistinguishedFromAGitFailure() {
        assertThatThrownBy(() -> fixture.treeAfter(fixture.head, "git init -q d"))
                .isInstanceOf(Worktree.NestedRepositoryException.class);
    }

    @Test
    void whatTheFormatterAddsIsCheckedBeforeItIsVerified() throws IOException {
        var rules = RepositorySettings.DEFAULTS.with(new BuildCommands(
                List.of(BuildFixture.command("touch '%s/ran'".formatted(fixture.folder))),
                List.of(BuildFixture.command("ln -sf /elsewhere a.txt"))));

        Outcome result = verify(Mode.HOST, rules, "echo b > a.txt");

        assertThat(result).asString().contains("rail.escaping-link");
        assertThat(fixture.folder.resolve("ran")).doesNotExist();
    }
}
