package io.reviewloop.workspace;

import static io.reviewloop.workspace.BuildRig.CONFINED;
import static io.reviewloop.workspace.BuildRig.TOKEN;
import static io.reviewloop.workspace.BuildRig.fork;
import static io.reviewloop.workspace.BuildRig.ownBranch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.model.BuildPolicy.Mode;
import io.reviewloop.model.Commands;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Problem;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Verification;
import io.reviewloop.model.VerificationPlan.Confinement;
import io.reviewloop.workspace.ChangeVerifier.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a build runs when bubblewrap is not the answer, and what the diff check sees of real trees. */
class VerifierTest extends OnABuildRig {

    private void assertRefused(Verifier verifier, BuildTarget pullRequest, String words) {
        assertThat(verifier.builds().placementOf(pullRequest).refusal())
                .get()
                .asString()
                .contains(words);
        assertThatThrownBy(() -> rig.run(verifier, pullRequest, "touch '%s/ran'".formatted(rig.folder)))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(words);
        assertThat(rig.folder.resolve("ran")).doesNotExist();
    }

    @Test
    void withDefaultSettingsAndNoWayToConfineNothingRunsAndTheLoopIsWarned() throws IOException {
        rig.withoutConfinement();
        Builds builds = rig.builds(CONFINED);

        assertThat(builds.obstacles())
                .containsExactly("bubblewrap does not work here: No permissions to create a new namespace.");
        assertThat(builds.warningFor("harbour/ferry").orElseThrow())
                .contains("install bubblewrap", "reviewloop.verify.mode=host");
        for (BuildTarget target : List.of(ownBranch(), fork(7))) {
            assertThat(builds.placementOf(target).confinement()).isEqualTo(Confinement.UNAVAILABLE);
            assertThat(builds.placementOf(target).leavesToChecks()).isTrue();
            assertThatThrownBy(() -> rig.run(rig.verifier(builds), target, "touch '%s/ran'".formatted(rig.data)))
                    .isInstanceOf(Problem.class);
        }
        assertThat(rig.data.resolve("ran")).doesNotExist();
    }

    @Test
    void onTheHostABuildHasACleanEnvironmentAndTheLoopIsWarned() {
        Builds builds = rig.builds(BuildRig.policy(Mode.HOST));

        assertThat(rig.output(rig.verifier(builds), ownBranch(), "env; git rev-parse HEAD"))
                .contains("PATH=", rig.head.value())
                .doesNotContain("GITHUB_TOKEN");
        assertThat(builds.warningFor("harbour/ferry").orElseThrow()).contains("run unconfined");
    }

    @Test
    void aForkNeverRunsOnTheHost() {
        assertRefused(rig.verifier(BuildRig.policy(Mode.HOST)), fork(7), "reviewloop.verify.mode is host");
    }

    @Test
    void leftToTheChecksNothingRunsAndNothingIsClaimed() throws IOException {
        var rules = RepositoryRules.DEFAULTS.with(new Commands(List.of(BuildRig.command("false")), null));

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
        assertThat(rig.output(rig.verifier(BuildRig.policy(Mode.HOST)), ownBranch(), "echo " + TOKEN))
                .isEqualTo("***");
    }

    /** No engine runs here: the stand-in shows only what one would be asked to do. */
    @Test
    void aContainerIsAskedForWhereThereIsNoBubblewrap() throws IOException {
        Path calls = rig.folder.resolve("calls");
        rig.script(rig.withoutConfinement().resolve("podman"), """
                echo "$*" >> '%s'
                case $1 in
                  info) echo '  rootless: true' ;;
                  ps) echo left-by-a-crash ;;
                  run) env; case $* in *hang) exec sleep 600 ;; *grow) exit 137 ;; *spawn) echo 'sh: 1: Cannot fork'; exit 2 ;; esac ;;
                  inspect) tail -n 2 '%1$s' | grep -q 'grow$' && echo true ;;
                esac""".formatted(calls));
        rig.environment.put("REGISTRY_KEY", "a-registry-key");
        Verifier verifier = rig.verifier(BuildRig.policy("network=false", "fork-env=REGISTRY_KEY", "image=builder:1"));

        assertThat(rig.output(verifier, fork(7), "make test"))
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
                        "a-registry-key", "--env PATH", "--volume " + rig.home + ":", "--volume " + rig.data + ":");
        assertThat(asked.get(4))
                .isEqualTo("rm --force --volumes " + asked.get(3).split(" ", -1)[2]);

        Verifier hasty = rig.verifier(BuildRig.policy("timeout=200ms", "image=builder:1"));
        assertThat(rig.run(hasty, fork(7), "hang")).asString().contains("Stopped after");
        assertThat(Files.readAllLines(calls)).last().asString().startsWith("rm --force --volumes reviewloop-");
        assertThat(Files.readString(calls).split("\nrun ", -1)[2])
                .as("with the network on, the filter's socket is its only way out")
                .contains("--network none", ":/run/reviewloop:ro", "--env https_proxy", "Forwarder");

        assertThat(rig.run(verifier, fork(7), "grow").log()).contains("of memory (reviewloop.verify.limits.memory)");
        assertThat(rig.run(verifier, fork(7), "spawn").log())
                .contains("8192 processes and threads (reviewloop.verify.limits.processes)");
    }

    private static Outcome verify(Mode mode, RepositoryRules rules, String edit) throws IOException {
        return rig.verifier(BuildRig.policy(mode))
                .forChangesTo(rig.source(ownBranch(), rules), (subject, commit, result) -> {})
                .verify(rig.treeAfter(rig.head, edit));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            rm a.txt; ln -s b.txt a.txt; printf '\\0\\1%s' the-services-own-token > 'z é.bin' | rail.secret
            echo '++ the-services-own-token' >> a.txt; echo '* -diff' > .gitattributes       | rail.secret
            mkdir d; ln -s .. d/up; ln -s d/up/.. out                                        | rail.escaping-link
            git init -q d; git -C d -c user.name=a -c user.email=a@a commit -qm a --allow-empty | rail.submodule
            head -c 17000000 /dev/zero > large                                               | rail.oversized
            """)
    void realTreesAreCheckedEvenWhereNothingIsBuilt(String edit, String rail) throws IOException {
        Outcome result = verify(Mode.CI, RepositoryRules.DEFAULTS, edit);

        assertThat(result)
                .isInstanceOfSatisfying(
                        Outcome.Stopped.class,
                        stopped -> assertThat(stopped.why().rule()).isEqualTo(rail));
    }

    @Test
    void toABuildsGitTheFixIsAChangeToAShallowHead() throws IOException {
        CommitId head = rig.commit(rig.head, "echo b > b.txt");

        BuildResult result = rig.verifier(BuildRig.policy(Mode.HOST))
                .build(
                        rig.source(ownBranch(), RepositoryRules.DEFAULTS),
                        head,
                        rig.treeAfter(head, "echo c > b.txt"),
                        List.of(BuildRig.command("git log --format=%s; git diff HEAD --shortstat")));

        assertThat(result.log().lines().skip(1))
                .containsExactly("Second", " 1 file changed, 1 insertion(+), 1 deletion(-)");
    }

    @Test
    void aRepositoryThatNoTreeCanHoldIsToldFromAFailureOfGit() {
        assertThatThrownBy(() -> rig.treeAfter(rig.head, "git init -q d"))
                .isInstanceOf(Worktree.NestedRepository.class);
    }

    @Test
    void whatTheFormatterAddsIsCheckedBeforeItIsVerified() throws IOException {
        var rules = RepositoryRules.DEFAULTS.with(new Commands(
                List.of(BuildRig.command("touch '%s/ran'".formatted(rig.folder))),
                List.of(BuildRig.command("ln -sf /elsewhere a.txt"))));

        Outcome result = verify(Mode.HOST, rules, "echo b > a.txt");

        assertThat(result).asString().contains("rail.escaping-link");
        assertThat(rig.folder.resolve("ran")).doesNotExist();
    }
}
