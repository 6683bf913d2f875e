package io.reviewloop.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.BuildPolicy;
import io.reviewloop.testreport.TestComparison;
import io.reviewloop.workspace.BuildResult.CommandResult;
import io.reviewloop.workspace.BuildResult.Status;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Scripts stand in for the test runners. */
class BuildRunnerTest extends OnABuildRig {
    private static CommandResult run(String tool, String body, String command) throws IOException {
        Path tools = rig.folder.resolve("runners");
        rig.script(tools.resolve(tool), body);
        rig.putOnPath(tools);
        return rig.run(rig.verifier(BuildRig.policy(BuildPolicy.Mode.HOST)), BuildRig.ownBranch(), command)
                .commands()
                .get(0);
    }

    @Test
    void aFailingTestFailsTheCommandWhateverItsExitCode() throws IOException {
        CommandResult result = run("tape", "echo 'not ok 1 fare'; echo 1..1; exit 1", "tape | tee log");

        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(result.output()).endsWith("Exit code 0, but the test results show a failure.");
    }

    @Test
    void aRunThatStoppedAtAFailingTestIsRepeatedToItsEnd() throws IOException {
        CommandResult result = run("mvn", """
                echo '<testsuite><testcase name="old"><failure message="no"/></testcase></testsuite>' > report.xml
                case $MAVEN_OPTS in *failure.ignore*) echo packaged; exit;; esac
                echo '[ERROR] Failed to execute goal maven-surefire-plugin'; exit 1""", "mvn verify");

        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(result.output()).containsOnlyOnce("Running it again").contains("packaged");
        assertThat(result.tests().comparedWith(result.tests())).isEqualTo(TestComparison.NO_NEW_FAILURES);
    }
}
