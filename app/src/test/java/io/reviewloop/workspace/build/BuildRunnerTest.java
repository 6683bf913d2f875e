package io.reviewloop.workspace.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.build.BuildResult.Status;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.testreport.TestComparison;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Shell scripts replace the real test runners in these tests. */
class BuildRunnerTest extends BuildTestBase {
    private CommandResult run(String tool, String body, String command) throws IOException {
        Path tools = fixture.folder.resolve("runners");
        fixture.writeScript(tools.resolve(tool), body);
        fixture.putOnPath(tools);
        return fixture.run(
                        fixture.verifier(BuildFixture.policy(BuildPolicy.Mode.HOST)), BuildFixture.ownBranch(), command)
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
